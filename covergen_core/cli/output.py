"""Where a report goes: standard output, `--report` and `--html`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from covergen_core.api import CovergenError
from covergen_core.cli.options import Options
from covergen_core.cli.progress import say
from covergen_core.report.as_json import report_json
from covergen_core.report.model import Report

if TYPE_CHECKING:
    from covergen_core.report.html.page import Page

YES, ERROR, NO = 0, 1, 2


def emit(options: Options, report: Report, text: str) -> None:
    """Standard output comes first, so that a file that cannot be written loses nothing."""
    document = as_text(report_json(report))
    say(document if options.as_json else text)
    if options.report_file:
        write_file(options.report_file, document)
    if options.html_file:
        from covergen_core.report.html.of_verdicts import verdicts_page

        command = click.get_current_context().command.name or ""
        write_page(options.html_file, verdicts_page(report, command))


def write_page(path: Path, page: Page) -> None:
    from covergen_core.report.html.page import render

    write_file(path, "".join(render(page)))


def as_text(document: object) -> str:
    return json.dumps(document, indent=2)


def write_file(path: Path, text: str, mode: str = "w") -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode, encoding="utf-8", errors="replace") as stream:
            stream.write(f"{text}\n")
    except OSError as error:
        raise CovergenError(
            f"Cannot write {path}: {error.strerror}.", "Name another file."
        ) from None
