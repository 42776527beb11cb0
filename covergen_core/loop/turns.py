"""The targets of one spec take turns, so that each can build on the tests before it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from covergen_core.api import Target
from covergen_core.coverage.model import Coverage, FileCoverage
from covergen_core.loop.attempt import Attempt


class Turns:
    """Where there are fewer specs than requests may run at once, a spec's turns overlap.

    What a target builds on depends on the order of the targets, and never on timing.
    """

    def __init__(self, targets: Sequence[Target], concurrency: int) -> None:
        by_spec: dict[str, list[Target]] = {}
        for target in targets:
            by_spec.setdefault(target.spec, []).append(target)
        overlap = ceil(concurrency / max(1, len(by_spec))) - 1
        self._before = {
            target: own[: max(0, index - overlap)]
            for own in by_spec.values()
            for index, target in enumerate(own)
        }
        self.ended: dict[Target, Attempt | None] = {}

    def is_due(self, target: Target) -> bool:
        return all(each in self.ended for each in self._before.get(target, ()))

    def before(self, target: Target) -> list[Attempt]:
        return [done for each in self._before.get(target, ()) if (done := self.ended[each])]


def left_of(target: Target, coverage: Coverage) -> Target:
    file = coverage.get(target.source, FileCoverage())
    covered, taken = file.covered, file.taken
    return replace(
        target,
        uncovered=tuple(line for line in target.uncovered if line not in covered),
        untaken=tuple(branch for branch in target.untaken if branch not in taken),
    )
