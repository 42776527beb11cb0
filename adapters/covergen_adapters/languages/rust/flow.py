"""Where values leave a function."""

from __future__ import annotations

import re
from collections.abc import Iterator

from covergen_adapters.languages.rust.items import COMMENTS
from covergen_adapters.languages.rust.tokens import macro_name
from covergen_core.api import Document, Node, ancestors, descendants, ungrouped

_BODIES = ("function_item", "closure_expression", "async_block")
_WITHOUT_VALUE = (
    *("return_expression", "break_expression", "continue_expression", "unit_expression"),
    *("while_expression", "for_expression", "let_declaration", "empty_statement"),
    *("assignment_expression", "compound_assignment_expr", "closure_expression", "async_block"),
)
_DIVERGING = ("panic", "unreachable", "todo", "unimplemented", "bail")
_PIECE = re.compile(r"\\u\{\w+\}|\\x\w\w|\\.|[A-Za-z0-9]", re.DOTALL)
_WRAPPED = {"z": "a", "Z": "A", "9": "0"}


def results(document: Document, node: Node | None) -> Iterator[Node]:
    """The expressions that may give `node` its value: the ends of its branches."""
    node = node and ungrouped(node)
    if node is None or node.type in _WITHOUT_VALUE or node.type.endswith("_item"):
        return
    children = [child for child in node.named_children if child.type not in COMMENTS]
    if node.type in ("block", "unsafe_block", "else_clause", "expression_statement"):
        if children and node.children[-1].type != ";":
            yield from results(document, children[-1])
    elif node.type == "if_expression":
        yield from results(document, node.child_by_field_name("consequence"))
        yield from results(document, node.child_by_field_name("alternative"))
    elif node.type == "match_expression":
        for arm in children[-1].named_children:
            yield from results(document, arm.child_by_field_name("value"))
    elif node.type == "loop_expression":
        for inner in descendants(node):
            if inner.type == "break_expression" and _nearest(inner, "loop_expression") == node:
                values = [
                    child
                    for child in inner.named_children
                    if child.type not in ("label", *COMMENTS)
                ]
                yield from results(document, next(iter(values), None))
    elif node.type != "macro_invocation" or macro_name(document, node) not in _DIVERGING:
        yield node


def returned(document: Document, function: Node) -> Iterator[Node]:
    body = function.child_by_field_name("body")
    yield from results(document, body)
    for node in descendants(body) if body else ():
        if node.type == "return_expression" and _nearest(node, *_BODIES) == function:
            yield from results(document, next(reversed(node.named_children), None))


def return_type(document: Document, function: Node) -> str:
    return document.code_of(function.child_by_field_name("return_type"))


def runs_at_compile_time(document: Document, node: Node) -> bool:
    holder = _nearest(node, "function_item", "const_item", "static_item", "const_block")
    return holder is None or holder.type != "function_item" or is_const(document, holder)


def is_const(document: Document, function: Node) -> bool:
    modifiers = [child for child in function.children if child.type == "function_modifiers"]
    return any("const" in document.text_of(child) for child in modifiers)


def effect_call(document: Document, node: Node) -> Node | None:
    """The call in `call()`, `call()?`, `call().await` or `call().unwrap()`."""
    while True:
        function = node.child_by_field_name("function")
        method = document.text_of(function.child_by_field_name("field")) if function else ""
        if node.type in ("try_expression", "await_expression"):
            node = node.named_children[0]
        elif function and method in (
            "unwrap",
            "expect",
            "ok",
            "map_err",
            "context",
            "with_context",
        ):
            node = function.named_children[0]
        elif node.type == "call_expression":
            is_constructor = document.text_of(function).rpartition("::")[2][:1].isupper()
            return node if method or not is_constructor else None
        elif node.type == "macro_invocation":
            return node if macro_name(document, node) in ("write", "writeln") else None
        else:
            return None


def arguments_of(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    children = arguments.named_children if arguments else ()
    return [
        ungrouped(child) for child in children if child.type not in (*COMMENTS, "attribute_item")
    ]


def scrambled(literal: str) -> str:
    """A string literal with every letter and digit changed, and its escapes kept."""
    start, end = literal.index('"') + 1, literal.rindex('"')

    def shifted(piece: re.Match[str]) -> str:
        text = piece[0]
        return text if len(text) > 1 else _WRAPPED.get(text) or chr(ord(text) + 1)

    inner = _PIECE.sub(shifted, literal[start:end])
    return literal[:start] + (inner if inner != literal[start:end] else f"~{inner}") + literal[end:]


def _nearest(node: Node, *kinds: str) -> Node | None:
    return next((outer for outer in ancestors(node) if outer.type in kinds), None)
