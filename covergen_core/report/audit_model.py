"""What an audit found out about a project's existing cases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, get_args

from covergen_core.gate.model import Trial

AuditVerdict = Literal["keeps", "weak_static", "weak_dynamic", "redundant"]
VERDICTS: tuple[AuditVerdict, ...] = get_args(AuditVerdict)


@dataclass(frozen=True, kw_only=True)
class CaseAudit:
    spec: str
    case: str
    line: int
    verdict: AuditVerdict
    reason: str
    seconds: float
    """What the case costs in a run of its spec, as the runner reported it."""
    assertions: tuple[str, ...] = ()
    trials: tuple[Trial, ...] = ()
    judged: bool = True
    """False where it keeps only because no run could speak for or against it."""
    exhaustive: bool = False
    """Whether every mutant on the lines that it runs was tried."""
    removable: bool = False
    """Whether the suite was seen to pass, and to cover the same lines, without it."""
    stays_because: str | None = None
    """Why a flagged case is not removable."""

    @property
    def flagged(self) -> bool:
        return self.verdict != "keeps"

    @property
    def killed(self) -> int:
        return sum(trial.outcome == "killed" for trial in self.trials)

    @property
    def tried(self) -> int:
        return sum(trial.tried for trial in self.trials)


@dataclass(frozen=True)
class LeftOut:
    """A case that got no verdict. `case` is empty for a whole spec."""

    spec: str
    case: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class RepoAudit:
    name: str
    runner: str
    root: Path
    status: Literal["ran", "failed"] = "ran"
    reason: str | None = None
    cases: tuple[CaseAudit, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    files: Mapping[str, bytes | None] = field(default_factory=dict)
    """The specs less their removable cases. None is a spec with nothing left in it."""
    seconds: float = 0.0
    pr_url: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def counts(self) -> dict[AuditVerdict, int]:
        counts = Counter(case.verdict for case in self.cases)
        return {verdict: counts[verdict] for verdict in VERDICTS}

    @property
    def flagged(self) -> list[CaseAudit]:
        return [case for case in self.cases if case.flagged]

    @property
    def removable(self) -> list[CaseAudit]:
        return [case for case in self.cases if case.removable]

    @property
    def saved_seconds(self) -> float:
        return sum(case.seconds for case in self.removable)


@dataclass(frozen=True, kw_only=True)
class AuditReport:
    started: datetime
    repos: tuple[RepoAudit, ...]
    ended: datetime = field(default_factory=lambda: datetime.now(UTC))
    deep: bool = False
    aborted_by: str | None = None
