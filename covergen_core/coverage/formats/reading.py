"""Opens a coverage file, tells its format, and turns every fault in it into a message."""

from __future__ import annotations

import io
import os
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

from covergen_core.api import CovergenError
from covergen_core.coverage.formats.json_reports import read_json
from covergen_core.coverage.formats.profile import read_profile
from covergen_core.coverage.lcov import WRITE_AGAIN, lcov_report
from covergen_core.coverage.model import CoverageReport, FileCoverage, merged
from covergen_core.coverage.text import as_text, pieces_of

Wanted = Callable[[str], bool] | None

MEGABYTE = 1_000_000
MAX_MEGABYTES = {"lcov": 1000, "profile": 1000, "JSON": 200, "XML": 100}
FORMATS = (
    "lcov, Cobertura, JaCoCo, Clover, a Go profile, or SimpleCov, istanbul or coverage.py JSON"
)

_HEAD = 1 << 16
_NOT_REPORTS = {
    b"\x1f\x8b": ("is compressed with gzip", "Unpack it first."),
    b"PK\x03\x04": ("is a zip archive", "Unpack it first."),
    b"SQLite format": ("is a coverage database", "Export it first, as with `coverage lcov`."),
    b"\x01\xc0\xc0": ("is JaCoCo's binary data", "Use the XML report that JaCoCo makes of it."),
}
_SIGNS = {
    "XML": re.compile(r"\A[\s\ufeff]*<(?!<)"),
    "JSON": re.compile(r"\A[\s\ufeff]*[{\[]"),
    "lcov": re.compile(r"^[ \t\ufeff]*(?:TN|SF|KF|DA)[ \t]*:", re.IGNORECASE | re.MULTILINE),
    "profile": re.compile(r"^[ \t\ufeff]*mode:|\.go:\d+\.\d+,\d+\.\d+ \d", re.I | re.MULTILINE),
}


def read_report(path: Path) -> dict[str, FileCoverage]:
    """Counts by file. A path is joined to the folder that the report says it starts from."""
    report = load_report(path)
    if not report.bases:
        return report.coverage
    return merged(*({_joined(name, report.bases): file} for name, file in report.coverage.items()))


def load_report(path: Path, wanted: Wanted = None) -> CoverageReport:
    """A file whose path is not `wanted` is listed, but its counts may be left unread."""
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path), os.fstat(stream.fileno()).st_size, wanted)
    except FileNotFoundError:
        raise CovergenError(
            f"The coverage file {path} does not exist.",
            "Run the tests with coverage first, or correct the path.",
        ) from None
    except IsADirectoryError:
        raise CovergenError(f"{path} is a folder.", "Name the coverage file in it.") from None
    except OSError as error:
        raise CovergenError(
            f"{path} cannot be read: {error.strerror}.", "Check the path and its permissions."
        ) from None


def read_stream(
    stream: io.BufferedReader, name: str, size: int, wanted: Wanted = None
) -> CoverageReport:
    for start, (problem, fix) in _NOT_REPORTS.items():
        if stream.peek(len(start)).startswith(start):
            raise CovergenError(f"{name} {problem}, which covergen does not read.", fix)
    try:
        with as_text(stream) as text:
            return _read_text(text, name, size, wanted)
    except ValueError as error:
        raise CovergenError(
            f"{name} cannot be read as coverage: {error}.", f"Give a whole report in {FORMATS}."
        ) from None


def _read_text(text: TextIO, name: str, size: int, wanted: Wanted) -> CoverageReport:
    head = text.read(_HEAD)
    if not head.strip():
        raise CovergenError(f"{name} is empty.", WRITE_AGAIN)
    kind = next((kind for kind, sign in _SIGNS.items() if sign.search(head)), None)
    if kind is None:
        raise ValueError(f"its format is unknown, and it starts {head.strip()[:40]!r}")
    _check_size(name, kind, size)
    if kind == "lcov":
        return lcov_report(pieces_of(head, text), name, wanted)
    if kind == "profile":
        rows = (row for piece in pieces_of(head, text) for row in piece.split("\n")[:-1])
        return CoverageReport(read_profile(rows), "go")
    whole = head + text.read(MAX_MEGABYTES[kind] * MEGABYTE)
    _check_size(name, kind, len(whole))  # A pipe has no size until it is read.
    if kind == "JSON":
        return read_json(whole)
    from covergen_core.coverage.formats.xml_reports import read_xml

    return read_xml(whole)


def _check_size(name: str, kind: str, size: int) -> None:
    if size > MAX_MEGABYTES[kind] * MEGABYTE:
        fix = "Split it by package" + ("." if kind == "lcov" else ", or have the tool write lcov.")
        raise CovergenError(
            f"{name} is too large: the limit for {kind} is {MAX_MEGABYTES[kind]} MB.", fix
        )


def _joined(name: str, bases: tuple[str, ...]) -> str:
    if re.match(r"[/\\]|[A-Za-z]:[/\\]", name):
        return name
    joined = [posixpath.join(base, name) for base in bases]
    found = joined if len(joined) == 1 else [path for path in joined if os.path.isfile(path)]
    return found[0] if len(found) == 1 else name
