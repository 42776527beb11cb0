"""It checks more than what passes through: its own input, a fake's canned answer, a fixed text.

Such a test notices a change to the result as a whole, and to nothing that is worked out for it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from covergen_core.api import Document, Mutant
from covergen_core.gate.model import Trial
from covergen_core.syntax.text import words

_LEAST_UNNOTICED = 2
_NEARBY = 12
_ASSIGNMENT = re.compile(r"(?P<names>[^=(!<>]+)=(?![=>~])(?P<value>.*)")
_TEXT = re.compile(r"""(["'])[^"'{]*\1""")
_LITERAL = re.compile(rf"{_TEXT.pattern}|-?[\w.]+")


def sole_result(kills: Sequence[Trial]) -> Mutant | None:
    """The output that was changed, if every kill is of that whole value or of a text in it."""
    mutants = [each.mutant for each in kills]
    outputs = [mutant for mutant in mutants if mutant.role == "output"]
    result = max(outputs, key=lambda mutant: mutant.end - mutant.start, default=None)
    return result if result and all(_is_part(mutant, result) for mutant in mutants) else None


def unchecked_work(
    document: Callable[[str], Document], kills: Sequence[Trial], unnoticed: Sequence[Mutant]
) -> list[Mutant]:
    """Those of `unnoticed` that work out a part of the one result that the test has pinned."""
    result = sole_result(kills)
    if result is None:
        return []
    lines = _lines_feeding(document(result.source), result)
    work = [
        mutant
        for mutant in unnoticed
        if (mutant.source, mutant.role) == (result.source, "logic")
        and mutant.line in lines
        and not (_is_part(mutant, result) or _LITERAL.fullmatch(mutant.original))
    ]
    return work if len(work) >= _LEAST_UNNOTICED else []


def _is_part(mutant: Mutant, result: Mutant) -> bool:
    if mutant.source != result.source or mutant.role == "error":
        return False
    if _TEXT.fullmatch(mutant.original):
        return mutant.line in _lines_of(result)
    return (mutant.start, mutant.end, mutant.operator) == (
        result.start,
        result.end,
        result.operator,
    )


def _lines_of(result: Mutant) -> range:
    return range(result.line, result.line + 1 + result.original.count("\n"))


def _lines_feeding(document: Document, result: Mutant) -> set[int]:
    """The result's own, and the assignments just above whose names it uses, at any remove."""
    lines, feeding = document.text.split("\n"), set(_lines_of(result))
    used = words(lines[result.line - 1] + " " + result.original)
    for number in range(result.line - 1, max(0, result.line - 1 - _NEARBY), -1):
        found = _ASSIGNMENT.match(lines[number - 1])
        if found and used & words(found["names"]):
            used |= words(found["value"])
            feeding.add(number)
    return feeding
