"""The lines that no test runs, and the JSON document that lists them."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from covergen_core.coverage.model import Coverage, Totals, totals
from covergen_core.syntax.text import decode

VERSION = 1


@dataclass(frozen=True)
class Gaps:
    """Sources are read as they are listed, so a large report is never held with its code."""

    root: Path
    coverage: Coverage
    missing: frozenset[str] = frozenset()
    """The paths that name no file here. They are listed, and never opened."""
    stale: frozenset[str] = frozenset()
    """The files that have changed since their report was made."""
    since: str | None = None
    """The git ref, where only changed lines count."""

    @cached_property
    def totals(self) -> Totals:
        return totals(self.coverage)

    def is_under(self, percent: Fraction) -> bool:
        """By the counts: 99.999 is under 100, though it is shown as 100."""
        return 100 * self.totals.covered < percent * self.totals.total

    def changed(self, lines: Mapping[str, Collection[int]], since: str) -> Gaps:
        """Only these lines, by the path of their file."""
        kept = {
            path: file.only(lines[path]) for path, file in self.coverage.items() if path in lines
        }
        measured = {path: file for path, file in kept.items() if file.lines or file.branches}
        return replace(self, coverage=measured, since=since)

    def text(self, path: str) -> str | None:
        return None if path in self.missing else source_text(self.root / path)


def source_text(file: Path) -> str | None:
    try:
        return decode(file.read_bytes())
    except OSError:
        return None


def rows_of(text: str) -> list[str]:
    """Only LF ends a line, as in coverage reports, unless the file has only CR."""
    end = "\n" if "\n" in text else "\r"
    return text.removesuffix(end).split(end) if text else []


def file_entries(gaps: Gaps) -> Iterator[dict[str, Any]]:
    """The `files` of the JSON document, in the order of their paths."""
    for path in sorted(gaps.coverage):
        file = gaps.coverage[path]
        uncovered = file.uncovered
        partial = sorted({line for line, _ in file.untaken})
        rows = rows_of(gaps.text(path) or "") if uncovered or partial else []
        yield {
            "path": path,
            "covered": len(file.lines) - len(uncovered),
            "total": len(file.lines),
            "uncovered": _with_code(uncovered, rows),
            "partialBranches": _with_code(partial, rows),
        } | ({"stale": True} if path in gaps.stale else {})


def json_pieces(gaps: Gaps) -> Iterator[str]:
    """What `gaps --json` prints, a file at a time and a file a line."""
    yield json.dumps(_heading(gaps)).removesuffix("}") + ', "files": ['
    for index, entry in enumerate(file_entries(gaps)):
        yield f"{',' if index else ''}\n  {json.dumps(entry)}"
    yield "\n]}\n"


def _heading(gaps: Gaps) -> dict[str, Any]:
    total = gaps.totals
    heading = {"version": VERSION, "covered": total.covered, "total": total.total, "pct": total.pct}
    return heading | ({"changedSince": gaps.since} if gaps.since else {})


def _with_code(lines: list[int], rows: list[str]) -> list[dict[str, Any]]:
    return [{"line": line, "code": rows[line - 1] if line <= len(rows) else None} for line in lines]
