"""Its assertions run. One in a loop that is never entered checks nothing of today's code.

Such an assertion can still catch a planted bug that leads into the loop, so kills cannot tell.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from covergen_core.api import Assertion, Case, Edit, Selection
from covergen_core.gate.model import Candidate
from covergen_core.gate.results import results_by_case
from covergen_core.repo.harness import Harness, Plan
from covergen_core.syntax.text import encode_like


def cases_that_check_nothing(
    harness: Harness, candidate: Candidate, assertions: Sequence[Assertion], plan: Plan
) -> list[str]:
    """Those that still pass with a trap at the start of each body that holds their assertions."""
    document, language = harness.document(candidate.spec), harness.repo.language
    traps = sorted(language.traps(document), key=lambda trap: len(trap[0]))
    telling = [each.line for each in assertions if each.shape in ("value", "snapshot")]
    guard = {at: next((edit for lines, edit in traps if at in lines), None) for at in telling}
    if any(not any(at in case.lines for case in candidate.cases) for at in telling):
        return []  # Any case may call the helper that holds it.
    suspects: dict[Case, set[Edit]] = {}
    for case in candidate.cases:
        edits = [guard[at] for at in telling if at in case.lines]
        if edits and all(edits):
            suspects[case] = {edit for edit in edits if edit}
    if not suspects or (len(suspects) < len(candidate.cases) and not candidate.generated):
        return []
    trapped = document.edited(set().union(*suspects.values()))
    staged, names = harness.staged, {case.name for case in suspects}
    harness.stage({**staged, document.path: encode_like(harness.repo.read(document.path), trapped)})
    try:
        written = harness.written_cases(candidate.spec)
        selection = Selection(candidate.spec, tuple(c for c in written if c.name in names))
        result = harness.run(replace(plan, selection=(selection,))).result
    finally:
        harness.stage(staged)
    by_case = results_by_case(result, selection, written)
    return [name for name, rs in by_case.items() if all(r.outcome == "passed" for r in rs)]
