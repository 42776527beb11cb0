"""Which of a repo's targets a sweep takes, and what each is worth beside other repos'."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from covergen_core.api import Target
from covergen_core.coverage.model import Coverage
from covergen_core.loop.job import Job, make_selector
from covergen_core.repo.repo import Repo
from covergen_core.targets.ranking import rank_files

Order = Literal["value", "gap", "glob"]


class Planner:
    def __init__(self, repo: Repo, coverage: Coverage, order: Order) -> None:
        self._repo, self._coverage, self._order = repo, coverage, order
        files = rank_files(repo, coverage)
        if order != "value":
            files.sort(key=lambda file: (-file.uncovered if order == "gap" else 0, file.path))
        self._weights: Mapping[str, float] = {file.path: file.weight for file in files}
        self.work_left: Sequence[str] = ()
        """What the limits kept out of the last `targets`."""

    def worth(self, target: Target) -> float:
        if self._order == "glob":
            return 1.0
        weight = self._weights.get(target.source, 1.0) if self._order == "value" else 1.0
        return (len(target.uncovered) + len(target.untaken)) * weight

    def rank(self, target: Target) -> tuple[float, str, int]:
        """Sorts the most valuable first."""
        return -self.worth(target), target.source, target.lines.start

    def targets(
        self, job: Job, is_wanted: Callable[[Target], bool], *, converses: bool
    ) -> list[Target]:
        """A target that is not wanted uses up no limit, so each night reaches further."""
        selector = make_selector(
            self._repo, job, self._coverage, converses=converses, is_wanted=is_wanted
        )
        found = selector.first(job.files or self._weights, job.limit)
        self.work_left = selector.work_left
        return sorted(found, key=self.rank)
