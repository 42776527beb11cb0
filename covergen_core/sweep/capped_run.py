"""A repo's run, with a limit on what it adds to one spec, that can take in earlier verdicts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from covergen_core.api import MergeError, Target
from covergen_core.gate.judge import Gate
from covergen_core.gate.model import Candidate, Verdict
from covergen_core.loop.attempt import Attempt
from covergen_core.loop.budget import Budget
from covergen_core.loop.repo_run import RepoRun
from covergen_core.loop.spec_merger import GeneratedTest
from covergen_core.report.model import RepoResult
from covergen_core.sweep.deliver.parts import added_lines


class CappedRun(RepoRun):
    def __init__(self, gate: Gate, budget: Budget, on_attempt: Callable[[Attempt], None]) -> None:
        super().__init__(gate.repo, gate.baseline, budget, on_attempt, gate=gate)
        own = self.repo.settings.pr_max_lines_per_file
        self._most_lines = self.repo.config.sweep.pr_max_lines_per_file if own is None else own
        self._full: set[str] = set()
        self.too_long: list[Target] = []
        """Targets whose test is over the limit by itself, so that no later sweep could keep it."""

    def adopt(self, attempt: Attempt, *, judge_again: bool = False) -> None:
        """Commit a stored attempt. A test that others have made redundant is dropped here."""
        if attempt.verdict and attempt.verdict.accepted:
            test = GeneratedTest(attempt.target, attempt.text)
            if judge_again:
                now = self.judge.attempt(test, self.ledger.known)
                attempt = replace(
                    attempt, verdict=now.verdict, candidate=now.candidate, text=now.text
                )
            else:
                attempt = replace(attempt, candidate=self.judge.candidate(test))
        self.commit(attempt)

    def final_verdict(self, attempt: Attempt) -> Verdict | None:
        return self.ledger.verdicts[attempt.candidate] if attempt.candidate else attempt.verdict

    def is_open(self, target: Target) -> bool:
        return target.spec not in self._full and super().is_open(target)

    def commit(self, attempt: Attempt) -> Attempt:
        candidate = attempt.candidate
        if not (candidate and attempt.verdict and attempt.verdict.accepted) or self._fits(
            candidate
        ):
            return super().commit(attempt)
        if any(each.spec == candidate.spec for each in self.ledger.accepted):
            self._full.add(candidate.spec)
        else:
            self.too_long.append(attempt.target)
        return replace(attempt, verdict=None, candidate=None)

    def finish(self) -> RepoResult:
        result, limit = super().finish(), f"`pr_max_lines_per_file` ({self._most_lines})"
        full = (f"`{spec}` reached {limit}. Its other targets wait." for spec in sorted(self._full))
        long = (f"The test of `{each.symbol}` is longer than {limit}." for each in self.too_long)
        return replace(result, notes=(*result.notes, *full, *long))

    def _fits(self, candidate: Candidate) -> bool:
        spec = candidate.spec
        group = [*(each for each in self.ledger.accepted if each.spec == spec), candidate]
        # The sum is an upper bound, since it counts shared imports more than once.
        if not 0 < self._most_lines < sum(len(each.added_lines or ()) for each in group):
            return True
        try:
            data = self.judge.merger.assemble(group).files[spec]
        except MergeError:
            return True  # The commit itself reports the clash.
        return added_lines(self.repo.read(spec), data or b"") <= self._most_lines
