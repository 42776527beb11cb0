"""One repo from baseline to written tests: targets in, verified specs out."""

from __future__ import annotations

import logging
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from covergen_core.api import CovergenError, Generator, MergeError, Target
from covergen_core.coverage.model import Coverage, raised
from covergen_core.execution.process.spawn import Interrupted, resume
from covergen_core.execution.steps import step
from covergen_core.gate.judge import Gate
from covergen_core.gate.ledger import Ledger
from covergen_core.gate.model import Verdict, error_verdict
from covergen_core.index.baselines import related_specs
from covergen_core.loop.attempt import Attempt, AttemptJudge
from covergen_core.loop.budget import Budget
from covergen_core.loop.conversation import RepairLoop
from covergen_core.loop.file_score import file_score
from covergen_core.loop.rejection_cache import RejectionCache
from covergen_core.loop.spec_merger import SpecMerger
from covergen_core.loop.turns import Turns, left_of
from covergen_core.mutation.selection import as_diff
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.parallel import in_order
from covergen_core.repo.repo import Repo
from covergen_core.report.from_ledger import repo_result
from covergen_core.report.model import CandidateResult, RepoResult, SampledScore
from covergen_core.report.wording import counted

log = logging.getLogger(__name__)

_LEAST_SECONDS_TO_SAMPLE = 2.0
# A long wait for a model is no reason to sample for longer.
_AMPLE_SECONDS_TO_SAMPLE = 60.0
_SUITE_RUNS_TO_SAMPLE = 2


