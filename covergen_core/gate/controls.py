"""Runs without the candidate. A test is blamed only for what does not happen without it."""

from __future__ import annotations

from collections.abc import Sequence

from covergen_core.api import Selection
from covergen_core.config.schema import Gain as GainSetting
from covergen_core.coverage.model import Coverage, raised
from covergen_core.gate.gain import gain_over
from covergen_core.gate.model import Candidate, Gain
from covergen_core.gate.validation import Validation
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.harness import Harness, Plan, Run


class Controls:
    """Shared by all candidates, so that each control runs once. `base` is the baseline's tree."""

    def __init__(self, baseline: Baseline, base: Files) -> None:
        self.baseline = baseline
        self.validation = Validation(base)
        self._base = base
        self._specs_alone: dict[str, Run | None] = {}

    def spec_alone(
        self, harness: Harness, candidate: Candidate, measure: Sequence[str]
    ) -> Run | None:
        """A run of the cases that the candidate's spec had before, if it had any."""
        spec = candidate.spec
        if not (candidate.whole_file or spec in self._specs_alone):
            timeout = harness.repo.settings.gate.baseline_timeout_ms / 1000
            plan = Plan(selection=(Selection(spec),), measure=tuple(measure), timeout=timeout)
            with harness.staging(self._base):
                self._specs_alone[spec] = harness.run(plan) if harness.written_cases(spec) else None
        return self._specs_alone.get(spec)

    def gain(self, spec: str, ran: Coverage, known: Coverage, setting: GainSetting) -> Gain:
        """A spec alone may run lines that the whole suite does not. Those are no gain."""
        alone = self._specs_alone.get(spec)
        return gain_over(raised(known, alone.coverage or {}) if alone else known, ran, setting)
