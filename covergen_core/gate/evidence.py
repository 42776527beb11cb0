"""What a check is given: the candidate, the means to run it, and what earlier checks found."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from covergen_core.api import Assertion, Document, Language
from covergen_core.config.schema import RepoConfig
from covergen_core.coverage.model import Coverage
from covergen_core.gate.controls import Controls
from covergen_core.gate.effects.model import KINDS
from covergen_core.gate.gain import with_room
from covergen_core.gate.model import Candidate, Gain, Rejection, Trial, Verdict
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.policy import Policy
from covergen_core.gate.running import expected_limit, time_limit
from covergen_core.repo.harness import Harness, Plan, Run


@dataclass(frozen=True)
class Evidence:
    candidate: Candidate
    harness: Harness
    """Runs cases in a workspace that holds the candidate."""
    controls: Controls
    """What happens without the candidate."""
    known: Coverage
    """What the suite covers, with the candidates accepted so far."""

    runs: tuple[Run, ...] = ()
    """Its runs in steps 1 and 2, so none before `builds`. The first one measured coverage."""
    gain: Gain = Gain()  # noqa: RUF009 (it is immutable)
    mutant_runner: MutantRunner | None = None
    """What ran the planted bugs, once there are any."""
    trials: tuple[Trial, ...] = ()
    warnings: tuple[str, ...] = ()
    effects: frozenset[str] = frozenset()

    @property
    def settings(self) -> RepoConfig:
        return self.harness.repo.settings

    @property
    def spec(self) -> Document:
        return self.harness.document(self.candidate.spec)

    @property
    def assertions(self) -> list[Assertion]:
        """The candidate's own, without those that its spec had before."""
        written = _assertions(self.harness.repo.language, self.spec)
        return [each for each in written if self.candidate.owns(each.line)]

    @property
    def ran(self) -> Coverage:
        return (self.runs[0].coverage or {}) if self.runs else {}

    @property
    def plan(self) -> Plan:
        """One plain run of the candidate."""
        candidate, baseline = self.candidate, self.controls.baseline
        expected = expected_limit(self.settings, baseline, len(candidate.cases))
        return Plan(
            selection=(candidate.selection,),
            timeout=time_limit(self.settings, baseline, candidate.policy),
            expected_timeout=expected and expected + 3 * sum(r.seconds for r in self.runs[:1]),
        )

    @property
    def measured_sources(self) -> tuple[str, ...]:
        if self.candidate.policy.measures_all_sources:
            return self.harness.repo.project.sources
        room = with_room(self.controls.baseline.coverage, self.settings.gate.gain)
        return tuple(sorted({*room, *filter(None, [self.candidate.source])}))

    def with_warnings(self, *warnings: str) -> Evidence:
        return replace(self, warnings=(*self.warnings, *warnings)) if warnings else self

    def verdict(self, rejection: Rejection | None) -> Verdict:
        accepted = Verdict(
            status="accepted",
            ran=self.ran,
            gain=self.gain,
            trials=self.trials,
            assertions=tuple(dict.fromkeys(each.name for each in self.assertions)),
            warnings=self.warnings,
            effects=tuple(kind for kind in KINDS if kind in self.effects),
        )
        return rejection.overruling(accepted) if rejection else accepted


GateCheck = Callable[[Evidence, Policy], Evidence]


@lru_cache(maxsize=16)
def _assertions(language: Language, spec: Document) -> list[Assertion]:
    return language.assertions(spec)
