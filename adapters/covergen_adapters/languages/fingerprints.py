"""Tells when two helpers are the same code.

`Document.code_of` will not do: without indentation and parentheses, different code looks alike.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from covergen_core.api import Document, Node

Fingerprint = tuple[str, ...]

_LAYOUT = ("comment", "line_continuation")
_QUOTE = re.compile(r"""[a-zA-Z]*['"]+""")
# Elsewhere the shape of the tree says all that a semicolon or a trailing comma does.
_PUNCTUATED = ("token_tree", "array_expression", "array_type", "for_clause", "subscript")
_SYNONYMS = {"do_block": "block", "body_statement": "block_body"}


def fingerprint(
    document: Document, top: Node, is_ignored: Callable[[Node], bool] = lambda node: False
) -> Fingerprint:
    """A node's structure and words, whatever its layout, quotes and comments."""
    found: list[str] = []
    pending: list[Node | str] = [top]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            found.append(node)
        elif not node.children or node.type.endswith("string_content"):
            found.append(_word(document, node))
        else:
            inner = [part for part in _parts(document, node) if not _is_out(part, is_ignored)]
            if node.type == "parenthesized_expression":
                pending += reversed(inner[1:-1])
            elif inner:
                pending += ["</>", *reversed(inner), f"<{_SYNONYMS.get(node.type, node.type)}>"]
    return tuple(filter(None, found))


def twin_of(name: str, code: Fingerprint, existing: Mapping[str, Fingerprint]) -> str | None:
    """The numbered name under which an earlier merge has put this same helper."""
    for other, theirs in existing.items():
        is_numbered = re.fullmatch(rf"{re.escape(name)}_?\d+", other)
        if is_numbered and code == tuple(name if word == other else word for word in theirs):
            return other
    return None


def _is_out(part: Node | str, is_ignored: Callable[[Node], bool]) -> bool:
    return not isinstance(part, str) and is_ignored(part)


def _word(document: Document, leaf: Node) -> str:
    text = document.text_of(leaf)
    if leaf.type == "jsx_text":
        return re.sub(r"\s*\n\s*", "\n", text).strip("\n").replace("\n", " ")
    is_delimiter = not leaf.is_named or leaf.type in ("string_start", "string_end")
    return text.replace("'", '"') if is_delimiter and _QUOTE.fullmatch(text) else text


def _parts(document: Document, node: Node) -> list[Node | str]:
    """The children that count, and any text between them that the grammar gives no node."""
    parts: list[Node | str] = []
    position = node.start_byte
    for child in node.children:
        if hidden := document.data[position : child.start_byte].strip(b" \t\n\\;"):
            parts.append(hidden.decode())
        is_separator = child.type in (";", "\n") and node.type not in _PUNCTUATED
        if not is_separator and not child.type.endswith(_LAYOUT):
            parts.append(child)
        position = child.end_byte
    last = [part.type for part in parts[-2:] if not isinstance(part, str)]
    is_tuple = node.type in _PUNCTUATED and last == [",", ")"]
    if last in ([",", ")"], [",", "]"], [",", "}"]) and not is_tuple and node.type != "subscript":
        del parts[-2]
    return parts