class RepoRun:
    def __init__(
        self,
        repo: Repo,
        baseline: Baseline,
        budget: Budget,
        on_attempt: Callable[[Attempt], None] = lambda attempt: None,
        gate: Gate | None = None,
    ) -> None:
        self.repo = repo
        self.ledger = Ledger(gate or Gate(repo, baseline))
        self.judge = AttemptJudge(self.ledger.gate, SpecMerger(repo), RejectionCache(repo))
        self.attempts: list[Attempt] = []
        self._budget = budget
        self._on_attempt = on_attempt
        self._started = time.monotonic() - (0 if baseline.cached else baseline.seconds)

    def work_on(self, targets: Sequence[Target], name: str, generator: Generator) -> None:
        """Requests overlap with gating, but verdicts are committed in the targets' order."""
        repair_loop, known = (
            RepairLoop(name, generator, self.judge, self._budget),
            self.ledger.known,
        )
        log.info("%s: %s for %s", self.repo.name, counted(len(targets), "target"), name)
        turns = Turns(targets if generator.converses else (), generator.concurrency)
        earlier = [*self.attempts]

        def work(target: Target) -> Attempt | None:
            attempt = None
            try:
                if self.is_open(target):
                    before = [*earlier, *turns.before(target)] if generator.converses else []
                    attempt = self._after(before, target, known, repair_loop)
            except (CovergenError, OSError):
                raise
            except Exception as error:
                attempt = Attempt(target=target, generator=name, verdict=error_verdict(error))
            finally:
                turns.ended[target] = attempt
            return attempt

        threads = generator.concurrency + self.ledger.gate.jobs
        try:
            results = in_order(
                work, targets, threads, lambda: bool(self._budget.aborted_by), turns.is_due
            )
            for done, attempt in enumerate(results, 1):
                if attempt and self.is_open(attempt.target):
                    self._announce(self.commit(attempt), done, len(targets))
        except Interrupted:
            self._budget.aborted_by = self._budget.aborted_by or "SIGINT"

    def _after(
        self, before: Sequence[Attempt], target: Target, known: Coverage, loop: RepairLoop
    ) -> Attempt | None:
        """Ask only for what accepted tests have left, and show those of the same spec."""
        texts = []
        for each in before:
            if each.target.spec == target.spec and each.verdict and each.verdict.accepted:
                known = raised(known, each.verdict.ran)
                texts.append(each.text)
        is_asked = loop.generator.converses
        left = left_of(left_of(target, known), self.ledger.known) if is_asked else target
        if not (left.uncovered or left.untaken or left.survivors or left.changed):
            return None
        attempt = loop.work_on(left, known, self.judge.merger.joined(target.spec, texts))
        return attempt and replace(attempt, target=target)

    def commit(self, attempt: Attempt) -> Attempt:
        if attempt.candidate and attempt.verdict:
            try:
                if attempt.verdict.accepted:
                    self.judge.merger.merges_with(self.ledger.accepted, attempt.candidate)
                attempt = replace(
                    attempt, verdict=self.ledger.enter(attempt.candidate, attempt.verdict)
                )
            except MergeError as error:
                verdict = Verdict(
                    status="build_failed", reason=f"it clashes with an accepted test: {error}"
                )
                attempt = replace(attempt, verdict=verdict, candidate=None)
        self.attempts.append(attempt)
        self._on_attempt(attempt)
        return attempt

    def finish(self) -> RepoResult:
        """Verify the survivors together. The result holds the new specs; nothing is written."""
        baseline = self.ledger.gate.baseline
        scope: Sequence[str] | None = baseline.scope
        try:
            if self._budget.aborted_by:
                raise Interrupted
            self.ledger.verify(self.judge.merger.assemble, scope)
            while self._restore_weaker_tests():
                self.ledger.verify(self.judge.merger.assemble, scope)
        except Interrupted:
            scope = self._verify_after_signal()
        for candidate, verdict in self.ledger.verdicts.items():
            if verdict.status in ("flaky", "pollutes"):
                self.judge.frozen.add(self.judge.merger.tests[candidate], verdict)
        try:
            self.judge.frozen.save()
        except CovergenError as error:
            log.warning("%s", error)
        files = self.judge.merger.assemble(self.ledger.accepted).files
        targets = {
            (each.target.source, each.target.symbol, each.target.lines) for each in self.attempts
        }
        score = self._file_score(files)
        return replace(
            repo_result(self.ledger, self._candidates(), time.monotonic() - self._started),
            targets_attempted=len(targets),
            files_targeted=len({source for source, *_ in targets}),
            fast=scope is not None or baseline.scope is not None,
            file_score=score,
            spending=self._budget.spending(self.repo.name),
            files={spec: data for spec, data in files.items() if data is not None},
            notes=tuple(
                f"Possible bug in `{each.target.symbol}`, left untested: {doubt}"
                for each in self.attempts
                if each.verdict is None
                for doubt in each.possible_bugs
            )
            + self._declined(),
        )

    def _restore_weaker_tests(self) -> bool:
        """Where the stronger reply has failed among the others. False if there is none."""
        accepted, restored = self.ledger.accepted, False
        for attempt in [*self.attempts]:
            if (
                attempt.weaker
                and attempt.candidate not in accepted
                and self.is_open(attempt.target)
            ):
                self.attempts.remove(attempt)
                self.commit(replace(attempt.weaker, target=attempt.target, rounds=attempt.rounds))
                restored = True
        return restored

    def _declined(self) -> tuple[str, ...]:
        """Why the last generator offered nothing, where it says, and what is still to be had."""
        name = self.attempts[-1].generator if self.attempts else None
        left = [
            each
            for each in self.attempts
            if each.declined and each.generator == name and self.is_open(each.target)
        ]
        if not left:
            return ()
        counts = Counter(each.declined for each in left).most_common()
        reasons = ", ".join(f"that {reason} ({count})" for reason, count in counts)
        said = f"`{name}` wrote no test for {counted(len(left), 'target')}: those {reasons}."
        if lines := sum(len(each.target.uncovered) for each in left):
            said += (
                f" They hold {counted(lines, 'uncovered line')}. A model can write the fakes and"
                " set-up that such code needs: choose one with `--generator`."
            )
        return (said,)

    def _file_score(self, files: Files) -> tuple[SampledScore, SampledScore] | None:
        """It may take a fifth of the run. `--harden` has an exact score of its own."""
        repo, ledger, targets = self.repo, self.ledger, [each.target for each in self.attempts]
        wanted = repo.settings.mutation.enabled and not any(each.survivors for each in targets)
        if wanted and ledger.accepted and not self._budget.aborted_by:
            most = max(
                _AMPLE_SECONDS_TO_SAMPLE, _SUITE_RUNS_TO_SAMPLE * ledger.gate.baseline.seconds
            )
            share = (time.monotonic() - self._started) / 4
            seconds = min(most, max(_LEAST_SECONDS_TO_SAMPLE, share))
            sources = sorted({target.source for target in targets})
            with suppress(CovergenError, Interrupted), step("sampling the files' score"):
                return file_score(
                    repo, sources, ledger.gate.baseline, ledger.coverage, files, seconds
                )
        return None

    def _missed(self, verdict: Verdict) -> tuple[str, ...]:
        survivors = (trial for trial in verdict.trials if trial.outcome == "survived")
        return tuple(
            f"# {t.mutant.source}:{t.line}\n"
            + as_diff(self.repo.document(t.mutant.source), t.mutant)
            for t in survivors
        )

    def _verify_after_signal(self) -> Sequence[str] | None:
        """After a signal, an unverified test is still not kept, but the whole suite is spared."""
        self.repo.harnesses.wait_until_idle()
        resume()
        if not self.ledger.accepted:
            return None
        log.warning("Stopping once the accepted tests are confirmed. Signal again to stop at once.")
        scope = related_specs(
            self.repo, {each.source or each.spec for each in self.ledger.accepted}
        )
        self.ledger.verify(self.judge.merger.assemble, scope)
        return scope

    def _candidates(self) -> list[CandidateResult]:
        """One a target, unless two generators each had a test of it accepted."""
        results: list[CandidateResult] = []
        for index, attempt in enumerate(self.attempts):
            verdict = (
                self.ledger.verdicts[attempt.candidate] if attempt.candidate else attempt.verdict
            )
            target = attempt.target
            retried = any(
                later.verdict
                and later.generator != attempt.generator
                and (later.target.source, later.target.symbol) == (target.source, target.symbol)
                for later in self.attempts[index + 1 :]
            )
            if verdict and (verdict.accepted or not retried):
                results.append(
                    CandidateResult(
                        spec=target.spec,
                        verdict=verdict,
                        source=target.source,
                        symbol=target.symbol,
                        rounds=attempt.rounds,
                        generator=attempt.generator,
                        text=attempt.text,
                        possible_bugs=attempt.possible_bugs,
                        on_old_code=attempt.candidate.on_old_code if attempt.candidate else None,
                        cases=tuple(case.name for case in attempt.candidate.cases)
                        if attempt.candidate
                        else (),
                        missed=self._missed(verdict) if verdict.accepted else (),
                    )
                )
        return results

    def is_open(self, target: Target) -> bool:
        """Whether the tests accepted so far have left anything of it."""
        left = left_of(target, self.ledger.known)
        has_bugs = target.survivors or (target.changed and not self.has_proven(target))
        return bool(left.uncovered or left.untaken or has_bugs)

    def has_proven(self, target: Target) -> bool:
        tests = self.judge.merger.tests
        proven = (tests[each].target for each in self.ledger.accepted if each.caught_a_real_bug)
        return any((each.source, each.lines) == (target.source, target.lines) for each in proven)

    def _announce(self, attempt: Attempt, done: int, total: int) -> None:
        verdict, spending = attempt.verdict, self._budget.spending()
        if verdict is None:
            outcome = "no candidate"
        elif verdict.accepted:
            gained = counted(verdict.gain.line_count, "new line")
            outcome = f"admitted: {gained}, {verdict.killed} of {verdict.tried} planted bugs caught"
        else:
            outcome = f"{verdict.status}: {verdict.reason}"
        if usage := spending.usage.total and spending.usage:
            cost = "" if spending.usd is None else f", ${spending.usd:.2f}"
            cached = f"cache {usage.cache_read:,} read, {usage.cache_write:,} written"
            outcome += f" [{usage.total:,} tokens, {cached}{cost}]"
        target = attempt.target
        log.info(
            "%s %s: %s", target.source, target.symbol, outcome, extra={"done": done, "total": total}
        )
