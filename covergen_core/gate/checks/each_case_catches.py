"""Each case must catch a planted bug itself, even if the candidate's other cases do."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from itertools import islice

from covergen_core.api import Assertion, Case, Mutant, Selection
from covergen_core.coverage.model import Coverage
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Gain, Rejection
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.mutation.search import MutantSearch
from covergen_core.gate.mutation.sites import functions_run_by
from covergen_core.gate.policy import Policy
from covergen_core.gate.shapes import checks_a_value, shape_fault
from covergen_core.mutation.selection import TOP_LEVEL, shows_output, spread

_FIRST_CHANCES = 4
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
    ran = {case: _run_alone(evidence, case) for case in cases if case.name not in proven}
    users = Counter(
        (path, line) for each in ran.values() for path in each for line in each[path].covered
    )
    idle = [c.name for c in ran if not _catches_a_bug(evidence, runner, c, ran[c], users)]
    if idle:
        raise Rejection("weak_assertions", f"`{idle[0]}` catches no planted bug", bad_cases=idle)
    return evidence


def _run_alone(evidence: Evidence, case: Case) -> Coverage:
    selections = (Selection(evidence.candidate.spec, (case,)),)
    evidence.harness.workspace.reset_home()
    run = evidence.harness.run(
        replace(evidence.plan, selection=selections, measure=evidence.measured_sources)
    )
    if run.result.exit_code or run.result.timed_out:
        reason = f"`{case.name}` passes only after another case has run"
        raise Rejection("flaky", reason, run.result.output, [case.name])
    return run.coverage or {}


def _catches_a_bug(
    evidence: Evidence,
    together: MutantRunner,
    case: Case,
    ran: Coverage,
    users: Counter[tuple[str, int]],
) -> bool:
    """Whether it would pass step 4 alone, or catches a bug that the other cases all miss."""
    candidate, assertions = evidence.candidate, _assertions(evidence, case)
    alone = replace(together, selections=(Selection(candidate.spec, (case,)),))
    every = functions_run_by(evidence.harness, candidate, ran, Gain())
    # A bug in code that runs on import costs a new import of the application.
    functions = [f for f in every if f.symbol != TOP_LEVEL or candidate.symbol == TOP_LEVEL]
    functions = functions or every
    every_mutant = (mutant for function in functions for mutant in spread(function.on_run_lines))
    mutants = [*islice(every_mutant, _LAST_CHANCES)] if checks_a_value(assertions) else []
    # The lines that the fewest other cases run are the likeliest to be what this one is about.
    own = (mutant for function in functions[:1] for mutant in spread(function.on_run_lines))
    likely = sorted(own, key=lambda m: (users[m.source, m.line], not shows_output(m)))
    likely = likely[:_FIRST_CHANCES] if mutants else []

    def proves(mutant: Mutant) -> bool:
        return alone.trial(mutant, [*likely, *mutants]).outcome == "killed" and (
            shows_output(mutant) or together.trial(mutant).killers == {case.name}
        )

    return (
        any(map(proves, likely))
        or not MutantSearch(alone, functions, assertions).run()
        or any(map(proves, mutants))
    )


def _assertions(evidence: Evidence, case: Case) -> list[Assertion]:
    return [each for each in evidence.assertions if each.line in case.lines]
