"""Reads a case's trials as a verdict. In doubt, the verdict is `keep`."""

from __future__ import annotations

from dataclasses import dataclass, field

from covergen_core.api import CovergenError, Mutant
from covergen_core.audit.static_smells import Smells
from covergen_core.coverage.model import Coverage
from covergen_core.gate.existing.case_inventory import InventoryEntry
from covergen_core.gate.model import MutantOutcome, Trial
from covergen_core.mutation.selection import describe, shows_output
from covergen_core.report.audit_model import AuditVerdict
from covergen_core.report.wording import counted

NOT_JUDGED = "not judged: "


@dataclass(frozen=True, kw_only=True, eq=False)
class CaseEvidence:
    entry: InventoryEntry
    smells: Smells
    trials: tuple[Trial, ...] = ()
    ran: Coverage = field(default_factory=dict)
    called: frozenset[Mutant] = frozenset()
    """The mutants on its lines inside functions, as against those that run on import."""
    direct: frozenset[Mutant] = frozenset()
    """Of those, the ones in functions that it names."""
    names: frozenset[str] = frozenset()
    """The names of those functions."""
    exhaustive: bool = False
    alarm: Trial | None = None
    """A bug that ends it in an error, and that no sound case was seen to notice."""
    doubt: str | None = None
    """Why it could not be tried."""
    error: CovergenError | None = None

    def ended(self, *outcomes: MutantOutcome) -> list[Trial]:
        return [trial for trial in self.trials if trial.outcome in outcomes]

    @property
    def proof(self) -> Trial | None:
        """A kill that settles it. A vague check must notice a changed result, as at the gate."""
        kills = self.ended("killed")
        if self.smells.is_vague(self.names):
            results = self._results(self.direct)
            if not results and not self._has_result_beyond_reach():
                results = self._results(self.called)
            kills = [trial for trial in kills if not results or trial.mutant in results]
        return next(iter(kills), None)

    @property
    def miss(self) -> Trial | None:
        """A survivor that a case with these assertions should have caught."""
        if not self.smells.fault and self._has_result_beyond_reach():
            return None
        where = self.called if self.smells.fault else self.direct
        missed = [t for t in self.ended("survived") if t.mutant in where]
        # Where there is no result to check, "it does not raise" is all that a test can say.
        if self.ended("crashed", "timeout") or not self.smells.cannot_fail:
            missed = [trial for trial in missed if shows_output(trial.mutant)]
        return min(missed, key=lambda t: not shows_output(t.mutant), default=None)

    @property
    def is_idle(self) -> bool:
        """Whether it neither runs a function of the sources nor can fail a check."""
        return self.smells.cannot_fail and not self.called and not self.smells.may_check_elsewhere

    @property
    def is_weak(self) -> bool:
        return self.verdict()[0] != "keeps"

    def verdict(self) -> tuple[AuditVerdict, str]:
        if proof := self.proof:
            return "keeps", f"it fails with {bug_of(proof)}"
        if self.doubt:
            return "keeps", f"{NOT_JUDGED}{self.doubt}"
        if self.alarm and not self.smells.fault and not self.ended("killed"):
            return "keeps", f"it alone ends in an error with {bug_of(self.alarm)}"
        if miss := self.miss:
            kills, tried = len(self.ended("killed")), len(self.ended("killed", "survived"))
            said = f"it catches {kills} of {counted(tried, 'planted bug')}"
            said += f"{', but no changed result' if kills else ''}: it passes with {bug_of(miss)}"
            if self.smells.fault and not self.smells.may_check_elsewhere:
                return "weak_static", f"{self.smells.fault}; {said}"
            return "weak_dynamic", said
        if crash := next((t for t in self.ended("crashed") if t.mutant in self.called), None):
            return "keeps", f"it ends in an error with {bug_of(crash)}"
        if self.is_idle and self.smells.fault:
            return "weak_static", self.smells.fault
        return "keeps", f"{NOT_JUDGED}no planted bug could change what it checks"

    def _has_result_beyond_reach(self) -> bool:
        """Whether it may be checking a value that no mutant can change, such as a function."""
        outputs = [t for t in self.trials if t.mutant in self.direct and t.mutant.role == "output"]
        changed = {(t.mutant.source, t.line) for t in outputs if t.outcome != "unviable"}
        return any(t.mutant.tripwire and (t.mutant.source, t.line) not in changed for t in outputs)

    def _results(self, among: frozenset[Mutant]) -> set[Mutant]:
        """The output mutants there that are not known to be of no use."""
        void = {trial.mutant for trial in self.trials if not trial.tried}
        return {mutant for mutant in among if shows_output(mutant)} - void


def bug_of(trial: Trial) -> str:
    return f"{describe(trial.mutant)} at {trial.mutant.source}:{trial.line}"
