"""A crash is no kill. Yet a case is worth keeping if no other case fails on some bug."""

from __future__ import annotations

from collections.abc import Iterable

from covergen_core.api import Mutant
from covergen_core.audit.case_evidence import CaseEvidence
from covergen_core.gate.existing.case_inventory import (
    InventoryEntry,
    is_clean,
    run_afresh,
    runner_for,
    selection_of,
)
from covergen_core.gate.model import Trial
from covergen_core.repo.harness import Harness, Run
from covergen_core.repo.related import specs_of

_MOST_WITNESSES = 5


class CrashDetection:
    """`sound` holds the cases that stay whatever happens."""

    def __init__(self, harness: Harness, sound: Iterable[InventoryEntry]) -> None:
        self._harness = harness
        self._sound: dict[str, list[InventoryEntry]] = {}
        for entry in sound:
            self._sound.setdefault(entry.spec, []).append(entry)
        self._controls: dict[str, Run] = {}
        self._noticed: dict[Mutant, bool] = {}

    def raised_only_by(self, evidence: CaseEvidence) -> Trial | None:
        """A bug that crashes or hangs the case, and that no sound case nearby fails with."""
        for trial in evidence.ended("crashed", "timeout"):
            mutant = trial.mutant
            if mutant not in self._noticed:
                related = specs_of(self._harness.repo, [mutant.source])
                specs = [
                    s for s in dict.fromkeys([evidence.entry.spec, *related]) if s in self._sound
                ]
                self._noticed[mutant] = any(self._fails(s, mutant) for s in specs[:_MOST_WITNESSES])
            if not self._noticed[mutant]:
                return trial
        return None

    def _fails(self, spec: str, mutant: Mutant) -> bool:
        selection = selection_of(self._sound[spec])
        if spec not in self._controls:
            self._controls[spec] = run_afresh(self._harness, selection)
        if not is_clean(control := self._controls[spec]):
            return False
        trial = runner_for(self._harness, selection, control).trial(mutant)
        return trial.noticed
