"""The page's list of files, with each line's state."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from covergen_core.coverage.model import Coverage, FileCoverage, totals
from covergen_core.gaps.model import Gaps, rows_of
from covergen_core.report.html.page import CoverageChange, FileRow

_LARGEST_SOURCE = 1_000_000
_ALL_SOURCES = 40_000_000
_STALE = "The report no longer fits this file, so the marks may be on the wrong lines."


@dataclass(frozen=True)
class MeasuredRepo:
    """One repo's files. `label` goes before their paths."""

    now: Gaps
    before: Coverage | None = None
    label: str = ""

    def gained(self, path: str) -> frozenset[int]:
        if self.before is None:
            return frozenset()
        return self.now.coverage[path].covered - self.before.get(path, FileCoverage()).covered

    def link(self, path: str) -> str:
        name = f"{self.label}{path}".encode("utf-8", "replace")
        return f"f{hashlib.sha256(name).hexdigest()[:12]}"


def file_rows(repos: Sequence[MeasuredRepo]) -> Iterator[FileRow]:
    """Those that gained most come first, then those with most left to cover."""
    order = sorted(
        (-len(repo.gained(path)), -len(file.uncovered), index, path)
        for index, repo in enumerate(repos)
        for path, file in repo.now.coverage.items()
    )
    room = _ALL_SOURCES
    for _, _, index, path in order:
        repo = repos[index]
        file, gained = repo.now.coverage[path], repo.gained(path)
        text, note = repo.now.text(path), _STALE if path in repo.now.stale else ""
        if text is None or len(text) > min(room, _LARGEST_SOURCE):
            why = "is not on disk" if text is None else "is left out, to keep the page small"
            text, note = None, f"The source {why}. {_uncovered_lines(file)}"
        rows = rows_of(text or "")
        room -= len(text or "")
        before = None if repo.before is None else repo.before.get(path, _never_run(file))
        yield FileRow(
            id=repo.link(path),
            name=repo.label + path,
            change=CoverageChange(totals({path: file}), totals({path: before}) if before else None),
            gained=len(gained),
            text=None if text is None else "\n".join(rows),
            marks=_marks(file, gained, len(rows)),
            note=note,
        )


def _never_run(file: FileCoverage) -> FileCoverage:
    return FileCoverage(dict.fromkeys(file.lines, 0))


def _uncovered_lines(file: FileCoverage) -> str:
    return f"Uncovered lines: {', '.join(map(str, file.uncovered)) or 'none'}."


def _marks(file: FileCoverage, gained: frozenset[int], count: int) -> str:
    marks = {line: "c" if hits else "u" for line, hits in file.lines.items()}
    marks |= {line: "p" for line, _ in file.untaken} | dict.fromkeys(gained, "n")
    return "".join(marks.get(line, ".") for line in range(1, count + 1)).rstrip(".")
