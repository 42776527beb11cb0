"""Where values go. Ruby returns whatever a body evaluates last, so that has to be worked out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from covergen_adapters.languages.ruby.nodes import BLOCKS, METHODS, method_name, parts
from covergen_core.api import Document, Node, ancestors

Use = Literal["returned", "dropped", "used"]

SEQUENCES = ("body_statement", "block_body", "then", "else", "begin", "do", "ensure")
_CLAUSES = ("rescue", "else", "ensure")
_BRANCHING = (
    *("if", "unless", "elsif", "conditional", "if_modifier", "unless_modifier", "rescue_modifier"),
    *("case", "case_match", "when", "in_clause", "rescue", "parenthesized_statements"),
)
_LOOPS = ("while", "until", "for", "while_modifier", "until_modifier")
_TESTED = ("condition", "value", "pattern", "guard", "exceptions", "variable")
# The block's value becomes part of the call's.
_MAPPERS = (
    *("map", "map!", "collect", "flat_map", "filter_map", "sum", "inject", "reduce", "to_h"),
    *(
        "transform_values",
        "fetch",
        "then",
        "yield_self",
        "gsub",
        "sub",
        "synchronize",
        "with_index",
    ),
    *("lambda", "proc", "define_method", "define_singleton_method", "transaction", "catch"),
)
_ITERATORS = ("times", "upto", "downto", "step", "loop", "reverse_each")


def use_of(document: Document, node: Node) -> Use:
    """What becomes of the node's value."""
    parent = node.parent
    if parent is None or parent.type in ("program", "class", "module", "singleton_class", "ensure"):
        return "dropped"
    if parent.type in METHODS:
        return _use_in_method(document, parent, node)
    if parent.type in BLOCKS:
        return _use_in_block(document, parent) if node.type in SEQUENCES else "used"
    if parent.type == "argument_list" and parent.parent and parent.parent.type == "return":
        return "returned"
    if any(node in parent.children_by_field_name(field) for field in _TESTED):
        return "used"
    if parent.type in _LOOPS:
        return "dropped"
    if parent.type in SEQUENCES:
        return use_of(document, parent) if _is_last(parent, node) else "dropped"
    return use_of(document, parent) if parent.type in _BRANCHING else "used"


def leaves(node: Node) -> Iterator[Node]:
    """The plain expressions under a statement, one for each way through it."""
    if node.type not in (*SEQUENCES, *_BRANCHING, *_LOOPS):
        yield node
        return
    tested = [child for field in _TESTED for child in node.children_by_field_name(field)]
    for child in parts(node):
        if child not in tested:
            yield from leaves(child)


def is_iterator(name: str) -> bool:
    """Whether the call runs its block for the effects alone."""
    return name in _ITERATORS or (name.startswith("each") and name != "each_with_object")


def runs_later(node: Node) -> bool:
    """Whether the node is in a method or block, and not run as the file loads."""
    return any(outer.type in (*METHODS, *BLOCKS) for outer in ancestors(node))


def enclosing_method(document: Document, node: Node) -> str:
    method = next((outer for outer in ancestors(node) if outer.type in METHODS), None)
    return document.text_of(method.child_by_field_name("name")) if method else ""


def _is_last(sequence: Node, node: Node) -> bool:
    if node.type in _CLAUSES:
        return node.type != "ensure"
    members = parts(sequence)
    if any(member.type == "else" for member in members):
        return False
    return node == [member for member in members if member.type not in _CLAUSES][-1]


def _use_in_method(document: Document, method: Node, node: Node) -> Use:
    if node != method.child_by_field_name("body"):
        return "used"
    name = method.child_by_field_name("name")
    silent = name is not None and (name.type == "setter" or document.text_of(name) == "initialize")
    return "dropped" if silent else "returned"


def _use_in_block(document: Document, block: Node) -> Use:
    call = block.parent
    name = method_name(document, call) if call else ""
    if name in _MAPPERS or (call is not None and call.type == "lambda"):
        return "returned"
    return "dropped" if is_iterator(name) or name in ("tap", "each_with_object") else "used"
