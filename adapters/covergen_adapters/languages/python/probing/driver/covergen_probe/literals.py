"""The numbers and text that code looks for, and text that its regular expressions match."""

from __future__ import annotations

import ast
import enum
import math
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, zip_longest
from typing import Any

from .reading import Function

_PARSER: Any = sys.modules.get("re._parser") or sys.modules["sre_parse"]
_MOST = {str: 70, float: 30}
_SAMPLES = 6
_CANDIDATES = "a1B-_ .x/2Z0,:é\n"
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_LOOKS_LIKE_A_PATTERN = re.compile(r"\\[dwsb]|\(\?|\[.+\][*+?{$)]|^\^|\$$|\(.*\|.*\)")


def literals_of(functions: Iterable[Function]) -> list[Any]:
    """The most telling first: those in conditions, then those in tables, then the rest."""
    found = [value for function in functions for value in _in_function(function)]
    texts = [each for each in found if isinstance(each, str) and len(each) <= 60]
    numbers = [each for each in found if type(each) in (int, float) and math.isfinite(each % 7)]
    return [
        *list(dict.fromkeys(texts))[: _MOST[str]],
        *list(dict.fromkeys(numbers))[: _MOST[float]],
    ]


def _in_function(function: Function) -> Iterator[Any]:
    messages = {
        inner
        for node in function.nodes
        if isinstance(node, (ast.Raise, ast.JoinedStr))
        for inner in ast.walk(node)
    }
    tests = [node for node in function.nodes if isinstance(node, ast.Compare)]
    for node in (inner for test in tests for inner in ast.walk(test)):
        yield from islice(inside(constant(function, node)), 12)
    tables = [
        islice(inside(constant(function, node)), 40)
        for node in function.nodes
        if node not in messages
    ]
    for row in zip_longest(*tables):
        yield from (each for each in row if not isinstance(each, str) or each.count(" ") < 2)


def constant(function: Function, node: ast.AST) -> Any:
    """The value of a literal, of arithmetic on literals, or of a name from outside the function."""
    if isinstance(node, (ast.Name, ast.Attribute)):
        return function.value_of(node)
    if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
        return [constant(function, item) for item in node.elts]
    if isinstance(node, (ast.BinOp, ast.UnaryOp)):
        leaves = [n for n in ast.walk(node) if isinstance(n, ast.expr) and not hasattr(n, "op")]
        values = [getattr(leaf, "value", None) for leaf in leaves]
        if all(isinstance(value, (int, float)) and 0 < value <= 10_000 for value in values):
            is_small = len(values) < 3 or "**" not in ast.unparse(node)
            return (
                eval(ast.unparse(node)) if is_small and "-" not in ast.unparse(node)[1:] else None
            )
    return node.value if isinstance(node, ast.Constant) else None


def inside(value: Any, depth: int = 0) -> Iterator[Any]:
    """The plain values in a constant. For a pattern, some text that it matches."""
    if isinstance(value, re.Pattern):
        yield from samples(value.pattern, value.flags)
    elif isinstance(value, enum.EnumMeta):
        for name, member in value.__members__.items():  # type: ignore[var-annotated]
            yield from (name.lower(), *inside(member.value, depth + 1))
    elif isinstance(value, bytes):
        yield value.decode("latin-1")
    elif type(value) is str and _LOOKS_LIKE_A_PATTERN.search(value):
        yield from samples(value, 0)[: 1 if depth else None] or [value]
    elif type(value) in (str, int, float):
        if not isinstance(value, int) or abs(value) < 10**110:
            yield value
    elif depth < 3 and isinstance(value, (list, tuple, set, frozenset, Mapping)):
        items = sorted(value, key=repr) if isinstance(value, (set, frozenset)) else value
        for item in islice(items, 40):
            yield from inside(item, depth + 1)
        if isinstance(value, dict):
            yield from inside(list(value.values()), depth + 1)


def samples(pattern: str | bytes, flags: int) -> list[str]:
    text = pattern.decode("latin-1") if isinstance(pattern, bytes) else pattern
    try:
        parsed = _PARSER.parse(text, flags & re.VERBOSE)
    except (re.error, RecursionError, OverflowError):
        return []
    return list(dict.fromkeys(_Sampler(turn).text(parsed) for turn in range(_SAMPLES)))


class _Sampler:
    """Turn 0 leaves out all that is optional, turn 1 takes it all, and later turns take some."""

    def __init__(self, turn: int) -> None:
        self._turn, self._choices = turn, 0
        self._groups: dict[int, str] = {}

    def text(self, parsed: Any) -> str:
        return "".join(self._piece(str(kind), detail) for kind, detail in parsed)

    def _piece(self, kind: str, detail: Any) -> str:
        if kind == "LITERAL":
            return chr(detail)
        if kind == "IN":
            listed = [chr(d if str(k) == "LITERAL" else d[0]) for k, d in detail if _is_plain(k)]
            fitting = [c for c in (*_CANDIDATES, *listed) if _is_in(c, detail)]
            return fitting[self._turn > 3 and len(fitting) > 1] if fitting else ""
        if kind in ("ANY", "NOT_LITERAL"):
            return "b" if detail == ord("a") else "a"
        if kind == "BRANCH":
            return self.text(detail[1][max(self._turn - 1, 0) % len(detail[1])])
        if kind == "SUBPATTERN":
            self._groups[detail[0]] = self.text(detail[3])
            return self._groups[detail[0]]
        if kind.endswith("_REPEAT"):
            self._choices += 1
            taken = self._turn == 1 or (self._turn > 1 and self._choices % self._turn != 1)
            return self.text(detail[2]) * min(max(detail[0], taken), detail[1], 40)
        return self._groups.get(detail, "") if kind == "GROUPREF" else ""


def _is_plain(kind: object) -> bool:
    return str(kind) in ("LITERAL", "RANGE")


def _is_in(character: str, members: Any) -> bool:
    found = negated = False
    for kind, detail in members:
        if str(kind) == "NEGATE":
            negated = True
        elif str(kind) == "CATEGORY":
            matches = bool(re.match(_CATEGORIES[str(detail).split("_")[-1]], character))
            found |= matches != ("_NOT_" in str(detail))
        else:
            first, last = detail if str(kind) == "RANGE" else (detail, detail)
            found |= first <= ord(character) <= last
    return found != negated
