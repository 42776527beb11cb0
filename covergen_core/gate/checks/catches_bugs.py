"""Step 4: the candidate catches a bug planted on the lines that it newly covers."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Gain, Rejection
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.mutation.search import MutantSearch
from covergen_core.gate.mutation.sites import functions_run_by
from covergen_core.gate.policy import Policy
from covergen_core.gate.shapes import shape_fault


def check(evidence: Evidence, policy: Policy) -> Evidence:
    settings, last_run = evidence.settings, evidence.runs[-1]
    shape = shape_fault(evidence.assertions, policy, settings.disable_rules)
    is_proven = evidence.candidate.caught_a_real_bug
    if not policy.plants_bugs:
        return evidence
    if is_proven and not (policy.samples_bugs and settings.mutation.enabled):
        return evidence
    if not (settings.mutation.enabled or policy.needs_missed_bug):
        if shape:
            raise shape
        return evidence
    selections = (evidence.candidate.selection,)
    runner = MutantRunner(evidence.harness, selections, last_run.seconds, last_run.warm)
    search, fault = _search(evidence, policy, runner)
    if search.needs_bugs_on_disk():
        runner = runner.on_disk()
        search, fault = _search(evidence, policy, runner)
    trials = search.trials
    if is_proven:
        fault = None
    elif settings.allow_no_mutants and all(trial.outcome == "unviable" for trial in trials):
        fault = shape
    elif fault:
        if survivor := next((trial for trial in trials if trial.outcome == "survived"), None):
            runner.prove_loaded(survivor.mutant.source)
        if shape:
            fault = Rejection(shape.status, f"{shape.reason}; {fault.reason}")
    if fault:
        raise replace(fault, trials=trials)
    return replace(evidence, mutant_runner=runner, trials=trials)


def _search(
    evidence: Evidence, policy: Policy, runner: MutantRunner
) -> tuple[MutantSearch, Rejection | None]:
    candidate, ran = evidence.candidate, evidence.ran

    def search_on(lines: Gain) -> MutantSearch:
        functions = functions_run_by(evidence.harness, candidate, ran, lines)
        return MutantSearch(runner, functions, evidence.assertions)

    if policy.needs_missed_bug:
        search = search_on(Gain())
        return search, search.require_one_of(candidate.missed_bugs) or search.run()
    shared = {
        p: ran[p].covered.intersection(at) for p, at in candidate.changed_lines.items() if p in ran
    }
    if changed := {path: tuple(lines) for path, lines in shared.items() if lines}:
        search = search_on(Gain(changed))
        if not (fault := search.run(sample=policy.samples_bugs)) or candidate.caught_a_real_bug:
            return search, fault
    search = search_on(evidence.gain)
    return search, search.run(sample=policy.samples_bugs)
