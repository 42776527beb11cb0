"""Reads the shape of minitest's `assert_*`, `refute_*`, `must_*` and `wont_*`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from covergen_adapters.languages.ruby.nodes import arguments, method_name, parts, receiver
from covergen_core.api import Assertion, Document, Node, descendants

_ASSERTS = ("assert", "refute")
_EXPECTS = ("must_", "wont_")
_WRAPPERS = ("_", "value", "expect")
_TYPES = ("kind_of", "instance_of", "respond_to", "nothing_raised")
_VAGUE_NEGATED = ("nil", "empty", "equal", "same")
_LITERALS = ("true", "false", "nil", "integer", "float", "simple_symbol")
_ANY_ERROR: tuple[list[str], ...] = ([], ["StandardError"], ["Exception"])


def minitest_assertions(document: Document) -> Iterator[Assertion]:
    for call in descendants(document.root):
        name, subject = method_name(document, call), receiver(call)
        if name.split("_")[0] in _ASSERTS and (subject is None or subject.type == "self"):
            operands = arguments(call)
        elif name.startswith(_EXPECTS) and subject is not None:
            wrapped = method_name(document, subject) in _WRAPPERS and receiver(subject) is None
            operands = [*arguments(call), *(arguments(subject) if wrapped else [subject])]
        elif name == "verify" and subject is not None and not arguments(call):
            operands = []
        else:
            continue
        words = name.split("_")[1:]
        negated = name.startswith(("refute", "wont")) or words[:1] == ["not"]
        kind = "_".join(word for word in words if word not in ("be", "not"))
        is_truth = not kind and name.startswith(_ASSERTS) and bool(operands)
        yield Assertion(
            name=name,
            line=document.line_at(call.start_byte),
            shape=_shape(document, kind, operands[:1] if is_truth else operands, negated=negated),
            truth_of=(method_name(document, operands[0]) or None) if is_truth else None,
        )


def _shape(
    document: Document, kind: str, operands: Sequence[Node], *, negated: bool
) -> Literal["value", "vague", "constant", "snapshot"]:
    if "snapshot" in kind:
        return "snapshot"
    if kind in ("raises", "raise"):
        return "vague" if [*map(document.text_of, operands)] in _ANY_ERROR else "value"
    if not kind and operands and operands[0].type == "binary":
        return "constant" if _cannot_fail(document, parts(operands[0])) else "value"
    if kind in ("", "equal", "same", "nil") and _cannot_fail(document, operands[:2]):
        return "constant"
    if not kind:
        return "vague" if operands and not negated else "value"
    return "vague" if kind in _TYPES or (negated and kind in _VAGUE_NEGATED) else "value"


def _cannot_fail(document: Document, operands: Sequence[Node]) -> bool:
    """Whether it compares only literals, or a thing with itself."""
    if len(operands) == 2 and _tokens(document, operands[0]) == _tokens(document, operands[1]):
        return True
    return bool(operands) and all(
        node.type in _LITERALS
        or (node.type == "string" and all(part.type != "interpolation" for part in parts(node)))
        for node in operands
    )


def _tokens(document: Document, node: Node) -> list[str]:
    leaves = (each for each in descendants(node) if not each.children and each.type != "comment")
    return [document.text_of(leaf) for leaf in leaves if leaf.type not in ("(", ")", '"', ",")]
