"""What can be told of any language's file: its prose, its names, and what encloses a line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from covergen_core.api import Document, Node

_NAME = re.compile(r"[\w$]+[?!]?")
_SHORT_LEAD_IN = 4


@lru_cache(64)
def rows_of(document: Document) -> tuple[str, ...]:
    """The file's lines, indexed by their numbers."""
    return ("", *document.text.split("\n"))


@lru_cache(64)
def prose_lines(document: Document) -> frozenset[int]:
    """The lines that hold only a comment or a docstring."""
    rows, found = rows_of(document), set[int]()
    for node in _nodes(document, range(1, len(rows))):
        if "comment" in node.type or _is_docstring(node):
            first = document.line_at(node.start_byte)
            text = document.text_of(node).rstrip().split("\n")
            if rows[first].strip() == text[0].strip():
                found.update(range(first, first + len(text)))
    return frozenset(found)


def names_in(document: Document, lines: range) -> frozenset[str]:
    """The names that the code uses. A word in a comment or a string is not one."""
    leaves = (node for node in _nodes(document, lines) if node.is_named and not node.children)
    return frozenset(
        text
        for node in leaves
        if not re.search("comment|string|content|fragment", node.type)
        and _NAME.fullmatch(text := document.text_of(node))
    )


def with_comment_above(document: Document, lines: range, most: int) -> range:
    start, prose = lines.start, prose_lines(document)
    while start - 1 in prose and lines.start - start < most:
        start -= 1
    return range(start, lines.stop)


def headers_around(document: Document, line: int) -> set[int]:
    """The lines that open the blocks around this one: a class, a module, a condition."""
    rows, prose = rows_of(document), prose_lines(document)
    depth, found = _indent(rows[line]), set[int]()
    for number in range(line - 1, 0, -1):
        text = rows[number]
        if depth and text.strip() and number not in prose and _indent(text) < depth:
            found.add(number)
            # A closing bracket only ends a header that began further up.
            depth = _indent(text) + text.lstrip().startswith((")", "]", ">"))
    # An `else` or an `except` means little without what it follows.
    for statement in document.root.named_children if found else ():
        span = document.lines_of(statement)
        if min(found) in span[:_SHORT_LEAD_IN]:
            found.update(range(span.start, min(found)))
    return found


def _nodes(document: Document, lines: range) -> Iterator[Node]:
    pending = [document.root]
    while pending:
        node = pending.pop()
        span = document.lines_of(node)
        if span.start < lines.stop and lines.start < span.stop:
            yield node
            pending.extend(node.children)


def _is_docstring(node: Node) -> bool:
    """A string that opens a block and is not its value."""
    if node.type != "string" or node.parent is None:
        return False
    statement = node.parent if node.parent.type == "expression_statement" else node
    return (
        statement.parent is not None
        and statement.parent.type in ("block", "module")
        and statement.prev_named_sibling is None
        and statement.next_named_sibling is not None
    )


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
