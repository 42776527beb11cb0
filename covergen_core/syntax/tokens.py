"""A file's tokens, which stay the same when it is commented or laid out anew."""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import lru_cache

from covergen_core.api import Case, Document, Node

LAYOUT = frozenset(["'", '"', ",", ";", "\n", ""])
"""The tokens that a formatter may add, drop or swap."""

Body = tuple[tuple[int, str], ...]
"""A case's tokens, each with its depth in the tree, which tells a dedent from a reformat."""


def tokens(
    document: Document, lines: Container[int] | None = None, *, strings_only: bool = False
) -> list[str]:
    """The names, literals and punctuation on these lines, in order. Comments are left out."""
    return [
        text
        for line, kind, text in _all_tokens(document)
        if (lines is None or line in lines) and (not strings_only or "string" in kind)
    ]


def is_a_key(document: Document, end: int) -> bool:
    """Whether the literal that ends there is a key or a pattern, and not a value."""
    later = (leaf for leaf, _ in leaves(document.root, range(end, len(document.data))))
    sign = next((leaf for leaf in later if document.text_of(leaf) not in ("'", '"')), None)
    if sign is None or (sign.parent and sign.parent.type.startswith(("ternary", "conditional"))):
        return False
    return document.text_of(sign) in (":", "=>")


def body_of(document: Document, case: Case) -> Body:
    """The same for a case that was moved, renamed or reformatted."""
    own = case_tokens(document, case)
    return tuple((depth - own[0][0], text) for depth, text, _ in own)


@lru_cache(maxsize=4096)
def case_tokens(document: Document, case: Case) -> list[tuple[int, str, int]]:
    """Each with its depth and its offset, less the case's title."""
    return [
        (depth, text, node.start_byte)
        for node, depth in leaves(document.root, range(case.start, case.end))
        if (text := document.text_of(node)) != case.titles[-1]
        if text not in LAYOUT or node.type.endswith(("content", "fragment"))
    ]


@lru_cache(maxsize=32)
def _all_tokens(document: Document) -> list[tuple[int, str, str]]:
    return [
        (document.line_at(leaf.start_byte), leaf.type, document.text_of(leaf))
        for leaf, _ in leaves(document.root)
    ]


def leaves(root: Node, within: range | None = None) -> Iterator[tuple[Node, int]]:
    """The tokens' nodes, each with its depth. With `within`, those that overlap these bytes."""
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if within is not None and (node.end_byte <= within.start or node.start_byte >= within.stop):
            continue
        if node.type.endswith("comment"):
            continue
        # Some grammars give a string's escapes nodes of their own, and its plain text none.
        if not node.type.endswith("string_content") and (children := node.children):
            pending += ((child, depth + 1) for child in reversed(children))
        else:
            yield node, depth
