"""Where a report goes: standard output, `--report` and `--html`."""

from __future__ import annotations

import json
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.cli.options import Options
from covergen_core.cli.progress import say
from covergen_core.report.as_json import report_json
from covergen_core.report.model import Report

YES, ERROR, NO = 0, 1, 2


def emit(options: Options, report: Report, text: str) -> None:
    """Standard output comes first, so that a file that cannot be written loses nothing."""
    document = as_text(report_json(report))
    say(document if options.as_json else text)
    if options.report_file:
        write_file(options.report_file, document)


def as_text(document: object) -> str:
    return json.dumps(document, indent=2)


def write_file(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n", encoding="utf-8", errors="replace")
    except OSError as error:
        raise CovergenError(
            f"Cannot write {path}: {error.strerror}.", "Name another file."
        ) from None
