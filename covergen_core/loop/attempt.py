"""Puts one generated test through the gate, keeping its good cases."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from covergen_core.api import Target
from covergen_core.coverage.model import Coverage
from covergen_core.gate.checks.each_case_catches import IDLE
from covergen_core.gate.judge import Gate
from covergen_core.gate.model import DROPPED, Candidate, Rejection, Verdict
from covergen_core.loop.regressions import with_proof
from covergen_core.loop.rejection_cache import RejectionCache
from covergen_core.loop.spec_merger import GeneratedTest, SpecMerger
from covergen_core.repo.diff import Diff, EditedTarget, read_diff
from covergen_core.report.redaction import redacted

_MOST_PRUNINGS = 4


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """Where a target stands after a reply. There is no verdict when nothing was offered."""

    target: Target
    verdict: Verdict | None = None
    candidate: Candidate | None = None
    text: str = ""
    rounds: int = 0
    generator: str | None = None
    possible_bugs: tuple[str, ...] = ()
    declined: str = ""
    """The generator's reason for offering nothing."""
    weaker: Attempt | None = None
    """The accepted one that this replaced, for if this fails among the other tests."""

    @property
    def dropped(self) -> tuple[str, ...]:
        return self.verdict.dropped if self.verdict else ()


@dataclass(frozen=True)
class AttemptJudge:
    gate: Gate
    merger: SpecMerger
    frozen: RejectionCache
    _changes: dict[str, Diff] = field(default_factory=dict)

    def change_since(self, base: str) -> Diff:
        if base not in self._changes:
            self._changes[base] = read_diff(self.gate.repo.root, base)
        return self._changes[base]

    def candidate(self, test: GeneratedTest) -> Candidate:
        candidate, gate = self.merger.candidate(test), self.gate
        if isinstance(test.target, EditedTarget):
            change = self.change_since(test.target.base)
            candidate = with_proof(gate.repo, change, gate.baseline, candidate, test.target)
            self.merger.tests[candidate] = test
        return candidate

    def attempt(self, test: GeneratedTest, known: Coverage) -> Attempt:
        """If dropping the bad cases does not save it, the verdict is that on the whole test."""
        if verdict := self.frozen.verdict_for(test):
            return Attempt(target=test.target, verdict=verdict, text=test.text)
        whole = latest = self._judge(test, known)
        dropped: list[str] = []
        for _ in range(_MOST_PRUNINGS):
            if latest.candidate is None or latest.verdict is None or not latest.verdict.bad_cases:
                break
            rest = self.merger.without(latest.candidate, latest.verdict.bad_cases)
            if rest is None:
                break
            dropped += [
                f"{DROPPED}{name}: {latest.verdict.case_reasons.get(name, latest.verdict.reason)}"
                for name in sorted(latest.verdict.bad_cases)
            ]
            are_proven = set(latest.verdict.case_reasons.values()) == {IDLE}
            latest = self._judge(rest, known, are_proven=are_proven)
        if latest.verdict and latest.verdict.accepted:
            warnings = (*latest.verdict.warnings, *dropped)
            return replace(latest, verdict=replace(latest.verdict, warnings=warnings))
        if whole.verdict:
            self.frozen.add(test, whole.verdict)
        return whole

    def _judge(self, test: GeneratedTest, known: Coverage, *, are_proven: bool = False) -> Attempt:
        """`are_proven` says that each of its cases has just caught a bug."""
        try:
            candidate = self.candidate(test)
        except Rejection as rejection:
            return Attempt(
                target=test.target,
                verdict=rejection.overruling(Verdict(status=rejection.status)),
                text=test.text,
            )
        if are_proven:
            candidate = replace(candidate, proven=frozenset(c.name for c in candidate.cases))
            self.merger.tests[candidate] = test
        verdict = redacted(self.gate.judge(candidate, known), self.gate.repo)
        return Attempt(target=test.target, verdict=verdict, candidate=candidate, text=test.text)
