"""Names each check of a spec, and says how much its shape can show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from covergen_adapters.languages.python import nodes
from covergen_core.api import Assertion, Document, Edit, Match, Node, descendants, ungrouped

Shape = Literal["value", "vague", "constant", "snapshot"]

_ANY_ERROR = ("Exception", "BaseException")
_VAGUE_METHODS = {"assertIsNotNone", "assertIsInstance", "assertNotIsInstance", "assert_called"}
_VAGUE_CALLS = {"isinstance", "issubclass", "callable", "hasattr", "len", "bool", "type"}
_NOTHING = {"None", '""', "''", "[]", "{}"}
_NOT_EMPTY = {(">", "0"), (">=", "0"), (">=", "1"), ("!=", "0")}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def classify(document: Document, matches: Iterable[Match]) -> list[Assertion]:
    found = []
    for match in matches:
        node = match.get("assert") or match["call"]
        if "assert" in match:
            tested = nodes.parts(node)[:1]
            name, shape = _of_condition(document, tested[0])
        else:
            name = document.text_of(match["name"])
            shape = _of_call(document, name, node)
            tested = nodes.arguments(node)[:1] if name == "assertTrue" else []
        truth_of = next((nodes.called_name(document, each) for each in tested), "") or None
        line = document.line_at(node.start_byte)
        found.append(Assertion(name=name, line=line, shape=shape, truth_of=truth_of))
    return found


def quantifier_traps(
    document: Document, matches: Iterable[Match], crash: str
) -> Iterator[tuple[range, Edit]]:
    """A check of `all(...)` or `any(...)` has checked nothing if there were no items."""
    for match in matches:
        node = match.get("assert") or match["call"]
        given = nodes.parts(node)[:1] if "assert" in match else nodes.arguments(node)[:2]
        for call in (_subject(document, each) for each in given):
            items = call.child_by_field_name("arguments")
            if items is not None and _tests_each_item(document, call, items):
                text = f"({crash} for _ in {document.text_of(items)})"
                if items.type == "argument_list":
                    text = f"({crash} for _ in ({document.text_of(nodes.parts(items)[0])}))"
                yield document.lines_of(node), Edit(items.start_byte, items.end_byte, text)


def _subject(document: Document, node: Node) -> Node:
    """What a condition tests, behind any variable, `not`, or comparison with a boolean."""
    node = document.value_of(node)
    rest = [each for each in nodes.parts(node) if ungrouped(each).type not in ("true", "false")]
    if node.type in ("not_operator", "comparison_operator") and len(rest) == 1:
        return _subject(document, rest[0])
    return node


def _tests_each_item(document: Document, call: Node, items: Node) -> bool:
    """`not any(errors)` and `not any(x for x in xs if bad(x))` only say that there are none."""
    name = nodes.field(document, call, "function")
    listed = nodes.parts(items) if items.type == "argument_list" else [items]
    if name not in ("all", "any") or len(listed) != 1:
        return False
    source = document.value_of(listed[0])
    test = source.child_by_field_name("body")
    if name == "all" or nodes.called_name(document, source) == "map":
        return True
    return test is not None and ungrouped(test).type not in ("identifier", "true", "integer")


def _of_condition(document: Document, node: Node) -> tuple[str, Shape]:
    node = ungrouped(node)
    inner = [ungrouped(part) for part in nodes.parts(node)]
    if node.type == "comparison_operator":
        operator = document.code_of(node.children_by_field_name("operators")[0])
        return operator, _of_comparison(document, operator, inner)
    if node.type == "tuple" or _is_literal(node):
        return "assert", "constant"
    if node.type == "boolean_operator":
        sides = [_of_condition(document, side) for side in inner]
        strength = ("constant", "vague", "snapshot", "value")
        choose = max if nodes.field(document, node, "operator") == "and" else min
        return choose(sides, key=lambda side: strength.index(side[1]))
    if node.type == "call":
        name = nodes.called_name(document, node)
        if name in _VAGUE_CALLS:
            return name, "vague"
        return "assert", "value"  # A predicate's truth is its whole value.
    return ("not", "value") if node.type == "not_operator" else ("assert", "vague")


def _of_comparison(document: Document, operator: str, sides: list[Node]) -> Shape:
    if _cannot_differ(document, sides):
        return "constant"
    if any(_is_snapshot(document, side) for side in sides):
        return "snapshot"
    if len(sides) != 2:
        return "value"
    left, right = sides
    readings = ((operator, left, right), (_MIRRORED.get(operator, operator), right, left))
    return "vague" if any(_is_vague(document, *each) for each in readings) else "value"


def _is_vague(document: Document, operator: str, subject: Node, other: Node) -> bool:
    function, wanted = nodes.field(document, subject, "function"), document.code_of(other)
    return (
        (operator in ("is not", "!=") and wanted in _NOTHING)
        or (function == "len" and (operator, wanted) in _NOT_EMPTY)
        or (function == "type" and operator in ("is", "=="))
    )


def _is_snapshot(document: Document, side: Node) -> bool:
    """The `snapshot` fixture, or an inline snapshot that is not filled in. No variable is one."""
    head = next(each for each in descendants(side) if not each.children)
    is_fixture = document.text_of(head) == "snapshot" and document.value_of(head) == head
    filled = nodes.field(document, side, "function") == "snapshot" and nodes.arguments(side)
    return is_fixture and not filled


def _of_call(document: Document, name: str, call: Node) -> Shape:
    given = nodes.arguments(call)
    if name in ("raises", "assertRaises"):
        matched = any(nodes.field(document, each, "name") in ("match", "check") for each in given)
        takes_any = given and document.code_of(given[0]) in _ANY_ERROR
        return "vague" if takes_any and not matched else "value"
    if name == "assert_match":
        return "snapshot"
    if name in ("assertTrue", "assertFalse") and given:
        shape = _of_condition(document, given[0])[1]
        return "value" if name == "assertFalse" and shape == "vague" else shape
    is_unittest = name.removeprefix("assert")[:1].isupper()
    if is_unittest and len(given) > 1 and _cannot_differ(document, given[:2]):
        return "constant"
    return "vague" if name in _VAGUE_METHODS else "value"


def _cannot_differ(document: Document, sides: list[Node]) -> bool:
    return all(map(_is_literal, sides)) or len({document.code_of(side) for side in sides}) == 1


def _is_literal(node: Node) -> bool:
    return not any(inner.type == "identifier" for inner in descendants(node))
