"""Tries the mutants that a weak case has not been run against: mostly those that run on import."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from covergen_core.api import Mutant, Selection
from covergen_core.audit.case_evidence import CaseEvidence
from covergen_core.coverage.model import Coverage
from covergen_core.gate.existing.case_inventory import (
    is_clean,
    run_afresh,
    runner_for,
    selection_of,
)
from covergen_core.gate.model import Trial
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.mutation.selection import sites_of
from covergen_core.repo.harness import Harness

LOOK_AHEAD = 200


def mutants_on(harness: Harness, ran: Coverage) -> list[Mutant]:
    return [
        site.mutant
        for source, file in ran.items()
        if (covered := file.covered)
        for site in sites_of(harness.repo.language, harness.document(source))
        if site.is_on(covered, file.lines)
    ]


def untried(harness: Harness, evidence: CaseEvidence) -> list[Mutant]:
    tried = {trial.mutant for trial in evidence.trials}
    return [mutant for mutant in mutants_on(harness, evidence.ran) if mutant not in tried]


class ExhaustiveSearch:
    """The cases of one spec share most of those mutants, so they meet each in one run."""

    def __init__(self, harness: Harness, weak: Sequence[CaseEvidence]) -> None:
        self._harness = harness
        self._left = {each: dict.fromkeys(untried(harness, each)) for each in weak}
        self._trials: dict[CaseEvidence, list[Trial]] = {each: [] for each in weak}
        self._runners: dict[Selection, MutantRunner | None] = {}

    def run(self) -> dict[CaseEvidence, CaseEvidence]:
        mutants = [*dict.fromkeys(mutant for own in self._left.values() for mutant in own)]
        for index, mutant in enumerate(mutants):
            if group := [each for each in self._left if self._is_due(each, mutant)]:
                self._try(group, mutants[index : index + LOOK_AHEAD])
        return {
            each: replace(
                each,
                trials=(*each.trials, *trials),
                exhaustive=len(trials) == len(self._left[each]),
            )
            for each, trials in self._trials.items()
        }

    def _is_due(self, evidence: CaseEvidence, mutant: Mutant) -> bool:
        has_caught = any(trial.outcome == "killed" for trial in self._trials[evidence][-1:])
        return mutant in self._left[evidence] and not has_caught

    def _try(self, group: Sequence[CaseEvidence], mutants: Sequence[Mutant]) -> None:
        """A failure may be any one's, so then each runs alone."""
        runner = self._runner(selection_of([each.entry for each in group]))
        trial = runner.trial(mutants[0], mutants) if runner else None
        if trial and (len(group) == 1 or not trial.noticed):
            for each in group:
                self._trials[each].append(trial)
        elif len(group) > 1:
            for each in group:
                self._try([each], mutants)

    def _runner(self, selection: Selection) -> MutantRunner | None:
        if selection not in self._runners:
            control = run_afresh(self._harness, selection)
            runner = runner_for(self._harness, selection, control)
            self._runners[selection] = runner if is_clean(control) else None
        return self._runners[selection]
