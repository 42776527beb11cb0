"""The numbers and text that code looks for, and its regular expressions."""

from __future__ import annotations

import ast
import enum
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, zip_longest
from typing import Any

from .reading import Function

_MOST = {str: 70, float: 30}
_LOOKS_LIKE_A_PATTERN = re.compile(r"\\[dwsb]|\(\?|\[.+\][*+?{$)]|^\^|\$$|\(.*\|.*\)")


def literals_of(functions: Iterable[Function]) -> list[Any]:
    """The most telling first: those in conditions, then those in tables, then the rest."""
    found = [value for function in functions for value in _in_function(function)]
    texts = [each for each in found if isinstance(each, (str, tuple)) and len(each) <= 60]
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
    """The plain values in a constant. A regular expression comes as a tuple of its text."""
    if isinstance(value, re.Pattern):
        text = value.pattern if isinstance(value.pattern, str) else value.pattern.decode("latin-1")
        yield ("(?x)" * bool(value.flags & re.VERBOSE) + text,)
    elif isinstance(value, enum.EnumMeta):
        for name, member in value.__members__.items():  # type: ignore[var-annotated]
            yield from (name.lower(), *inside(member.value, depth + 1))
    elif isinstance(value, bytes):
        yield value.decode("latin-1")
    elif type(value) is str and _LOOKS_LIKE_A_PATTERN.search(value):
        yield (value,)
    elif type(value) in (str, int, float):
        if not isinstance(value, int) or abs(value) < 10**110:
            yield value
    elif depth < 3 and isinstance(value, (list, tuple, set, frozenset, Mapping)):
        items = sorted(value, key=repr) if isinstance(value, (set, frozenset)) else value
        for item in islice(items, 40):
            yield from inside(item, depth + 1)
        if isinstance(value, dict):
            yield from inside(list(value.values()), depth + 1)
