"""What `check` found."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from covergen_core.config.schema import FindingKind
from covergen_core.coverage.model import Coverage
from covergen_core.gate.model import Trial
from covergen_core.report.model import CandidateResult, Score

TITLES: dict[FindingKind, str] = {
    "bad_test": "A test fails or cannot be trusted",
    "weakened": "The tests were weakened",
    "behaviour": "A call gives another result, and no test pins it",
    "unproven": "No test fails on the old code",
    "weak_test": "A test catches no bug",
    "unchecked": "No test notices this bug",
    "uncovered": "No test runs this line",
}
"""The gravest kind is first."""


@dataclass(frozen=True)
class CheckFinding:
    kind: FindingKind
    path: str
    line: int
    message: str
    blocking: bool = False
    diff: str = ""
    """The planted bug, as removed and added lines."""
    mutant_id: str | None = None


@dataclass
class RepoCheck:
    """It is filled as the work goes, so that a stop loses nothing."""

    name: str
    root: Path
    findings: list[CheckFinding] = field(default_factory=list)
    cases: list[CandidateResult] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    """Of the bugs planted on changed lines."""
    coverage: Coverage = field(default_factory=dict)
    """Of the changed lines."""
    not_judged: list[str] = field(default_factory=list)
    error: str | None = None
    language: str = ""
    sandbox: str | None = None

    @property
    def score(self) -> Score:
        return Score(
            sum(trial.outcome == "killed" for trial in self.trials),
            sum(trial.tried for trial in self.trials),
        )


@dataclass(frozen=True)
class CheckReport:
    ref: str
    base: str
    repos: tuple[RepoCheck, ...]
    aborted_by: str | None = None

    @property
    def blocking(self) -> list[CheckFinding]:
        return [each for repo in self.repos for each in repo.findings if each.blocking]
