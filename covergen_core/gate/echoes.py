"""It checks more than a value that passes through: its own input, or a fake's canned answer.

Such a test notices a change to the whole result, and to nothing that goes into it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from covergen_core.api import Document, Mutant
from covergen_core.gate.model import Trial
from covergen_core.mutation.choosing import shows_output
from covergen_core.syntax.text import words

_LEAST_UNNOTICED = 3
_NEARBY = 12
_ASSIGNMENT = re.compile(r"(?P<names>[^=(!<>]+)=(?![=>~])(?P<value>.*)")


def is_one_place(kills: Sequence[Trial]) -> bool:
    return len({(each.mutant.source, each.mutant.start, each.mutant.end) for each in kills}) == 1


def unchecked_work(
    document: Callable[[str], Document], kills: Sequence[Trial], unnoticed: Sequence[Mutant]
) -> list[Mutant]:
    """Those of `unnoticed` that work out a part of the one result that the test has pinned."""
    if not is_one_place(kills) or not any(shows_output(each.mutant) for each in kills):
        return []
    result = kills[0].mutant
    before = [m for m in unnoticed if m.source == result.source and not shows_output(m)]
    if len(before) < _LEAST_UNNOTICED:
        return []
    feeding = _lines_feeding(document(result.source), result)
    work = [mutant for mutant in before if mutant.line in feeding]
    return work if len(work) >= _LEAST_UNNOTICED else []


def _lines_feeding(document: Document, result: Mutant) -> set[int]:
    """The assignments just above the result whose names it uses, itself or through another."""
    lines, used, feeding = document.text.split("\n"), words(result.original), set()
    for number in range(result.line - 1, max(0, result.line - 1 - _NEARBY), -1):
        found = _ASSIGNMENT.match(lines[number - 1])
        if found and used & words(found["names"]):
            used |= words(found["value"])
            feeding.add(number)
    return feeding
