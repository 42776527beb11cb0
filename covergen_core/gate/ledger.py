"""Commits verdicts in a fixed order, so that the number of jobs changes none of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from covergen_core.coverage.model import Coverage, raised
from covergen_core.gate.judge import Gate
from covergen_core.gate.model import DROPPED, Assembler, Candidate, Rejection, Verdict
from covergen_core.gate.suite.verify import verify_together
from covergen_core.repo.baseline import with_unloaded

_DEPENDS_ON_GAIN = ("accepted", "tautological", "weak_assertions", "validate_failed")


class Ledger:
    """Candidates are judged ahead against the bare baseline, in any order, then entered here."""

    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self.known: Coverage = gate.baseline.coverage
        self.verdicts: dict[Candidate, Verdict] = {}
        self._ahead: dict[Candidate, Verdict] = {}
        self._measured: Coverage | None = None

    @property
    def accepted(self) -> list[Candidate]:
        return [candidate for candidate, verdict in self.verdicts.items() if verdict.accepted]

    @property
    def coverage(self) -> Coverage:
        """What the suite covers with the accepted tests: measured, where all of it has run."""
        return self._measured or self.known

    def enter(self, candidate: Candidate, ahead: Verdict) -> Verdict:
        self._ahead[candidate] = ahead
        verdict = self._against_known(candidate, ahead)
        self.verdicts[candidate] = verdict
        if verdict.accepted:
            self.known = raised(self.known, verdict.ran)
        return verdict

    def verify(self, assemble: Assembler, scope: Sequence[str] | None) -> None:
        """A test that a culprit had made look redundant gets its turn once the culprit is gone."""
        verified: list[Candidate] = []
        warnings: dict[Candidate, list[str]] = {}
        while self.accepted != verified:
            ran = {each: self.verdicts[each].ran for each in self.accepted}
            outcome = verify_together(self.gate, ran, assemble, scope)
            verified = [each for each in self.accepted if each not in outcome.rejections]
            complete = self.gate.baseline.measured and scope == self.gate.baseline.scope
            self._measured = self._completed(outcome.coverage) if complete else None
            warnings |= outcome.warnings
            if outcome.rejections:
                self._reenter(outcome.rejections)
        for candidate in self.accepted:
            verdict = self.verdicts[candidate]
            said = dict.fromkeys([*verdict.warnings, *warnings[candidate]])
            self.verdicts[candidate] = replace(verdict, warnings=tuple(said))

    def abandon(self) -> None:
        """After a signal. Rejections stand, but nothing is accepted without its confirmation."""
        unconfirmed = Rejection("error", "it passed alone, but was stopped before confirmation")
        for candidate in self.accepted:
            self.verdicts[candidate] = unconfirmed.overruling(self.verdicts[candidate])
        self.known, self._measured = self.gate.baseline.coverage, None

    def _completed(self, coverage: Coverage | None) -> Coverage | None:
        if coverage is None:
            return None
        everything = with_unloaded(self.gate.repo, coverage)
        before = self.gate.baseline.coverage
        return {p: f for p, f in everything.items() if p in coverage or p in before}

    def _reenter(self, rejections: dict[Candidate, Rejection]) -> None:
        earlier, self.verdicts, self.known = self.verdicts, {}, self.gate.baseline.coverage
        for candidate, ahead in self._ahead.items():
            if candidate in rejections:
                ahead = rejections[candidate].overruling(earlier[candidate])
                self._ahead[candidate] = self.verdicts[candidate] = replace(ahead, ran={})
            else:
                self.enter(candidate, ahead)

    def _against_known(self, candidate: Candidate, ahead: Verdict) -> Verdict:
        if ahead.status not in _DEPENDS_ON_GAIN or not (ahead.ran and candidate.policy.needs_gain):
            return ahead
        setting = self.gate.repo.settings.gate.gain
        gain = self.gate.controls.gain(candidate.spec, ahead.ran, self.known, setting)
        if gain == ahead.gain or candidate.policy.needs_missed_bug or candidate.caught_a_real_bug:
            return replace(ahead, gain=gain)
        if not gain and setting != "optional":
            reason = "tests accepted before it already cover its new lines"
            return replace(
                Rejection("no_coverage_gain", reason).overruling(ahead), gain=gain, trials=()
            )
        again = self.gate.judge(candidate, self.known)
        warnings = (*again.warnings, *(DROPPED + each for each in ahead.dropped))
        return replace(again, warnings=warnings, seconds=ahead.seconds + again.seconds)
