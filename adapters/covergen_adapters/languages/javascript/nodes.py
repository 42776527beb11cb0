"""Small questions about syntax nodes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from covergen_core.api import Document, Node, ancestors

FUNCTIONS = frozenset(
    {
        "arrow_function",
        "function_expression",
        "function_declaration",
        "generator_function",
        "generator_function_declaration",
        "method_definition",
    }
)
_WRAPPERS = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
)
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.S)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def is_typescript(path: str) -> bool:
    return path.endswith((".ts", ".tsx", ".mts", ".cts"))


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def kind(node: Node | None) -> str:
    return node.type if node else ""


def bare(node: Node) -> Node:
    """The expression inside any parentheses and type assertions."""
    while node.type in _WRAPPERS and (inner := parts(node)):
        node = inner[0]
    return node


def holder(node: Node) -> Node:
    """What uses the expression, looking through parentheses and type assertions."""
    return next((outer for outer in ancestors(node) if outer.type not in _WRAPPERS), node)


def contains(outer: Node | None, inner: Node) -> bool:
    return (
        outer is not None
        and outer.start_byte <= inner.start_byte
        and inner.end_byte <= outer.end_byte
    )


def function_around(node: Node) -> Node | None:
    return next((outer for outer in ancestors(node) if outer.type in FUNCTIONS), None)


def own_nodes(function: Node) -> Iterator[Node]:
    """What is in a function, and not in another function within it."""
    pending = list(function.named_children)
    while pending:
        node = pending.pop()
        yield node
        if node.type not in FUNCTIONS:
            pending += node.named_children


def arguments(call: Node | None) -> list[Node]:
    found = field(call, "arguments")
    return parts(found) if kind(found) == "arguments" else []


def chain(document: Document, node: Node | None) -> list[str]:
    """The names in a callee: `it.skip.each(rows)` gives it, skip, each. An unnamed head is ""."""
    names = []
    while node is not None and node.type != "identifier":
        if node.type == "member_expression":
            names.append(document.text_of(field(node, "property")))
            node = field(node, "object")
        elif node.type == "call_expression":
            node = field(node, "function")
        elif node.type in _WRAPPERS or node.type == "await_expression":
            node = next(iter(parts(node)), None)
        else:
            node = None
    return [document.text_of(node), *reversed(names)]


def unescape(text: str) -> str:
    """What the inside of a string literal stands for."""

    def character(escape: re.Match[str]) -> str:
        if digits := escape[1] or escape[2] or escape[3]:
            return chr(min(int(digits, 16), 0x10FFFF))
        return _ESCAPED.get(escape[4], escape[4])

    units = _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "replace")


def string_value(document: Document, node: Node | None) -> str | None:
    """The value of a string, or of a template with nothing substituted."""
    if node is None or node.type not in ("string", "template_string"):
        return None
    if any(part.type == "template_substitution" for part in node.named_children):
        return None
    return unescape(document.text_of(node)[1:-1])


def wraps_function(value: Node) -> bool:
    """Whether this is a call that is given a function, perhaps through more calls and casts."""
    if value.type in ("as_expression", "satisfies_expression", "parenthesized_expression"):
        return wraps_function(parts(value)[0])
    given = parts(field(value, "arguments")) if value.type == "call_expression" else []
    functions = ("arrow_function", "function_expression", "generator_function")
    return any(each.type in functions or wraps_function(each) for each in given)
