"""Reads the shape of each `expect(...).to` and `should`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from covergen_adapters.languages.ruby.nodes import arguments, method_name, parts, receiver, squeezed
from covergen_core.api import Assertion, Document, Edit, Node, ungrouped

_Shape = Literal["value", "vague", "constant", "snapshot"]
_QUERY = """
((call method: (identifier) @verb arguments: (argument_list . (_) @matcher)) @check
  (#any-of? @verb "to" "not_to" "to_not" "should" "should_not"))
"""
_LITERALS = ("true", "false", "nil", "integer", "float", "simple_symbol")
_TYPES = ("be_a", "be_an", "be_kind_of", "be_a_kind_of", "be_instance_of", "be_an_instance_of")
_VAGUE = (*_TYPES, "respond_to", "be_truthy", "be_present")
_VAGUE_NEGATED = (*_TYPES, "be_nil", "be_empty", "be_falsey", "be_falsy", "be_blank")
_RAISES = ("raise_error", "raise_exception")


def assertions(document: Document) -> list[Assertion]:
    document = document.without_comments()
    found = []
    for check, verb, whole in _checks(document):
        matcher = _first_in_chain(whole)
        name = method_name(document, matcher) or document.code_of(matcher)
        if _is_constant(document, receiver(check), matcher):
            shape: _Shape = "constant"
        else:
            shape = _shape(document, name, whole, negated="not" in verb)
        found.append(Assertion(name=name, line=document.line_at(check.start_byte), shape=shape))
    return found


def quantifier_traps(document: Document, crash: str) -> Iterator[tuple[range, Edit]]:
    """A check of `all?`, `none?`, `any?` or `all(matcher)` has checked nothing with no items."""
    for check, verb, matcher in _checks(document):
        opening = receiver(check)
        given = [opening] if verb.startswith("should") else arguments(opening) if opening else []
        for subject in filter(None, given):
            if _tests_each_item(document, matcher, ("all", "be_all"), ("be_none", "be_any")):
                items: Node | None = subject
            else:
                call = _tested(document, subject)
                quantifies = _tests_each_item(document, call, ("all?",), ("none?", "any?"))
                items = receiver(call) if quantifies else None
            if items is not None:
                text = f"({document.text_of(items)}).each {{ {crash} }}"
                yield document.lines_of(check), Edit(items.start_byte, items.end_byte, text)


def _tests_each_item(
    document: Document, call: Node, always: tuple[str, ...], given_a_test: tuple[str, ...]
) -> bool:
    """With no block or pattern, `none?` and `any?` only say whether there are items."""
    name = method_name(document, call)
    has_test = bool(arguments(call)) or call.child_by_field_name("block") is not None
    return name in always or (name in given_a_test and has_test)


def _tested(document: Document, node: Node) -> Node:
    node = document.value_of(node)
    return _tested(document, parts(node)[0]) if node.type == "unary" else node


def _checks(document: Document) -> Iterator[tuple[Node, str, Node]]:
    """Each check, its verb and its matcher."""
    for match in document.matches(_QUERY):
        verb, opening = document.text_of(match["verb"]), document.code_of(receiver(match["check"]))
        if verb.startswith("should") or opening.startswith(("expect", "is_expected")):
            yield match["check"], verb, ungrouped(match["matcher"])


def _first_in_chain(matcher: Node) -> Node:
    while inner := receiver(matcher) or matcher.child_by_field_name("left"):
        matcher = inner
    return matcher


def _is_constant(document: Document, subject: Node | None, matcher: Node) -> bool:
    actual = next(map(ungrouped, arguments(subject)), None) if subject else None
    if actual is None:
        return False
    expected = [squeezed(document.code_of(argument)) for argument in arguments(matcher)]
    if expected == [squeezed(document.code_of(actual))]:
        return True
    plain = actual.type == "string" and "#{" not in document.text_of(actual)
    return (plain or actual.type in _LITERALS) and all(
        ungrouped(argument).type in (*_LITERALS, "string") for argument in arguments(matcher)
    )


def _shape(document: Document, name: str, matcher: Node, *, negated: bool) -> _Shape:
    if "snapshot" in name:
        return "snapshot"
    if receiver(matcher) is not None or matcher.child_by_field_name("block") is not None:
        return "value"
    given = [document.code_of(argument) for argument in arguments(matcher)]
    if name in _RAISES:
        vague = negated or given in ([], ["StandardError"], ["Exception"])
    elif negated:
        vague = name in _VAGUE_NEGATED or given == ["nil"]
    else:
        vague = name in _VAGUE or document.text_of(matcher) == "be"
    return "vague" if vague else "value"
