"""Picks the targets of a run."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from covergen_core.api import CovergenError, Target
from covergen_core.coverage.model import Coverage, FileCoverage
from covergen_core.repo.codebase import Codebase
from covergen_core.targets.helpers import Helpers, callees_first
from covergen_core.targets.placement import Placement
from covergen_core.targets.ranking import rank_files
from covergen_core.targets.segments import Segment, segments_of

log = logging.getLogger(__name__)


class TargetSelector:
    """`only_lines` keeps to some lines of some files, such as those that a branch changed.

    `max_lines` gives, for a source, the most lines of one target. With `joins_helpers`, a target
    takes in the lines of its small private helpers, which follow it for what its test may leave.
    """

    def __init__(
        self,
        repo: Codebase,
        coverage: Coverage,
        *,
        per_file: int | None,
        only_lines: Mapping[str, Collection[int]] | None = None,
        max_lines: Callable[[str], int] | None = None,
        is_wanted: Callable[[Target], bool] = lambda target: True,
        joins_helpers: bool = False,
    ) -> None:
        self._helpers = Helpers(repo) if joins_helpers else None
        self._is_wanted = is_wanted
        self._max_lines = max_lines or (lambda source: repo.config.segments.max_lines)
        self._repo = repo
        self._coverage = coverage
        self._per_file = per_file
        self._only_lines = only_lines
        self._placement = Placement(repo)
        self._files_left = self._targets_left = 0

    @property
    def work_left(self) -> list[str]:
        """What the limits have kept out of the targets so far, and how to go on."""
        said = {
            "Files with gaps that `--limit` left out": self._files_left,
            "Targets that `segments.max_per_file` left out": self._targets_left,
        }
        return [
            f"{what}: {count}. Run again, or raise it." for what, count in said.items() if count
        ]

    def best(self, limit: int) -> list[Target]:
        """The targets of the `limit` best-ranked files that have any."""
        for source in self._repo.project.sources:
            if source not in self._coverage:  # Tools leave out a file that they cannot read.
                self._is_unreadable(source, FileCoverage())
        return self.first((file.path for file in rank_files(self._repo, self._coverage)), limit)

    def first(self, sources: Iterable[str], limit: int) -> list[Target]:
        """The targets of the first `limit` of these sources that have any."""
        by_file: list[list[Target]] = []
        for source in sources:
            if len(by_file) == limit:
                self._files_left += self._only_lines is None or source in self._only_lines
            elif found := self.in_file(source):
                by_file.append(found)
        return [target for found in by_file for target in found]

    def in_files(self, sources: Sequence[str]) -> list[Target]:
        return [target for source in sources for target in self.in_file(source)]

    def in_file(self, source: str) -> list[Target]:
        """The file's largest gaps, in the file's order but for callees, which go first."""
        repo, file = self._repo, self._coverage.get(source, FileCoverage())
        untaken = file.untaken if repo.settings.gate.gain == "line_or_branch" else []
        uncovered = set(file.uncovered)
        wanted = uncovered.union(line for line, _ in untaken)
        if self._only_lines is not None:
            wanted.intersection_update(self._only_lines.get(source, ()))
        if self._is_unreadable(source, file) or not wanted:
            return []
        document = repo.document(source)
        segments = segments_of(repo.language, document, wanted, self._max_lines(source))
        spec = self._placement.spec_for(source)
        repo.read(spec)  # Cached, to detect a later edit by the user.

        def target_of(segment: Segment, helpers: Sequence[Segment] = ()) -> Target:
            lines = sorted(line for each in (segment, *helpers) for line in each.wanted)
            return Target(
                source=source,
                symbol=segment.symbol,
                spec=spec,
                lines=segment.lines,
                uncovered=tuple(line for line in lines if line in uncovered),
                untaken=tuple(branch for branch in untaken if branch[0] in lines),
            )

        offered = [segment for segment in segments if self._is_wanted(target_of(segment))]
        groups = self._helpers.by_caller(source, offered) if self._helpers else {}
        groups = groups or {segment: [] for segment in callees_first(document, offered)}
        sizes = {first: sum(len(s.wanted) for s in (first, *groups[first])) for first in groups}
        largest = sorted(groups, key=lambda segment: -sizes[segment])[: self._per_file]
        self._targets_left += len(groups) - len(largest)
        targets = [
            target
            for first, helpers in groups.items()
            if first in largest
            for target in (target_of(first, helpers), *map(target_of, helpers))
        ]
        chosen = sorted({line for each in targets for line in each.uncovered})
        return [
            replace(each, elsewhere=tuple(n for n in chosen if n not in each.lines))
            for each in targets
        ]

    def _is_unreadable(self, source: str, file: FileCoverage) -> bool:
        """Grammars lag behind languages, so a file that has run is taken to be sound."""
        if file.covered or not self._repo.parsed(source, self._repo.text(source)).root.has_error:
            return False
        log.warning("%s does not parse, so it is left alone.", source)
        return True


def lines_of_symbols(
    repo: Codebase,
    symbols: Collection[str],
    sources: Sequence[str],
    within: Mapping[str, Collection[int]] | None,
) -> dict[str, set[int]]:
    """A symbol is `name`, `Class.name`, or a class with all of its methods."""
    lines, found, names = dict[str, set[int]](), set[str](), set[str]()
    for source in sources or repo.project.sources:
        if any(symbol.rpartition(".")[2] in repo.text(source) for symbol in symbols) or sources:
            for each in repo.language.definitions(repo.document(source)):
                names.add(each.symbol)
                if own := {each.symbol, each.name, each.owner}.intersection(symbols):
                    found.update(map(str, own))
                    lines.setdefault(source, set()).update(each.lines)
    if missing := sorted(set(symbols) - found):
        near = get_close_matches(missing[0], names, n=1)
        raise CovergenError(
            f"No source of {repo.name} that was chosen defines `{missing[0]}`.",
            f"Did you mean `{near[0]}`?" if near else "Give `name` or `Class.name`.",
        )
    return lines if within is None else {p: at & {*within.get(p, ())} for p, at in lines.items()}


def require_sources(repo: Codebase, paths: Sequence[str]) -> None:
    for path in paths:
        if path not in repo.sources:
            raise CovergenError(
                f"{path} is not one of the sources of {repo.name}.",
                "Name a source and not a spec, or widen `sources` (--sources).",
            )
