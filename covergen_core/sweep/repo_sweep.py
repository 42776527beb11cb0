"""One repo's way through a sweep: survey it, work on its targets in batches, verify."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from covergen_core.api import CovergenError, Target
from covergen_core.index.baselines import measure_baseline
from covergen_core.loop.attempt import Attempt
from covergen_core.loop.job import Job, concluded, measured, ready_generators
from covergen_core.repo.repo import Repo
from covergen_core.report.model import RepoResult
from covergen_core.sweep.capped_run import CappedRun
from covergen_core.sweep.context import SweepContext
from covergen_core.sweep.plan.failed_targets import FailedTargets
from covergen_core.sweep.plan.planner import Planner
from covergen_core.sweep.plan.target_filter import TargetFilter
from covergen_core.sweep.state.digests import target_name
from covergen_core.sweep.state.journal import Journal, Record, stored
from covergen_core.sweep.state.reply_cache import JournalledGenerator


class RepoSweep:
    """Making one measures the repo. With `generating` off it only takes in others' attempts."""

    def __init__(
        self,
        repo: Repo,
        journal: Journal,
        context: SweepContext,
        job: Job,
        *,
        generating: bool = True,
    ) -> None:
        self.repo, self.journal = repo, journal
        self._sweep_options, self._budget = context.sweep_options, context.budget
        self._filter = TargetFilter(repo, context)
        ready = ready_generators(repo, job) if generating else {}
        self._generators = {
            name: JournalledGenerator(name, ready[name], repo, journal) for name in ready
        }
        converses = any(each.converses for each in ready.values())
        if job.measuring.fast and not job.files:
            job = replace(job, files=self._files_to_measure(job, converses))
        job, baseline = measured(repo, job)
        if converses and baseline.load_errors and not baseline.passed and baseline.scope is None:
            raise CovergenError(
                "Its specs do not load and no test passes, so no model was asked.",
                "Mend the suite, or use `covergen run` to try all the same.",
            )
        self.planner = Planner(repo, baseline.coverage, self._sweep_options.order)
        self.run = CappedRun(context.make_gate(repo, baseline), self._budget, self._record)
        self.evidence_key = self.run.judge.frozen.code_key
        wanted = (
            self.planner.targets(job, self._filter.is_wanted, converses=converses) if ready else []
        )
        shard = self._sweep_options.shard
        self.pending = deque(each for each in wanted if not shard or shard.owns(repo.name, each))
        self.has_begun = False
        self._settled: set[str] = set()

    @property
    def best(self) -> float:
        """The worth of the next target."""
        return self.planner.worth(self.pending[0]) if self.pending else 0.0

    def restore(self, earlier: Record) -> None:
        """Keep the verdicts of an interrupted sweep, if they are of this very code."""
        if earlier.evidence_key == self.evidence_key:
            self._settled = set(earlier.settled)
            done = [
                a for a in earlier.attempts if target_name(a.target, a.generator) in self._settled
            ]
            self.take_in(done)
        self.journal.update(evidence_key=self.evidence_key)

    def take_in(self, attempts: Sequence[Attempt], *, judge_again: bool = False) -> None:
        self.has_begun |= bool(attempts)
        for attempt in attempts:
            self.run.adopt(attempt, judge_again=judge_again)

    def work_on(self, down_to: float) -> None:
        """Take the next targets, as long as they are worth that much."""
        self.has_begun, batch = True, list[Target]()
        while self.pending and (not batch or self.best >= down_to):
            batch.append(self.pending.popleft())
        for name, generator in self._generators.items():
            left = [each for each in batch if target_name(each, name) not in self._settled]
            if left and not self._budget.aborted_by:
                self.run.work_on(left, name, generator)

    def finish(self, notes: Sequence[str] = ()) -> RepoResult:
        """Verify the accepted tests together, and save the result in the journal."""
        result = self.run.finish()
        left = self.planner.work_left
        result = replace(result, notes=(*result.notes, *self._filter.notes, *left, *notes))
        if self._generators:
            result = concluded(result, self._generators, self._budget)
        attempts = tuple(stored(each, self.run.final_verdict) for each in self.run.attempts)
        failed = (*self._failed_for_good(attempts), *self.run.too_long)
        given_up = (*self.journal.record.given_up, *map(self._filter.key_of, failed))
        if not self._sweep_options.dry_run:
            FailedTargets(self.repo.state, self.repo.name).add(given_up)
        complete = not self._budget.aborted_by and result.status != "failed"
        return self.journal.conclude(
            self.repo, result, attempts=attempts, given_up=given_up, complete=complete
        )

    def _files_to_measure(self, job: Job, converses: bool) -> tuple[str, ...]:
        known = measure_baseline(self.repo, reports=job.measuring.reports, scope=()).coverage
        planner = Planner(self.repo, known, self._sweep_options.order)
        targets = planner.targets(job, self._filter.is_wanted, converses=converses)
        return tuple(dict.fromkeys(target.source for target in targets))

    def _record(self, attempt: Attempt) -> None:
        name, budget, verdict = (
            target_name(attempt.target, attempt.generator),
            self._budget,
            attempt.verdict,
        )
        cut_short = budget.aborted_by or budget.ceiling_hit or budget.fatal
        out_of_turns = attempt.rounds > self.repo.settings.gate.max_repair_rounds
        status = verdict.status if verdict else None
        if status == "accepted" or (status != "error" and (out_of_turns or not cut_short)):
            self._settled.add(name)
        self.journal.add_attempt(self.repo, attempt, [name] if name in self._settled else [])

    def _failed_for_good(self, attempts: Sequence[Attempt]) -> list[Target]:
        """Those on which the last generator used its turns, or its tokens, and nothing was kept."""
        last = next(reversed(self._generators), None)
        return [
            each.target
            for each in attempts
            if last and each.generator == last and target_name(each.target, last) in self._settled
            if self.run.is_open(each.target)
            if (
                each.verdict.status not in ("accepted", "error")
                if each.verdict
                else self._generators[last].cost_tokens(each.target)
            )
        ]
