"""A node's code without its layout, for any grammar.

Comments, trailing commas and grouping parentheses are dropped, a space stands only between two
words, and the sides of an equality are put in a fixed order. The result is for comparing, and
need not run.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from covergen_core.api import Node, descendants

_EQUALITIES = frozenset({"==", "!=", "===", "!==", "is", "is not"})
_CLOSERS = frozenset(")]}")
_GROUPS = ("parenthesized_expression", "parenthesized_statements")
_STRINGS = ("string", "string_literal")
_NAMES = ("identifier", "constant", "variable")
_WORDS_MEET = re.compile(r"[\w$][\w$@]")

Span = tuple[int, int]


class Rendering(NamedTuple):
    code: str
    spans: dict[Span, Span]
    """For the bytes of each node, where its code stands in `code`."""


def _is_layout(node: Node) -> bool:
    return node.type.endswith(("comment", "line_continuation"))


def render(data: bytes, top: Node) -> Rendering:
    pieces: list[str] = []
    spans: dict[Span, Span] = {}
    length = 0
    pending: list[Node | bytes | tuple[Span, int]] = [top]
    while pending:
        item = pending.pop()
        if isinstance(item, tuple):
            spans[item[0]] = (item[1], length)
        elif isinstance(item, bytes):
            text = item.decode("utf-8", "replace")
            if text and pieces and _WORDS_MEET.fullmatch(pieces[-1][-1] + text[0]):
                text = f" {text}"
            pieces += [text] if text else []
            length += len(text)
        else:
            pending.append(((item.start_byte, item.end_byte), length))
            pending += reversed(_parts(data, item))
    code = "".join(pieces)
    return Rendering(code, {at: (a + (code[a : a + 1] == " "), b) for at, (a, b) in spans.items()})


def _parts(data: bytes, node: Node) -> list[Node | bytes]:
    """The children that count, and any text between them that the grammar gives no node."""
    children = node.children
    if not children or (node.type.endswith(_STRINGS) and children[0].type not in _STRINGS):
        return [data[node.start_byte : node.end_byte]]
    kept = [child for child in children if not _is_layout(child)]
    if node.type in _GROUPS:
        return [*kept[1:-1]]
    if len(kept) == 3 and kept[1].type in _EQUALITIES and node.type != "token_tree":
        first, second = sorted(kept[::2], key=lambda side: _side_order(data, side))
        return [first, kept[1], second]
    trailing = kept[-2] if kept[1:] and kept[-2].type == "," and kept[-1].type in _CLOSERS else None
    parts: list[Node | bytes] = []
    position = node.start_byte
    for child in children:
        if hidden := data[position : child.start_byte].strip(b" \t\r\n\\"):
            parts.append(hidden)
        if child is not trailing and not _is_layout(child):
            parts.append(child)
        position = child.end_byte
    return [*parts, data[position : node.end_byte].strip()]


def _side_order(data: bytes, side: Node) -> tuple[bool, int, list[bytes], list[bytes]]:
    """A side with names goes before a constant, and a longer one before a shorter."""
    leaves = [
        (leaf.type.endswith(_NAMES), data[leaf.start_byte : leaf.end_byte])
        for leaf in descendants(side)
        if not leaf.children
        and leaf.type not in ("(", ")", ",", "//", "/*", "*/")
        and not _is_layout(leaf)
    ]
    names = [text for is_name, text in leaves if is_name]
    return not names, -len(leaves), [b"" if is_name else text for is_name, text in leaves], names
