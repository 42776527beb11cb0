"""The suite's mutation score over whole files, before and after, from a seeded random sample."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence

from covergen_core.api import Selection
from covergen_core.coverage.model import Coverage
from covergen_core.gate.existing.survivors import SurvivorSearch
from covergen_core.gate.model import Trial
from covergen_core.mutation.covered import sites_that_run
from covergen_core.mutation.selection import TOP_LEVEL, Site, sites_of
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.repo import Repo
from covergen_core.report.model import SampledScore

_SAMPLE_SIZES = (10, 30, 70, 130, 200)


def file_score(
    repo: Repo,
    sources: Collection[str],
    baseline: Baseline,
    after: Coverage,
    files: Files,
    seconds: float,
) -> tuple[SampledScore, SampledScore] | None:
    """`files` hold the new tests. None if not even the smallest sample fits in `seconds`,
    or if a spec that runs these files cannot be run alone.
    """
    deadline = time.monotonic() + seconds

    def is_late() -> bool:
        return time.monotonic() > deadline

    sample = _Sample(repo, sources, baseline, after, files, is_late)
    found = None
    for start, stop in zip((0, *_SAMPLE_SIZES), _SAMPLE_SIZES, strict=False):
        # An unfinished batch would hold the quick kills and lack the slow survivors.
        if not (batch := sample.sites[start:stop]) or is_late():
            break
        sample.add(batch)
        if sample.is_unsound:
            return None
        if not is_late() and sample.noticed:
            population = len(sample.sites) * len(sample.noticed) // (start + len(batch))
            before, now = (sum(each) for each in zip(*sample.noticed, strict=True))
            tried = len(sample.noticed)
            found = SampledScore(before, tried, population), SampledScore(now, tried, population)
    return found


class _Sample:
    def __init__(
        self,
        repo: Repo,
        sources: Collection[str],
        baseline: Baseline,
        after: Coverage,
        files: Files,
        stopped: Callable[[], bool],
    ) -> None:
        later, language = repo.with_files(files), repo.language
        every = [site for source in sources for site in sites_of(language, repo.document(source))]
        inner = [site for site in every if site.symbol != TOP_LEVEL] or every
        self.noticed: list[tuple[bool, bool]] = []
        self._ran = {
            s for source in sources for s in sites_that_run(repo, source, baseline.coverage)
        }
        self._runs = {
            s.mutant.id: s for each in sources for s in sites_that_run(later, each, after)
        }
        self.sites = stratified(inner, lambda s: (s in self._ran, s.mutant.id in self._runs))
        self._old = SurvivorSearch(repo, baseline, stopped)
        self._new = SurvivorSearch(repo, Baseline(coverage=after, measured=False), stopped, files)
        self._suite = self._old.whole_suite(sources)
        self._new_specs = [
            Selection(spec) for spec in files if language.cases(later.document(spec))
        ]

    @property
    def is_unsound(self) -> bool:
        return bool(self._old.unusable or self._new.unusable)

    def add(self, sites: Sequence[Site]) -> None:
        before = _by_id(self._old.trials([s for s in sites if s in self._ran], self._suite))
        ids = [site.mutant.id for site in sites]
        missed = [self._runs[i] for i in ids if i in self._runs and not _is_noticed(before.get(i))]
        after = _by_id(self._new.trials(missed, self._new_specs))
        for each in ids:
            trials = before.get(each), after.get(each)
            if {trial.outcome for trial in trials if trial} != {"unviable"}:
                self.noticed.append((_is_noticed(trials[0]), any(map(_is_noticed, trials))))


def stratified(sites: Iterable[Site], kind_of: Callable[[Site], Hashable]) -> list[Site]:
    """In a random order that is always the same, and whose every start has each kind's share.

    A bug on an uncovered line is always missed, so chance should not decide how many are drawn.
    """
    kinds: dict[Hashable, list[Site]] = {}
    for site in sorted(sites, key=lambda site: site.mutant.id):  # An id is a hash.
        kinds.setdefault(kind_of(site), []).append(site)
    places = {s: (n + 0.5) / len(own) for own in kinds.values() for n, s in enumerate(own)}
    return sorted(places, key=places.__getitem__)


def _by_id(trials: Mapping[Site, Trial]) -> dict[str, Trial]:
    return {site.mutant.id: trial for site, trial in trials.items()}


def _is_noticed(trial: Trial | None) -> bool:
    return trial is not None and trial.noticed
