"""Each case must catch a planted bug itself, even if the candidate's other cases do."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from covergen_core.api import Assertion, Case, Selection
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Gain, Rejection
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.mutation.search import MutantSearch
from covergen_core.gate.mutation.sites import functions_run_by
from covergen_core.gate.policy import Policy
from covergen_core.gate.shapes import checks_a_value, shape_fault
from covergen_core.mutation.selection import shows_output, spread

_LAST_CHANCES = 30


def check(evidence: Evidence, policy: Policy) -> Evidence:
    cases, trials, runner = evidence.candidate.cases, evidence.trials, evidence.mutant_runner
    if len(cases) < 2 or not (trials and runner):
        return evidence
    if not policy.judges_each_case:
        killers = {name for trial in trials for name in trial.killers}
        return evidence.with_warnings(
            *(
                f"`{case.name}` caught no planted bug"
                for case in cases
                if case.name not in killers and shape_fault(_assertions(evidence, case), policy)
            )
        )
    proven = {name for trial in trials if shows_output(trial.mutant) for name in trial.killers}
    unproven = (case for case in cases if case.name not in proven)
    if idle := [case.name for case in unproven if not _catches_a_bug(evidence, runner, case)]:
        raise Rejection("weak_assertions", f"`{idle[0]}` catches no planted bug", bad_cases=idle)
    return evidence


def _catches_a_bug(evidence: Evidence, together: MutantRunner, case: Case) -> bool:
    """Whether it would pass step 4 alone, or catches a bug that the other cases all miss."""
    harness, candidate = evidence.harness, evidence.candidate
    selections = (Selection(candidate.spec, (case,)),)
    harness.workspace.reset_home()
    run = harness.run(
        replace(evidence.plan, selection=selections, measure=evidence.measured_sources)
    )
    if run.result.exit_code or run.result.timed_out:
        reason = f"`{case.name}` passes only after another case has run"
        raise Rejection("flaky", reason, run.result.output, [case.name])
    functions = functions_run_by(harness, candidate, run.coverage or {}, Gain())
    assertions = _assertions(evidence, case)
    if not MutantSearch(replace(together, selections=selections), functions, assertions).run():
        return True
    mutants = (mutant for function in functions for mutant in spread(function.on_run_lines))
    return checks_a_value(assertions) and any(
        together.trial(mutant).killers == {case.name} for mutant in islice(mutants, _LAST_CHANCES)
    )


def _assertions(evidence: Evidence, case: Case) -> list[Assertion]:
    return [each for each in evidence.assertions if each.line in case.lines]
