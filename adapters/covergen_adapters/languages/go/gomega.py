"""The checks of Gomega, such as `Expect(total).To(Equal(3))`."""

from __future__ import annotations

from typing import Literal

from covergen_adapters.languages.go.ginkgo import callee_of
from covergen_adapters.languages.go.tree import items
from covergen_core.api import Document, Node

_SUBJECTS = ("Expect", "Ω", "Eventually", "Consistently")
_NEGATIONS = ("NotTo", "ToNot", "ShouldNot")
_VAGUE = ("HaveOccurred", "Succeed", "Panic", "BeAssignableToTypeOf")
_VAGUE_WHEN_NEGATED = ("BeNil", "BeEmpty", "BeZero")


def expectation_of(
    document: Document, call: Node
) -> tuple[str, Literal["value", "vague"], list[Node]] | None:
    """The matcher's name, its shape, and the values that it compares."""
    verb, given = callee_of(document, call), _arguments(call)
    subject = _subject(document, call) if verb in ("To", "Should", *_NEGATIONS) else None
    if subject is None or not given:
        return None
    matcher, is_negated = given[0], verb in _NEGATIONS
    while callee_of(document, matcher) == "Not" and _arguments(matcher):
        matcher, is_negated = _arguments(matcher)[0], not is_negated
    name = callee_of(document, matcher) or verb
    is_vague = name in _VAGUE or (is_negated and name in _VAGUE_WHEN_NEGATED)
    actual = _arguments(subject)[callee_of(document, subject).endswith("WithOffset") :]
    return name, "vague" if is_vague else "value", [*actual[:1], *_arguments(matcher)[:1]]


def _subject(document: Document, call: Node | None) -> Node | None:
    """The `Expect(...)` that a chain of calls starts from."""
    while call and callee_of(document, call).removesuffix("WithOffset") not in _SUBJECTS:
        function = call.child_by_field_name("function")
        call = function.child_by_field_name("operand") if function else None
    return call


def _arguments(call: Node) -> list[Node]:
    return items(call.child_by_field_name("arguments"))
