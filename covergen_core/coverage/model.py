"""Line and branch counts, by file."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from covergen_core.coverage.checksums import LineChecksums

Branch = tuple[int, str]
"""A line, and lcov's `block,branch` name for one way out of it."""


@dataclass(frozen=True, slots=True)
class FileCoverage:
    lines: Mapping[int, int] = field(default_factory=dict)
    branches: Mapping[Branch, int] = field(default_factory=dict)

    @property
    def covered(self) -> frozenset[int]:
        return frozenset(line for line, hits in self.lines.items() if hits)

    @property
    def uncovered(self) -> list[int]:
        return sorted(line for line, hits in self.lines.items() if not hits)

    @property
    def taken(self) -> frozenset[Branch]:
        return frozenset(branch for branch, hits in self.branches.items() if hits)

    @property
    def untaken(self) -> list[Branch]:
        """The branches not taken from lines that did run."""
        not_run = frozenset(self.uncovered) if self.branches else ()
        return sorted(
            branch
            for branch, hits in self.branches.items()
            if not hits and branch[0] not in not_run
        )

    def only(self, lines: Container[int]) -> FileCoverage:
        return FileCoverage(
            {line: hits for line, hits in self.lines.items() if line in lines},
            {branch: hits for branch, hits in self.branches.items() if branch[0] in lines},
        )

    def __add__(self, other: FileCoverage) -> FileCoverage:
        lines, branches = dict(self.lines), dict(self.branches)
        for line, hits in other.lines.items():
            lines[line] = lines.get(line, 0) + hits
        for branch, hits in other.branches.items():
            branches[branch] = branches.get(branch, 0) + hits
        return FileCoverage(lines, branches)


Coverage = Mapping[str, FileCoverage]


@dataclass(frozen=True)
class Totals:
    covered: int
    total: int
    files: int

    @property
    def pct(self) -> float:
        return round(100 * self.covered / self.total, 2) if self.total else 100.0


def totals(coverage: Coverage) -> Totals:
    return Totals(
        covered=sum(sum(map(bool, file.lines.values())) for file in coverage.values()),
        total=sum(len(file.lines) for file in coverage.values()),
        files=len(coverage),
    )


def merged(*reports: Coverage) -> dict[str, FileCoverage]:
    result: dict[str, FileCoverage] = {}
    for report in reports:
        for path, file in report.items():
            result[path] = result[path] + file if path in result else file
    return result


def raised(known: Coverage, ran: Coverage) -> Coverage:
    """The baseline once a test that ran these lines has joined the suite."""
    result = dict(known)
    for path, file in ran.items():
        before = known.get(path, FileCoverage())
        if before.covered:
            hit = {line: hits for line, hits in file.lines.items() if line in before.lines}
            result[path] = before + FileCoverage(hit, file.branches)
        elif file.covered:
            result[path] = file
    return result


@dataclass(frozen=True)
class CoverageReport:
    """A coverage file as it was read, with its paths as they were written."""

    coverage: dict[str, FileCoverage]
    format: str
    bases: tuple[str, ...] = ()
    """Folders that the report says its relative paths start from."""
    checksums: Mapping[str, LineChecksums] = field(default_factory=dict)
    skipped_lines: bool = False
    """Whether counts were passed over, because their files were not wanted."""

    @property
    def has_lines(self) -> bool:
        return self.skipped_lines or any(file.lines for file in self.coverage.values())
