"""`run --changed-since`: the code as it was is a bug to catch, even on covered lines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from covergen_core.api import Target
from covergen_core.gate.existing.old_code import on_old_code
from covergen_core.gate.model import Candidate
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.diff import Diff, EditedTarget, PackageDiff
from covergen_core.repo.repo import Repo


def joined(
    edited: Sequence[EditedTarget], gaps: Sequence[Target], *, converses: bool
) -> list[Target]:
    """A model is asked about a function once, for both its change and its uncovered lines.

    It needs only the edit itself, where `probe` needs a function that shows it.
    """
    left, targets = list(gaps), list[EditedTarget]()
    for each in edited:
        if converses and any(each.diff == t.diff and each.symbol != t.symbol for t in targets):
            continue
        place = (each.source, each.lines)
        if gap := next((t for t in left if converses and (t.source, t.lines) == place), None):
            left.remove(gap)
            each = replace(
                each, uncovered=gap.uncovered, untaken=gap.untaken, elsewhere=gap.elsewhere
            )
        targets.append(each)
    return [*targets, *left]


def with_proof(
    repo: Repo, change: Diff, baseline: Baseline, candidate: Candidate, target: Target
) -> Candidate:
    """The candidate, with what its cases do on the old code."""
    staged = repo.with_files(candidate.files)
    cases = {candidate.spec: candidate.cases}
    diff = PackageDiff(staged, change)
    found = on_old_code(staged, diff, cases, baseline.seconds, candidate.files)
    return replace(
        candidate,
        changed_lines={target.source: target.changed},
        on_old_code=next((o for o in ("fails", "passes", "absent") if o in found.values()), None),
        proven=frozenset(name for (_, name), outcome in found.items() if outcome == "fails"),
    )
