"""Plants bugs for the cases of one spec, until each has caught one or has had every chance."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest

from covergen_core.api import Case, CovergenError, Mutant, Selection
from covergen_core.audit.case_evidence import CaseEvidence
from covergen_core.audit.exhaustive import LOOK_AHEAD, ExhaustiveSearch, mutants_on, untried
from covergen_core.audit.static_smells import SmellReader
from covergen_core.coverage.model import Coverage
from covergen_core.gate.existing.case_inventory import (
    CaseInventory,
    is_clean,
    run_afresh,
    runner_for,
    selection_of,
)
from covergen_core.gate.model import Gain, Trial
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.mutation.sites import Function, functions_run
from covergen_core.mutation.selection import TOP_LEVEL, shows_output, sites_of, spread
from covergen_core.repo.harness import Harness

log = logging.getLogger(__name__)

_SAMPLE_PER_MUTANT_WANTED = 8
_SAMPLES_FOR_A_SOUND_LOOK = 4
_SLOWEST_RIDER = 0.5
_NO_CASE = Case(titles=("covergen_selects_no_case",), lines=range(0), start=0, end=0)


class SpecAudit:
    """With `deep`, a case that catches nothing meets every mutant on its lines, not a sample."""

    def __init__(
        self, harness: Harness, spec: str, inventory: CaseInventory, *, deep: bool
    ) -> None:
        self._harness, self._spec, self._inventory, self._deep = harness, spec, inventory, deep
        self._sample = _SAMPLE_PER_MUTANT_WANTED * harness.repo.settings.mutation.max_mutants
        reader = SmellReader(harness.repo, spec)
        self._waiting = [
            CaseEvidence(entry=m, smells=reader.smells_of(*m.cases)) for m in inventory.passing
        ]
        self._shown: set[Mutant] = set()

    def run(self, found: list[CaseEvidence]) -> list[CaseEvidence]:
        """`found` gains each case as it is examined, so that a signal loses none."""
        while self._waiting:
            log.info(
                "%s > %s (case %d of %d)",
                *(self._spec, self._waiting[0].entry.name),
                *(len(found) + 1, len(self._inventory.passing)),
                extra={"minor": True},
            )
            evidence, functions = self._alone(self._waiting.pop(0))
            found.append(evidence)
            if proof := evidence.proof:
                found += self._others_catching(proof, functions)
        exhausted = ExhaustiveSearch(self._harness, [*filter(self._may_be_removable, found)]).run()
        found.sort(key=lambda evidence: evidence.entry.cases[0].start)
        return [exhausted.get(evidence, evidence) for evidence in found]

    def _may_be_removable(self, evidence: CaseEvidence) -> bool:
        """And whether finding out is asked for, or costs little."""
        return (
            evidence.is_weak
            and not evidence.ended("killed")
            and (self._deep or len(untried(self._harness, evidence)) <= self._sample)
        )

    def _alone(self, evidence: CaseEvidence) -> tuple[CaseEvidence, list[Function]]:
        harness, selection = self._harness, selection_of([evidence.entry])
        control = run_afresh(harness, selection, harness.repo.project.sources)
        if not is_clean(control):
            return replace(evidence, doubt="it passes only with the rest of its spec"), []
        ran = control.coverage or {}
        functions = functions_run(harness, ran, Gain(), evidence.smells.words, (None, None))
        called = [function for function in functions if function.symbol != TOP_LEVEL]
        direct = [function for function in called if function.called_directly]
        evidence = replace(
            evidence,
            ran=ran,
            called=_mutants_in(called),
            direct=_mutants_in(direct),
            names=frozenset(function.symbol.rpartition(".")[2] for function in direct),
        )
        runner = runner_for(harness, selection, control)
        evidence = self._search(runner, evidence, _in_turns(direct)[: self._sample])
        if not evidence.proof:
            deeper = [f for f in called if not f.called_directly and not self._only_on_import(f)]
            evidence = replace(evidence, called=_mutants_in([*direct, *deeper]))
            evidence = self._search(runner, evidence, _in_turns(deeper)[: self._sample])
            evidence = self._last_chances(runner, evidence, _in_turns([*direct, *deeper]))
        if evidence.is_weak and any(runner.runs_only_on_disk(f.on_run_lines) for f in direct[:1]):
            evidence = replace(evidence, doubt="it does not run the bugs that were planted for it")
        return evidence if evidence.is_weak else replace(evidence, ran={}), functions

    def _last_chances(
        self, runner: MutantRunner, evidence: CaseEvidence, called: list[Mutant]
    ) -> CaseEvidence:
        """Before it is called weak: the rest of its mutants, and proof that they were loaded."""
        if evidence.is_weak and not evidence.smells.fault:
            # A round trip or a comparison of two ways is a good test that few bugs upset.
            if not self._deep and len(called) > _SAMPLES_FOR_A_SOUND_LOOK * self._sample:
                return replace(evidence, doubt="it caught none of a sample; --deep tries all")
            evidence = self._search(runner, evidence, called)
        elif evidence.is_weak and self._deep:
            evidence = self._search(runner, evidence, called)
        if evidence.is_weak and (miss := evidence.miss):
            try:
                runner.prove_loaded(miss.mutant.source)
            except CovergenError as error:
                return replace(evidence, doubt=error.problem, error=error)
        return evidence

    def _only_on_import(self, function: Function) -> bool:
        """A decorator, say: every case of the spec seems to run it, and none is about it."""
        file = self._loading.get(function.source)
        return file is not None and set(function.on_run_lines) <= set(
            mutants_on(self._harness, {function.source: file})
        )

    @cached_property
    def _loading(self) -> Coverage:
        """What runs when the spec is loaded and none of its cases is."""
        sources = self._harness.repo.project.sources
        run = run_afresh(self._harness, Selection(self._spec, (_NO_CASE,)), sources)
        ran_none = all(case.outcome == "skipped" for case in run.result.cases)
        return run.coverage or {} if ran_none else {}

    def _search(
        self, runner: MutantRunner, evidence: CaseEvidence, mutants: Sequence[Mutant]
    ) -> CaseEvidence:
        tried = {trial.mutant for trial in evidence.trials}
        mutants = [mutant for mutant in mutants if mutant not in tried]
        # The next cases' mutants come along, so that a compiled spec is built seldom.
        likely = self._outputs_of({mutant.source for mutant in mutants[:1]})
        for index, mutant in enumerate(mutants):
            if evidence.proof:
                break
            upcoming = [*dict.fromkeys([*mutants[index : index + LOOK_AHEAD], *likely])]
            trial = runner.trial(mutant, upcoming[:LOOK_AHEAD])
            evidence = replace(evidence, trials=(*evidence.trials, trial))
        return evidence

    def _others_catching(self, proof: Trial, functions: Sequence[Function]) -> list[CaseEvidence]:
        """Run the other cases together against a bug that one caught, which settles most."""
        riders = [each for each in self._waiting if each.entry.seconds < _SLOWEST_RIDER]
        home = next((f for f in functions if proof.mutant in f.on_run_lines), None)
        is_named = bool(home and home.called_directly)
        if home and is_named:
            riders = [each for each in riders if each.smells.words & set(home.symbol.split("."))]
        if not (is_named and shows_output(proof.mutant)):
            riders = [each for each in riders if not each.smells.is_vague()]
        if not riders or proof.mutant in self._shown:
            return []
        self._shown.add(proof.mutant)
        selection = selection_of([each.entry for each in riders])
        trial = runner_for(self._harness, selection, self._inventory.run).trial(proof.mutant)
        caught = [each for each in riders if each.entry.name in trial.killers]
        if caught and not is_clean(run_afresh(self._harness, selection)):
            return []  # Run together, they fail without the bug too.
        self._waiting = [each for each in self._waiting if each not in caught]
        return [replace(each, trials=(trial,)) for each in caught]

    def _outputs_of(self, sources: set[str]) -> list[Mutant]:
        language = self._harness.repo.language
        return [
            site.mutant
            for source in sources
            for site in sites_of(language, self._harness.document(source))
            if site.symbol != TOP_LEVEL and shows_output(site.mutant)
        ]


def _mutants_in(functions: Sequence[Function]) -> frozenset[Mutant]:
    return frozenset(mutant for function in functions for mutant in function.on_run_lines)


def _in_turns(functions: Sequence[Function]) -> list[Mutant]:
    turns = zip_longest(*(spread(function.on_run_lines) for function in functions))
    return [mutant for turn in turns for mutant in turn if mutant]
