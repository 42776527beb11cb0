"""The candidate's assertions run. One in a loop that is never entered checks nothing.

Such an assertion can still catch a planted bug that leads into the loop, so kills cannot tell.
Instead, a crash is put at the start of each body that holds one: a case that still passes has
entered none of them.
"""

from __future__ import annotations

from dataclasses import replace

from covergen_core.api import Case, Edit, Selection
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Rejection
from covergen_core.gate.policy import Policy
from covergen_core.gate.results import results_by_case
from covergen_core.syntax.text import encode_like


def check(evidence: Evidence, policy: Policy) -> Evidence:
    if evidence.candidate.caught_a_real_bug or not policy.plants_bugs:
        return evidence
    needed = 1 if policy.judges_each_case else max(1, len(evidence.candidate.cases))
    traps = _traps_by_case(evidence)
    if len(traps) >= needed and len(idle := _passing_despite(evidence, traps)) >= needed:
        reason = f"the assertions of `{idle[0]}` never run: no run enters their loop or branch"
        why = dict.fromkeys(idle, "no run enters the loop or branch of its assertions")
        raise Rejection("weak_assertions", reason, bad_cases=why)
    return evidence


def _traps_by_case(evidence: Evidence) -> dict[Case, set[Edit]]:
    """For each case whose checks of values are all in loops or branches, the innermost traps."""
    cases = evidence.candidate.cases
    lines = [each.line for each in evidence.assertions if each.shape in ("value", "snapshot")]
    if any(not any(line in case.lines for case in cases) for line in lines):
        return {}  # An assertion is in a helper, which any case may call.
    traps = sorted(evidence.harness.repo.language.traps(evidence.spec), key=lambda t: len(t[0]))
    found = {}
    for case in cases:
        own = (line for line in lines if line in case.lines)
        edits = [next((edit for body, edit in traps if line in body), None) for line in own]
        if edits and all(edits):
            found[case] = set(filter(None, edits))
    return found


def _passing_despite(evidence: Evidence, traps: dict[Case, set[Edit]]) -> list[str]:
    harness, spec = evidence.harness, evidence.spec
    trapped = encode_like(harness.repo.read(spec.path), spec.edited(set().union(*traps.values())))
    names = {case.name for case in traps}
    with harness.staging({**harness.staged, spec.path: trapped}):
        written = harness.written_cases(spec.path)
        selection = Selection(spec.path, tuple(case for case in written if case.name in names))
        result = harness.run(replace(evidence.plan, selection=(selection,))).result
    by_case = results_by_case(result, selection, written)
    return [name for name, rs in by_case.items() if all(r.outcome == "passed" for r in rs)]
