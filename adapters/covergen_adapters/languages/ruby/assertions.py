"""Reads the shape of each `expect(...).to` and `should`."""

from __future__ import annotations

from typing import Literal

from covergen_adapters.languages.ruby.nodes import arguments, method_name, receiver, squeezed
from covergen_core.api import Assertion, Document, Node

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
    found = []
    for match in document.matches(_QUERY):
        subject, verb = receiver(match["check"]), document.text_of(match["verb"])
        opening = document.text_of(subject)
        if not verb.startswith("should") and not opening.startswith(("expect", "is_expected")):
            continue
        matcher = _first_in_chain(match["matcher"])
        name = method_name(document, matcher) or document.text_of(matcher)
        if _is_constant(document, subject, matcher):
            shape: _Shape = "constant"
        else:
            shape = _shape(document, name, match["matcher"], negated="not" in verb)
        line = document.line_at(match["check"].start_byte)
        found.append(Assertion(name=name, line=line, shape=shape))
    return found


def _first_in_chain(matcher: Node) -> Node:
    while inner := receiver(matcher) or matcher.child_by_field_name("left"):
        matcher = inner
    return matcher


def _is_constant(document: Document, subject: Node | None, matcher: Node) -> bool:
    actual = next(iter(arguments(subject)), None) if subject else None
    if actual is None:
        return False
    expected = [squeezed(document.text_of(argument)) for argument in arguments(matcher)]
    if expected == [squeezed(document.text_of(actual))]:
        return True
    plain = actual.type == "string" and "#{" not in document.text_of(actual)
    return (plain or actual.type in _LITERALS) and all(
        argument.type in (*_LITERALS, "string") for argument in arguments(matcher)
    )


def _shape(document: Document, name: str, matcher: Node, *, negated: bool) -> _Shape:
    if "snapshot" in name:
        return "snapshot"
    if receiver(matcher) is not None or matcher.child_by_field_name("block") is not None:
        return "value"
    given = [document.text_of(argument) for argument in arguments(matcher)]
    if name in _RAISES:
        vague = negated or given in ([], ["StandardError"], ["Exception"])
    elif negated:
        vague = name in _VAGUE_NEGATED or given == ["nil"]
    else:
        vague = name in _VAGUE or document.text_of(matcher) == "be"
    return "vague" if vague else "value"
