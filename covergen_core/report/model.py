"""What a command found. Every figure here came from a run."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from covergen_core.api import Usage
from covergen_core.coverage.model import Coverage
from covergen_core.gate.model import STATUSES, OnOldCode, Verdict


@dataclass(frozen=True, kw_only=True)
class CandidateResult:
    spec: str
    verdict: Verdict
    source: str | None = None
    symbol: str | None = None
    case: str | None = None
    rounds: int = 0
    generator: str | None = None
    text: str = ""
    """The test itself."""
    possible_bugs: tuple[str, ...] = ()
    on_old_code: OnOldCode | None = None
    cases: tuple[str, ...] = ()
    """The names of a generated test's cases."""
    missed: tuple[str, ...] = ()
    """The planted bugs that it let through, each a place and a diff."""


@dataclass(frozen=True)
class Spending:
    usage: Usage = field(default_factory=Usage)
    usd: float | None = None
    """None unless every billed token has a price."""
    unpriced: tuple[str, ...] = ()


@dataclass(frozen=True)
class Score:
    killed: int
    tried: int

    @property
    def ratio(self) -> float | None:
        return round(self.killed / self.tried, 3) if self.tried else None


@dataclass(frozen=True)
class SampledScore(Score):
    population: int

    @property
    def margin(self) -> float:
        """Half of the 95% interval, by Agresti and Coull. It is 0 where every bug was tried."""
        size = self.tried + 4
        share = (self.killed + 2) / size
        unseen = max(0, self.population - self.tried) / max(1, self.population - 1)
        return round(1.96 * math.sqrt(share * (1 - share) / size * unseen), 3)

    def __str__(self) -> str:
        margin = f" ± {100 * self.margin:.0f}" if self.margin else ""
        return f"{self.killed / self.tried:.0%}{margin}"


@dataclass(frozen=True, kw_only=True)
class RepoResult:
    name: str
    runner: str
    root: Path
    status: Literal["ran", "skipped", "failed"] = "ran"
    reason: str | None = None
    candidates: tuple[CandidateResult, ...] = ()
    targets_attempted: int = 0
    files_targeted: int = 0
    before: Coverage = field(default_factory=dict)
    after: Coverage = field(default_factory=dict)
    already_failing: tuple[str, ...] = ()
    fast: bool = False
    """Whether related specs stood for the suite."""
    hardening: tuple[Score, Score] | None = None
    """The suite's mutation score before and after."""
    file_score: tuple[SampledScore, SampledScore] | None = None
    """The same over the whole of the targeted files, uncovered lines included."""
    spending: Spending = field(default_factory=Spending)
    seconds: float = 0.0
    base_sha: str | None = None
    sandbox: str | None = None
    """None where nothing ran, and in a journal from before it was noted."""
    journal: str | None = None
    pr_urls: tuple[str, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    """The specs with the accepted tests in them."""
    notes: tuple[str, ...] = ()

    @property
    def accepted(self) -> list[CandidateResult]:
        return [each for each in self.candidates if each.verdict.accepted]

    @property
    def rejected(self) -> dict[str, int]:
        counts = Counter(each.verdict.status for each in self.candidates)
        return {
            status: counts[status] for status in STATUSES if counts[status] and status != "accepted"
        }

    @property
    def score(self) -> Score:
        verdicts = [each.verdict for each in self.accepted]
        return Score(sum(v.killed for v in verdicts), sum(v.tried for v in verdicts))


@dataclass(frozen=True, kw_only=True)
class Report:
    started: datetime
    repos: tuple[RepoResult, ...]
    ended: datetime = field(default_factory=lambda: datetime.now(UTC))
    dry_run: bool = False
    spending: Spending = field(default_factory=Spending)
    ceiling_hit: str | None = None
    aborted_by: str | None = None
    shard: Mapping[str, object] | None = None
    """What `merge` needs of one share of a sweep, as JSON."""

    @property
    def accepted(self) -> int:
        return sum(len(repo.accepted) for repo in self.repos)

    @property
    def score(self) -> Score:
        scores = [repo.score for repo in self.repos]
        return Score(sum(s.killed for s in scores), sum(s.tried for s in scores))
