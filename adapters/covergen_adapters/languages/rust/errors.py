"""Tests that fail by returning an `Err`: which errors they make, and which they only pass on."""

from __future__ import annotations

import re
from collections.abc import Sequence

from covergen_adapters.languages.rust import flow
from covergen_adapters.languages.rust.items import STRINGS, is_test_file, items_under, words_in
from covergen_adapters.languages.rust.tokens import macro_name
from covergen_core.api import Document, Node, ancestors, descendants

_HOLE = re.compile(r"\{[^{}]*\}|\\.", re.DOTALL)
_PASS_ERRORS_ON = (".try_for_each", ".try_fold", ".and_then")
_MATCHING = ("match_arm", "if_expression")


def made_error(document: Document, node: Node) -> Node | None:
    """What `node` fails with, if it is a `bail!`, an `ensure!` or a returned `Err` of its own."""
    if node.type == "macro_invocation":
        return node if macro_name(document, node) in ("bail", "ensure") else None
    if not _is_err(document, node) or not _leaves(document, node):
        return None
    error = document.value_of(flow.arguments_of(node)[0])
    worded = any(inner.type in STRINGS for inner in descendants(error))
    return error if worded or not words_in(document, error) & _caught(document, node) else None


def made_the_error(document: Document, test: Node, reported: str) -> bool:
    """Whether the error that a test function returned was made by it, or by a helper of its own.

    Where it also passes errors on, the report has to read like one that it makes.
    """
    functions = _with_helpers(document, test)
    nodes = [node for function in functions for node in descendants(function)]
    made = [error for node in nodes if (error := made_error(document, node))]
    names = {document.text_of(function.child_by_field_name("name")) for function in functions}
    passes_on = any(node.type == "?" for node in nodes) or any(
        not made_error(document, result) and _called(document, result) not in ("Ok", *names)
        for result in flow.returned(document, test)
    )
    return any(not passes_on or _reads_like(document, error, reported) for error in made)


def _with_helpers(document: Document, test: Node) -> list[Node]:
    """The test, and the functions beside it that it calls, however indirectly."""
    siblings = items_under(document, test.parent or test)
    beside = {i.name: i.node for path, i in siblings if i.kind == "function_item" and not path}
    if test.parent == document.root and not is_test_file(document):
        beside = {}
    found = [test]
    for function in found:
        found += [beside.pop(name) for name in words_in(document, function) if name in beside]
    return found


def _reads_like(document: Document, error: Node, reported: str) -> bool:
    texts = [document.text_of(n) for n in descendants(error) if n.type == "string_content"]
    if not texts:  # A variant or a struct, which is reported under its name.
        texts = re.findall(r"^(?:\w+::)*([A-Z]\w*)", document.code_of(error))
    return any(_holds_in_order(reported, _HOLE.split(text)) for text in texts)


def _holds_in_order(text: str, pieces: Sequence[str]) -> bool:
    position = 0
    for piece in pieces:
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return any(piece.strip() for piece in pieces)


def _called(document: Document, node: Node) -> str:
    return document.code_of(node.child_by_field_name("function"))


def _is_err(document: Document, node: Node) -> bool:
    return _called(document, node) == "Err" and len(flow.arguments_of(node)) == 1


def _leaves(document: Document, node: Node) -> bool:
    around = (o for o in ancestors(node) if o.type == "function_item" or _is_step(document, o))
    function = next(around, None)
    raised = node.parent is not None and node.parent.type == "try_expression"
    return raised or (function is not None and node in flow.returned(document, function))


def _is_step(document: Document, node: Node) -> bool:
    """Whether it is a closure whose `Err` ends a chain of calls. Any other may be a fake."""
    call = node.parent.parent if node.type == "closure_expression" and node.parent else None
    return call is not None and _called(document, call).endswith(_PASS_ERRORS_ON)


def _caught(document: Document, node: Node) -> set[str]:
    """The variables that an `Err(..)` pattern around `node` binds."""
    branches = (outer for outer in ancestors(node) if outer.type in _MATCHING)
    holders = (branch.child_by_field_name("condition") or branch for branch in branches)
    patterns = (document.code_of(holder.child_by_field_name("pattern")) for holder in holders)
    return {name for pattern in patterns for name in re.findall(r"^Err\((\w+)\)", pattern)}
