"""`no-outside-effects`: the test changes no file outside a temporary folder, and uses no shell.

The sandbox makes these harmless here, but a kept test will later run without it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from covergen_core.api import SideEffect
from covergen_core.gate.effects.model import RULE, Effect
from covergen_core.gate.effects.static import command_harm, effects_in
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Rejection
from covergen_core.gate.policy import Policy

_PLACES = {
    "project": "in the project",
    "home": "in the home folder",
    "elsewhere": "at an absolute path",
}
_ADVICE = (
    "change files only in a temporary folder that the test makes, "
    "and start the project's program directly, with no shell"
)


def check_syntax(evidence: Evidence, policy: Policy) -> Evidence:
    repo, spec = evidence.harness.repo, evidence.spec
    found = effects_in(repo.language, spec)
    if spec.path in repo.project.sources:
        # The rest of a source with tests in it is the code under test.
        tests = [spec.lines_of(region) for region in repo.language.test_code(spec)]
        found = [each for each in found if any(each.line in lines for lines in tests)]
    return _judged(evidence, policy, found)


def check_run(evidence: Evidence, policy: Policy) -> Evidence:
    """Judges the effects seen in the first run, even failed attempts and those the syntax hid."""
    seen = (each for each in evidence.runs[0].result.effects if each.spec == evidence.spec.path)
    return _judged(evidence, policy, [_effect_of(each) for each in seen])


def _effect_of(seen: SideEffect) -> Effect:
    kind = {"starts": "process", "connects": "socket"}.get(seen.action, "files")
    harm = command_harm(seen.command) if seen.direct else ""
    # What the code under test adds to the project is for `pollution.py` to judge.
    if seen.place and (seen.direct or (seen.action, seen.place) != ("writes", "project")):
        harm = f"{seen.action} {_PLACES[seen.place]}"
    return Effect(kind, seen.lines[0], harm, callers=frozenset(seen.lines))


def _judged(evidence: Evidence, policy: Policy, effects: Sequence[Effect]) -> Evidence:
    """A call of an older helper is listed, and is blamed only for the path that it passes."""
    candidate, lines = evidence.candidate, evidence.spec.text.split("\n")
    kinds = {e.kind for e in effects if any(map(candidate.owns, {e.line, *e.callers}))}
    evidence = replace(evidence, effects=evidence.effects | kinds)
    harms = {
        each.line: each
        for each in effects
        if each.harm and any(map(candidate.owns, {each.line, each.origin}))
    }
    if not harms or RULE in evidence.settings.disable_rules:
        return evidence
    said = {
        line: f"{RULE}: `{lines[line - 1].strip()}`: it {each.harm}; {_ADVICE}"
        for line, each in sorted(harms.items())
    }
    if not policy.enforces_rules:
        warnings = (f"line {line}: {text}" for line, text in said.items())
        return evidence.with_warnings(*(each for each in warnings if each not in evidence.warnings))
    blamed = {line for each in harms.values() for line in (each.line, each.origin, *each.callers)}
    at_fault = [case.name for case in candidate.cases if blamed.intersection(case.lines)]
    raise Rejection("rule_violation", said[min(said)], "\n".join(said.values()), at_fault)
