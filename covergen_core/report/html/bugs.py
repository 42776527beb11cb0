"""Planted bugs, as a test's card lists them."""

from __future__ import annotations

from collections.abc import Sequence

from covergen_core.gate.model import Trial
from covergen_core.report.html.page import BugRow
from covergen_core.report.html.sources import MeasuredRepo

_OUTCOMES = {
    "survived": "missed",
    "killed": "caught",
    "crashed": "crashed",
    "timeout": "hung",
    "unviable": "unviable",
}
_LONGEST_CODE = 200


def bugs_of(trials: Sequence[Trial], files: MeasuredRepo | None = None) -> list[BugRow]:
    """The missed ones come first, and those that do not count last."""
    bugs = []
    for trial in sorted(trials, key=lambda each: [*_OUTCOMES].index(each.outcome)):
        mutant = trial.mutant
        listed = files and mutant.source in files.now.coverage
        removed = mutant.operator == "removed_statement"
        bugs.append(
            BugRow(
                place=f"{mutant.source}:{trial.line}",
                link=f"{files.link(mutant.source)}-{trial.line}" if files and listed else None,
                outcome=_OUTCOMES[trial.outcome],
                original=_brief(mutant.original),
                replacement=None if removed else _brief(mutant.shown or mutant.replacement),
            )
        )
    return bugs


def _brief(code: str) -> str:
    text = " ".join(code.split())
    return text if len(text) <= _LONGEST_CODE else f"{text[:_LONGEST_CODE]}…"
