"""Names each check of a spec, and says how much its shape can show."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal

from covergen_adapters.languages.python import nodes
from covergen_core.api import Assertion, Document, Match, Node, descendants

Shape = Literal["value", "vague", "constant", "snapshot"]

_EXPECTS_ERROR = re.compile(r"raises|assertRaises")
_ANY_ERROR = ("Exception", "BaseException")
_VAGUE_METHODS = {"assertIsNotNone", "assertIsInstance", "assertNotIsInstance", "assert_called"}
_VAGUE_CALLS = {"isinstance", "issubclass", "callable", "hasattr", "len", "bool", "type"}
_VAGUE_COMPARISON = re.compile(
    r"(is not|!=) (None|\"\"|''|\[\]|\{\})$|^len\(.*\) (> 0|>= [01]|!= 0)$|^type\(.*\) (is|==) "
)
_SNAPSHOT = re.compile(r"\bsnapshot\b(?!\(.)")


def classify(document: Document, matches: Iterable[Match]) -> list[Assertion]:
    found = []
    for match in matches:
        if "assert" in match:
            node = match["assert"]
            tested = nodes.parts(node)[:1]
            name, shape = _of_condition(document, tested[0])
        else:
            node = match["call"]
            name = document.text_of(match["name"])
            shape = _of_call(document, name, node)
            tested = nodes.arguments(node)[:1] if name == "assertTrue" else []
        called = (nodes.field(document, each, "function") for each in tested if each.type == "call")
        truth_of = next(called, "").rpartition(".")[2] or None
        line = document.line_at(node.start_byte)
        found.append(Assertion(name=name, line=line, shape=shape, truth_of=truth_of))
    return found


def _of_condition(document: Document, node: Node) -> tuple[str, Shape]:
    inner = nodes.parts(node)
    if node.type == "parenthesized_expression":
        return _of_condition(document, inner[0])
    if node.type == "comparison_operator":
        operator = " ".join(document.text_of(node.children_by_field_name("operators")[0]).split())
        return operator, _of_comparison(document, node, inner)
    if node.type == "tuple" or _is_literal(node):
        return "assert", "constant"
    if node.type == "boolean_operator":
        sides = [_of_condition(document, side) for side in inner]
        strength = ("constant", "vague", "snapshot", "value")
        choose = max if nodes.field(document, node, "operator") == "and" else min
        return choose(sides, key=lambda side: strength.index(side[1]))
    if node.type == "call":
        name = nodes.field(document, node, "function").rpartition(".")[2]
        if name in _VAGUE_CALLS:
            return name, "vague"
        return "assert", "value"  # A predicate's truth is its whole value.
    return ("not", "value") if node.type == "not_operator" else ("assert", "vague")


def _of_comparison(document: Document, node: Node, sides: list[Node]) -> Shape:
    text = " ".join(document.text_of(node).split())
    if _cannot_differ(document, sides):
        return "constant"
    if any(_SNAPSHOT.match(document.text_of(side)) for side in sides):
        return "snapshot"
    return "vague" if _VAGUE_COMPARISON.search(text) else "value"


def _of_call(document: Document, name: str, call: Node) -> Shape:
    given = nodes.arguments(call)
    if _EXPECTS_ERROR.fullmatch(name):
        texts = [document.text_of(node) for node in given]
        matched = any(text.startswith(("match", "check")) for text in texts[1:])
        return "vague" if texts and texts[0] in _ANY_ERROR and not matched else "value"
    if name == "assert_match":
        return "snapshot"
    if name in ("assertTrue", "assertFalse") and given:
        shape = _of_condition(document, given[0])[1]
        return "value" if name == "assertFalse" and shape == "vague" else shape
    if re.match(r"assert[A-Z]", name) and len(given) > 1 and _cannot_differ(document, given[:2]):
        return "constant"
    return "vague" if name in _VAGUE_METHODS else "value"


def _cannot_differ(document: Document, sides: list[Node]) -> bool:
    return all(map(_is_literal, sides)) or len({document.text_of(side) for side in sides}) == 1


def _is_literal(node: Node) -> bool:
    return not any(inner.type == "identifier" for inner in descendants(node))
