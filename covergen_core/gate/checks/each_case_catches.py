"""Each case must catch a planted bug itself, even if the candidate's other cases do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise, zip_longest

from covergen_core.api import Assertion, Case, Mutant, Selection
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Gain, Rejection
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.mutation.search import MutantSearch
from covergen_core.gate.mutation.sites import Function, functions_run_by
from covergen_core.gate.policy import Policy
from covergen_core.gate.shapes import checks_a_value, shape_fault
from covergen_core.mutation.selection import TOP_LEVEL, shows_output, spread
from covergen_core.syntax.tokens import is_a_key, tokens

IDLE = "it catches no planted bug"

_FIRST_OUTPUTS = 5
_MOST_CHANCES = 40
_MOST_FUNCTIONS = 2
_SHORTEST_QUOTE = 3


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
    proven |= evidence.candidate.proven
    unproven = {case: _functions(evidence, case) for case in cases if case.name not in proven}
    proven = _proven_together(evidence, runner, unproven)
    idle = [
        case.name
        for case, functions in unproven.items()
        if case.name not in proven and not _catches_a_bug(evidence, runner, case, functions)
    ]
    if idle:
        why = dict.fromkeys(idle, IDLE)
        raise Rejection("weak_assertions", f"`{idle[0]}` catches no planted bug", bad_cases=why)
    return evidence


def _functions(evidence: Evidence, case: Case) -> list[Function]:
    """Those that the case runs by itself, but not what an application runs as it starts."""
    harness, candidate = evidence.harness, evidence.candidate
    selections = (Selection(candidate.spec, (case,)),)
    harness.workspace.reset_home()
    run = harness.run(
        replace(evidence.plan, selection=selections, measure=evidence.measured_sources)
    )
    if run.result.exit_code or run.result.timed_out:
        reason = f"`{case.name}` passes only after another case has run"
        raise Rejection("flaky", reason, run.result.output, [case.name])
    ran = functions_run_by(harness, candidate, run.coverage or {}, Gain())
    sources = {candidate.source, *evidence.gain.lines}
    own = [each for each in ran if each.source in sources or each.called_directly]
    return [each for each in own if each.symbol != TOP_LEVEL] or own or ran


def _proven_together(
    evidence: Evidence, together: MutantRunner, cases: Mapping[Case, Sequence[Function]]
) -> set[str]:
    """Those that catch a changed output, or a bug that the other cases all miss.

    A long function has many outputs, and a case may check just one, so a sample will not do.
    The bugs that the fewest cases reach go first: they are the likeliest to be what those check.
    """
    reaching: dict[Mutant, list[Case]] = {}
    for case, functions in cases.items():
        for function in functions if checks_a_value(_assertions(evidence, case)) else ():
            for mutant in spread(function.on_run_lines):
                reaching.setdefault(mutant, []).append(case)
    rarest = sorted(reaching, key=lambda mutant: len(reaching[mutant]))
    quoting = {m: _quoting(evidence, m, reaching[m]) for m in _texts_in_outputs(evidence, rarest)}
    quoted = [mutant for mutant in quoting if quoting[mutant]]
    queue = [*dict.fromkeys([*quoted, *_in_turns(rarest, _forks(evidence, reaching))])]
    proven, chances = set[str](), Counter[Case]()
    for index, mutant in enumerate(queue):
        unproven = (case for case in reaching[mutant] if case.name not in proven)
        if left := tuple(case for case in unproven if chances[case] < _MOST_CHANCES):
            chances.update(left)
            runner = replace(together, selections=(Selection(evidence.candidate.spec, left),))
            killers = runner.killers(mutant, queue[index:])
            if shows_output(mutant):
                proven |= killers
            elif spelling := killers & quoting.get(mutant, set()):
                proven |= spelling
            elif len(killers) == 1 and together.killers(mutant) == killers:
                proven |= killers
    return proven


def _texts_in_outputs(evidence: Evidence, mutants: Sequence[Mutant]) -> list[Mutant]:
    """A response or a view cannot be changed as a whole, but a text in it can, keys apart."""
    outputs = [mutant for mutant in mutants if shows_output(mutant)]
    return [
        each
        for each in mutants
        if each.operator == "string"
        if any(o.source == each.source and o.start <= each.start < o.end for o in outputs)
        if not is_a_key(evidence.harness.document(each.source), each.end)
    ]


def _quoting(evidence: Evidence, literal: Mutant, cases: Sequence[Case]) -> set[str]:
    """The cases that spell it out, from their first check on."""
    text = literal.original.strip("\"'`")
    return {
        case.name
        for case in cases
        for first in _assertions(evidence, case)[:1]
        for each in tokens(evidence.spec, range(first.line, case.lines.stop))
        if len(text) >= _SHORTEST_QUOTE and each.strip("\"'`") == text
    }


def _forks(evidence: Evidence, reaching: Mapping[Mutant, Sequence[Case]]) -> set[Mutant]:
    """The bugs on the last line that a case runs before one that only other cases run."""
    ran = functions_run_by(evidence.harness, evidence.candidate, evidence.ran, Gain())
    places = sorted({(m.source, m.line) for each in ran for m in each.on_run_lines})
    following = dict(pairwise(places))
    cases = {(mutant.source, mutant.line): reaching[mutant] for mutant in reaching}
    return {
        mutant
        for mutant in reaching
        if (after := following.get((mutant.source, mutant.line))) and after[0] == mutant.source
        if not {*reaching[mutant]} <= {*cases.get(after, ())}
    }


def _in_turns(mutants: Sequence[Mutant], forks: Container[Mutant]) -> list[Mutant]:
    """A few outputs prove most cases. One that shows that nothing happens needs a changed guard."""
    outputs = [mutant for mutant in mutants if shows_output(mutant)]
    guards = sorted((m for m in mutants if not shows_output(m)), key=lambda m: m not in forks)
    pairs = zip_longest(guards, outputs[_FIRST_OUTPUTS:])
    return [*outputs[:_FIRST_OUTPUTS], *filter(None, chain.from_iterable(pairs))]


def _catches_a_bug(
    evidence: Evidence, together: MutantRunner, case: Case, functions: Sequence[Function]
) -> bool:
    """Whether it would pass step 4 alone."""
    alone = replace(together, selections=(Selection(evidence.candidate.spec, (case,)),))
    return not MutantSearch(alone, functions[:_MOST_FUNCTIONS], _assertions(evidence, case)).run()


def _assertions(evidence: Evidence, case: Case) -> list[Assertion]:
    return [each for each in evidence.assertions if each.line in case.lines]
