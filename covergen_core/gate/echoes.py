"""It checks more than what passes through: its own input, a fake's canned answer, a fixed text.

Such a test notices a change to the result as a whole, and to nothing that is worked out for it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from covergen_core.api import Assertion, Document, Mutant
from covergen_core.gate.model import Trial
from covergen_core.syntax.text import words

_LEAST_UNNOTICED = 2
_NEARBY = 12
_ASSIGNMENT = re.compile(r"(?P<names>[^=(!<>]+)=(?![=>~])(?P<value>.*)")
_TEXT = re.compile(r"""(["'])[^"'{]*\1""")
_VALUE = re.compile(r""""[^"\n]*"|'[^'\n]*'|\b\d[\d_.]*\b|\b(?i:true|false|none|null|nil)\b""")
_LITERAL = re.compile(rf"{_TEXT.pattern}|-?[\w.]+")


def expected_beyond_given(spec: Document, assertions: Sequence[Assertion]) -> set[str] | None:
    """The values that it expects and does not itself hand in. None where they are out of sight.

    An assertion's last literal is taken for what it expects.
    """
    lines = spec.text.split("\n")
    written = [_values(lines[at - 1]) for at in {each.line for each in assertions}]
    if not written or not all(written):
        return None
    expected = Counter(values[-1] for values in written)
    everywhere = Counter(_values(spec.text))
    return {value for value, count in expected.items() if everywhere[value] <= count}


def sole_result(kills: Sequence[Trial]) -> Mutant | None:
    """The output that was changed, if every kill is of that whole value or of a text in it."""
    mutants = [each.mutant for each in kills]
    outputs = [mutant for mutant in mutants if mutant.role == "output"]
    result = max(outputs, key=lambda mutant: mutant.end - mutant.start, default=None)
    return result if result and all(_is_part(mutant, result) for mutant in mutants) else None


def unchecked_work(
    document: Callable[[str], Document],
    kills: Sequence[Trial],
    unnoticed: Sequence[Mutant],
    expected: set[str] | None,
) -> list[Mutant]:
    """Those of `unnoticed` that work out a part of the one result that the test has pinned."""
    result = sole_result(kills)
    if result is None or expected is None:
        return []
    if not expected <= set(_values(result.original)):
        return []
    lines = _lines_feeding(document(result.source), result)
    work = [
        mutant
        for mutant in unnoticed
        if (mutant.source, mutant.role) == (result.source, "logic")
        and mutant.line in lines
        and not (_is_part(mutant, result) or _LITERAL.fullmatch(mutant.original))
        # Good tests often leave a boundary alone.
        and mutant.original.replace("=", "") != mutant.replacement.replace("=", "")
    ]
    return work if len(work) >= _LEAST_UNNOTICED else []


def _values(code: str) -> list[str]:
    return [value.strip("\"'") for value in _VALUE.findall(code)]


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
