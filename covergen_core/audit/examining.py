"""Plants bugs for the cases of one spec, until each has caught one or has had every chance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from covergen_core.api import CovergenError, Mutant
from covergen_core.audit.evidence import Evidence
from covergen_core.audit.looks import Reader
from covergen_core.coverage.model import Coverage
from covergen_core.gate.model import Gain, Trial
from covergen_core.gate.roll_call import RollCall, bench_of, is_clean, run_afresh, selection_of
from covergen_core.gate.sites import Function, functions_run
from covergen_core.gate.trials import Bench
from covergen_core.mutation.choosing import TOP_LEVEL, shows_output, sites_of, spread
from covergen_core.repo.harness import Harness

_SAMPLE_PER_MUTANT_WANTED = 8
_LOOK_AHEAD = 200
_SLOWEST_RIDER = 0.5


class Examination:
    """With `deep`, a case that catches nothing meets every mutant on its lines, not a sample."""

    def __init__(self, harness: Harness, spec: str, roll: RollCall, *, deep: bool) -> None:
        self._harness, self._roll, self._deep = harness, roll, deep
        self._sample = _SAMPLE_PER_MUTANT_WANTED * harness.repo.settings.mutation.max_mutants
        reader = Reader(harness.repo, spec)
        self._waiting = [Evidence(member=m, look=reader.look_at(*m.cases)) for m in roll.passing]
        self._shown: set[Mutant] = set()

    def run(self) -> list[Evidence]:
        found = []
        while self._waiting:
            evidence, functions = self._alone(self._waiting.pop(0))
            found.append(evidence)
            if proof := evidence.proof:
                found += self._others_catching(proof, functions)
        return sorted(found, key=lambda evidence: evidence.member.cases[0].start)

    def _alone(self, evidence: Evidence) -> tuple[Evidence, list[Function]]:
        harness, selection = self._harness, selection_of([evidence.member])
        control = run_afresh(harness, selection, harness.repo.project.sources)
        if not is_clean(control):
            return replace(evidence, doubt="it passes only with the rest of its spec"), []
        ran = control.coverage or {}
        functions = functions_run(harness, ran, Gain(), evidence.look.words, (None, None))
        called = [function for function in functions if function.symbol != TOP_LEVEL]
        evidence = replace(
            evidence,
            ran=ran,
            called=frozenset(m for f in called for m in f.on_run_lines),
            direct=frozenset(m for f in called if f.called_directly for m in f.on_run_lines),
        )
        bench = bench_of(harness, selection, control)
        evidence = self._hunt(bench, evidence, _likeliest_first(called)[: self._sample])
        if evidence.proof:
            return replace(evidence, ran={}), functions
        return self._last_chances(bench, evidence, called), functions

    def _last_chances(self, bench: Bench, evidence: Evidence, called: list[Function]) -> Evidence:
        """Before it is called weak: the rest of its mutants, and proof that they were loaded."""
        if evidence.verdict()[0] == "keeps":
            return evidence
        every = dict.fromkeys([*_likeliest_first(called), *self._mutants_on(evidence.ran)])
        tried = {trial.mutant for trial in evidence.trials}
        left = [mutant for mutant in every if mutant not in tried]
        if self._deep or len(left) <= self._sample:
            evidence = self._hunt(bench, evidence, left)
            evidence = replace(evidence, exhaustive=len(evidence.trials) == len(every))
        if not evidence.proof and (miss := evidence.miss):
            try:
                bench.prove_loaded(miss.mutant.source)
            except CovergenError as error:
                return replace(evidence, doubt=" ".join(str(error).split("\n")))
        return evidence

    def _hunt(self, bench: Bench, evidence: Evidence, mutants: Sequence[Mutant]) -> Evidence:
        # The next cases' mutants come along, so that a compiled spec is built seldom.
        likely = self._outputs_of({mutant.source for mutant in mutants[:1]})
        for index, mutant in enumerate(mutants):
            if evidence.proof:
                break
            upcoming = [*dict.fromkeys([*mutants[index : index + _LOOK_AHEAD], *likely])]
            trial = bench.trial(mutant, upcoming[:_LOOK_AHEAD])
            evidence = replace(evidence, trials=(*evidence.trials, trial))
        return evidence

    def _others_catching(self, proof: Trial, functions: Sequence[Function]) -> list[Evidence]:
        """A bug that one case caught is shown to its neighbours in one run, which settles most."""
        riders = [
            each
            for each in self._waiting
            if not each.look.is_vague and each.member.seconds < _SLOWEST_RIDER
        ]
        home = next((f for f in functions if proof.mutant in f.on_run_lines), None)
        if home and home.called_directly:
            riders = [each for each in riders if each.look.words & set(home.symbol.split("."))]
        if not riders or proof.mutant in self._shown:
            return []
        self._shown.add(proof.mutant)
        selection = selection_of([each.member for each in riders])
        trial = bench_of(self._harness, selection, self._roll.run).trial(proof.mutant)
        caught = [each for each in riders if each.member.name in trial.killers]
        if caught and not is_clean(run_afresh(self._harness, selection)):
            return []  # They fail in this company without the bug too.
        self._waiting = [each for each in self._waiting if each not in caught]
        return [replace(each, trials=(trial,)) for each in caught]

    def _mutants_on(self, ran: Coverage) -> list[Mutant]:
        language = self._harness.repo.language
        return [
            site.mutant
            for source, file in ran.items()
            if (covered := file.covered)
            for site in sites_of(language, self._harness.document(source))
            if site.is_on(covered, file.lines)
        ]

    def _outputs_of(self, sources: set[str]) -> list[Mutant]:
        language = self._harness.repo.language
        return [
            site.mutant
            for source in sources
            for site in sites_of(language, self._harness.document(source))
            if site.symbol != TOP_LEVEL and shows_output(site.mutant)
        ]


def _likeliest_first(functions: Sequence[Function]) -> list[Mutant]:
    """The functions that a case names take turns; then the others do."""
    turns = (
        zip_longest(*(spread(f.on_run_lines) for f in functions if f.called_directly == direct))
        for direct in (True, False)
    )
    return [mutant for turn in chain(*turns) for mutant in turn if mutant]
