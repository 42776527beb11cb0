"""Splits accepted tests into drafts that are small enough to review."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from covergen_core.loop.spec_merger import SpecMerger
from covergen_core.repo.repo import Repo
from covergen_core.report.model import CandidateResult
from covergen_core.syntax.text import decode, line_map


@dataclass(frozen=True)
class Part:
    tests: tuple[CandidateResult, ...] = ()
    files: dict[str, bytes] = field(default_factory=dict)
    lines: int = 0

    def __add__(self, other: Part) -> Part:
        return Part(self.tests + other.tests, self.files | other.files, self.lines + other.lines)


def added_lines(old: bytes | None, new: bytes) -> int:
    text = decode(new)
    count = len(text.removesuffix("\n").split("\n"))
    kept = line_map(text, decode(old)) if old else {}
    return sum(line not in kept for line in range(1, count + 1))


def assembled(repo: Repo, tests: Sequence[CandidateResult]) -> dict[str, bytes]:
    """Each spec as the repo now reads it, with these tests in it."""
    return SpecMerger(repo).files_with([(test.spec, test.text) for test in tests])[0]


def split(repo: Repo, whole: Part, most_lines: int) -> list[Part]:
    """A spec is cut only if it is too long by itself, and a single test never is."""
    parts: list[Part] = []
    for specs in _groups(repo, whole):
        tests = tuple(test for test in whole.tests if test.spec in specs)
        needed = specs.union(*(repo.language.package_files(s, repo.project.files) for s in specs))
        files = {path: data for path, data in whole.files.items() if path in needed}
        piece = _part(repo, tests, files)
        for each in _cut(repo, piece, most_lines) if 0 < most_lines < piece.lines else [piece]:
            joins = parts and specs.isdisjoint(parts[-1].files)
            if joins and not 0 < most_lines < parts[-1].lines + each.lines:
                parts[-1] += each
            else:
                parts.append(each)
    return parts


def _groups(repo: Repo, whole: Part) -> Iterator[set[str]]:
    """Specs that may use one another's new helpers count as one."""
    tested = {test.spec for test in whole.tests}
    left = [path for path in whole.files if path in tested]
    while left:
        yield (group := {left[0], *repo.language.neighbours(left[0], left)})
        left = [spec for spec in left if spec not in group]


def _part(repo: Repo, tests: tuple[CandidateResult, ...], files: dict[str, bytes]) -> Part:
    lines = sum(added_lines(repo.read(path), data) for path, data in files.items() if data)
    return Part(tests, files, lines)


def _cut(repo: Repo, piece: Part, most_lines: int) -> Iterator[Part]:
    def part_of(*tests: CandidateResult) -> Part:
        return _part(repo, tests, assembled(repo, tests))

    current = part_of(piece.tests[0])
    for test in piece.tests[1:]:
        larger = part_of(*current.tests, test)
        if larger.lines > most_lines:
            yield current
            larger = part_of(test)
        current = larger
    yield current
