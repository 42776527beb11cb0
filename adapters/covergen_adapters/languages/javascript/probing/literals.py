"""Values worth trying: those that the code mentions, and the calls that its documentation shows."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from covergen_adapters.languages.javascript.nodes import (
    arguments,
    bare,
    field,
    parts,
    string_value,
)
from covergen_adapters.languages.javascript.probing.modules import Module
from covergen_adapters.languages.probing.examples import Code, Data
from covergen_adapters.languages.probing.patterns import samples_of
from covergen_core.api import Node, Scalar

_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "*": operator.mul,
    "/": operator.truediv,
    "+": operator.add,
    "-": operator.sub,
}
_UNTELLING = ("throw_statement", "type_annotation", "import_statement", "type_alias_declaration")
_WORDS = {"true": True, "false": False, "null": None}
_MOST_DECLARATIONS = 25
_MOST_FROM_EACH = 80


def literals_in(module: Module, starts: Sequence[Node]) -> list[Scalar]:
    """Those in `starts`, and then those in what they use, nearest first."""
    found: list[Scalar] = []
    reached = [(module, node) for node in starts]
    for home, top in reached:
        own: list[Scalar] = []
        for node in _telling(home, top):
            own += _literals_of(home, node)
            if node.type == "identifier" and len(reached) < _MOST_DECLARATIONS:
                used = ((each.module, each.value) for each in home.find(home.text_of(node)))
                reached += [each for each in used if each not in reached]
        found += list(dict.fromkeys(own))[:_MOST_FROM_EACH]
    return list(dict.fromkeys(found))


def documented_arguments(module: Module, lines: Iterable[str]) -> Iterator[list[Data]]:
    """The arguments of the call that each line starts with."""
    for line in lines:
        ends = (at + 1 for at, char in enumerate(line) if char == ")")
        snippets = (module.with_text(line[:end]) for end in ends)
        if snippet := next((each for each in snippets if not each.document.root.has_error), None):
            calls = parts(parts(snippet.document.root)[0])[:1]
            yield from ([_data(snippet, node) for node in arguments(call)] for call in calls)


def _telling(module: Module, top: Node) -> Iterator[Node]:
    pending = [top]
    while pending:
        node = pending.pop()
        is_typeof = node.type == "binary_expression" and module.text_of(node).startswith("typeof")
        has_operands = module.text_of(field(node, "operator")) in ("&&", "||")
        if node.type not in _UNTELLING and (has_operands or not is_typeof):
            yield node
            pending += reversed(node.named_children)


def _literals_of(module: Module, node: Node) -> list[Scalar]:
    if node.type == "regex":
        return [*samples_of(module.text_of(field(node, "pattern")))]
    if node.type == "property_identifier" and field(node.parent, "key") == node:
        table = node.parent and node.parent.parent and node.parent.parent.parent
        return [module.text_of(node)] if table and table.type == "variable_declarator" else []
    if (text := string_value(module.document, node)) is not None:
        return [text]
    number = _number(module, node, 0)
    return [] if number is None else [int(number) if number.is_integer() else number]


def _number(module: Module, node: Node | None, depth: int) -> float | None:
    """The value of a constant expression, such as `60 * SECOND`."""
    if node is None or depth > 20:
        return None
    node = bare(node)
    text, sign = module.text_of(node), module.text_of(field(node, "operator"))
    with suppress(ValueError, ArithmeticError):
        if node.type == "number":
            return float(int(text, 0) if text[:2].lower() in ("0x", "0b", "0o") else text)
        if node.type == "identifier" and (found := module.find(text)):
            return _number(found[0].module, field(found[0].node, "value"), depth + 1)
        if sign in _OPERATORS and node.type in ("binary_expression", "unary_expression"):
            sides = [_number(module, part, depth + 1) for part in parts(node)]
            left, right = [0.0, *sides][-2:]
            return None if left is None or right is None else _OPERATORS[sign](left, right)
    return None


def _data(module: Module, node: Node) -> Data:
    if node.type == "array":
        return [_data(module, item) for item in parts(node)]
    if node.type == "object":
        keys = (module.text_of(field(pair, "key")).strip("'\"") for pair in parts(node))
        items = (_data(module, field(pair, "value") or pair) for pair in parts(node))
        return dict(zip(keys, items, strict=True))
    if node.type in _WORDS:
        return _WORDS[node.type]
    return next(
        iter(_literals_of(module, node) if node.type != "regex" else ()), Code(module.text_of(node))
    )
