"""`run --harden`: the planted bugs that the suite misses are the targets."""

from __future__ import annotations

import logging
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from covergen_core.api import Mutant, Selection, Target
from covergen_core.execution.process.spawn import Interrupted
from covergen_core.gate.existing.survivors import SurvivorSearch
from covergen_core.gate.ledger import Ledger
from covergen_core.loop.budget import Budget
from covergen_core.loop.job import Job, concluded, measured, ready_generators
from covergen_core.loop.repo_run import RepoRun
from covergen_core.mutation.covered import covered_sites
from covergen_core.mutation.selection import Site, spread
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.repo import Repo
from covergen_core.report.model import RepoResult, Score
from covergen_core.report.wording import counted
from covergen_core.targets.placement import Placement
from covergen_core.targets.ranking import rank_files
from covergen_core.targets.segments import segments_of

log = logging.getLogger(__name__)

_MOST_IN_A_PROMPT = 10


def harden_job(repo: Repo, job: Job, budget: Budget) -> RepoResult:
    generators = ready_generators(repo, job)
    job, baseline = measured(repo, job)
    run = RepoRun(repo, baseline, budget, job.on_attempt)
    hardening = Hardening(repo, job, baseline, budget)
    for name, generator in generators.items():
        if not budget.aborted_by:
            targets = hardening.targets(_caught(run.ledger), converses=generator.converses)
            run.work_on(targets, name, generator)
    result = run.finish()
    result = replace(result, hardening=(hardening.before, hardening.after(result, run.ledger)))
    idle = (
        "The suite catches every bug that was planted."
        if hardening.before.tried
        else "No bug could be planted on a covered line. Run without --harden to cover some."
    )
    return concluded(result, generators, budget, idle=idle)


class Hardening:
    """The suite's survivors. A bug that crashes or hangs a case is noticed, but not scored."""

    def __init__(self, repo: Repo, job: Job, baseline: Baseline, budget: Budget) -> None:
        self._repo, self._budget = repo, budget
        self._sources, sites = _sites(repo, job, baseline)
        files = counted(len(self._sources), "file")
        log.info("%s: planting %s in %s", repo.name, counted(len(sites), "bug"), files)
        self._baseline, trials = baseline, {}
        search = SurvivorSearch(
            repo, baseline, lambda: not budget.allows_more(), refresh=job.measuring.refresh
        )
        with suppress(Interrupted):
            trials = search.trials(sites, search.whole_suite(self._sources))
        outcomes = {site: trial.outcome for site, trial in trials.items()}
        self._survivors = [site for site in sites if outcomes.get(site) == "survived"]
        killed = sum(outcome == "killed" for outcome in outcomes.values())
        self.before = Score(killed, killed + len(self._survivors))
        log.info("%s: the suite catches %d of %d", repo.name, killed, self.before.tried)

    def targets(self, caught: Collection[Mutant] = (), *, converses: bool = True) -> list[Target]:
        left = [site.mutant for site in self._survivors if site.mutant not in caught]
        placement = Placement(self._repo)
        return [
            target
            for source in self._sources
            if (own := [mutant for mutant in left if mutant.source == source])
            for target in self._targets_in(own, placement.spec_for(source), converses)
        ]

    def after(self, result: RepoResult, ledger: Ledger) -> Score:
        """A new test may catch more than it was asked to, so the other survivors meet it too."""
        caught = _caught(ledger)
        # Offsets into a source no longer hold where its inline tests grew above them.
        left = [
            site
            for site in self._survivors
            if site.mutant not in caught and self._is_in_place(site.mutant, result)
        ]
        more = 0
        if not self._budget.aborted_by:
            search = SurvivorSearch(
                self._repo, self._baseline, lambda: bool(self._budget.aborted_by), result.files
            )
            with suppress(Interrupted):
                specs = sorted({each.spec for each in result.accepted})
                trials = search.trials(left, [Selection(spec) for spec in specs])
                more = sum(trial.outcome == "killed" for trial in trials.values())
        return Score(self.before.killed + len(caught) + more, self.before.tried)

    def _is_in_place(self, mutant: Mutant, result: RepoResult) -> bool:
        if mutant.source not in result.files:
            return True
        now = self._repo.parsed(mutant.source, result.files[mutant.source])
        return now.data.startswith(self._repo.document(mutant.source).data[: mutant.end])

    def _targets_in(self, mutants: Sequence[Mutant], spec: str, converses: bool) -> list[Target]:
        repo, source, limits = self._repo, mutants[0].source, self._repo.config.segments
        repo.read(spec)  # Cached, to detect a later edit by the user.
        lines = {mutant.line for mutant in mutants}
        document = repo.document(source)
        whole = not converses and "max_lines" not in limits.model_fields_set
        most = len(document.text) if whole else limits.max_lines
        targets = [
            Target(
                source=source,
                symbol=segment.symbol,
                spec=spec,
                lines=segment.lines,
                uncovered=(),
                survivors=tuple(
                    spread(mutant for mutant in mutants if mutant.line in segment.wanted)[
                        : _MOST_IN_A_PROMPT if converses else None
                    ]
                ),
            )
            for segment in segments_of(repo.language, document, lines, most)
        ]
        capped = converses or "max_per_file" in limits.model_fields_set
        weakest = sorted(targets, key=lambda target: -len(target.survivors))
        return [t for t in targets if t in weakest[: limits.max_per_file if capped else None]]


def _caught(ledger: Ledger) -> set[Mutant]:
    return {
        trial.mutant
        for candidate in ledger.accepted
        for trial in ledger.verdicts[candidate].trials
        if trial.outcome == "killed" and trial.mutant in candidate.missed_bugs
    }


def _sites(repo: Repo, job: Job, baseline: Baseline) -> tuple[list[str], list[Site]]:
    """Of the named sources; else of the best, ranked by what is covered instead of what is not."""
    covered = {
        path: replace(file, lines={line: int(not hits) for line, hits in file.lines.items()})
        for path, file in baseline.coverage.items()
    }
    sources, sites = list[str](), list[Site]()
    for source in job.files or [file.path for file in rank_files(repo, covered)]:
        if not job.files and len(sources) == job.limit:
            break
        wanted = None if job.only_lines is None else job.only_lines.get(source, ())
        own = [] if wanted == () else covered_sites(repo, source, baseline.coverage)
        if own := [site for site in own if wanted is None or site.mutant.line in wanted]:
            sources.append(source)
            sites += own
    return sources, sites
