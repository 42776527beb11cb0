"""What can be told of any language's file: its prose, its names, and what encloses a line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from covergen_core.api import Document, Node

_NAME = re.compile(r"[\w$]+[?!]?")
_PROSE = re.compile("comment|string|content|fragment")
_SHORT_LEAD_IN = 4
_ACCESS = (".", "::", "?.", "&.", "->")
_LABELLED = ("keyword_argument", "pair", "keyed_element")


class Reference(NamedTuple):
    """A name, and what stands before its dot: nothing, a name, or `?` for any other expression."""

    receiver: str
    name: str


@lru_cache(64)
def rows_of(document: Document) -> tuple[str, ...]:
    """The file's lines, indexed by their numbers."""
    return ("", *document.text.split("\n"))


@lru_cache(64)
def prose_lines(document: Document) -> frozenset[int]:
    """The lines that hold only a comment or a docstring."""
    rows, found = rows_of(document), set[int]()
    for node in _nodes(document):
        if "comment" in node.type or _is_docstring(node):
            first = document.line_at(node.start_byte)
            text = document.text_of(node).rstrip().split("\n")
            if rows[first].strip() == text[0].strip():
                found.update(range(first, first + len(text)))
    return frozenset(found)


def code_in(document: Document, lines: Iterable[int]) -> list[int]:
    rows, prose = rows_of(document), prose_lines(document)
    return [number for number in lines if rows[number].strip() and number not in prose]


def names_in(document: Document, lines: Iterable[int]) -> frozenset[str]:
    return frozenset(each.name for each in references_in(document, lines))


def references_in(document: Document, lines: Iterable[int]) -> frozenset[Reference]:
    """The names that the code uses. A word in a comment or a string is not one, nor is a label."""
    by_line = _references_by_line(document)
    return frozenset(each for line in lines for each in by_line.get(line, ()))


@lru_cache(64)
def _references_by_line(document: Document) -> dict[int, set[Reference]]:
    found: dict[int, set[Reference]] = {}
    leaves = sorted((n for n in _nodes(document) if not n.children), key=lambda n: n.start_byte)
    texts = ["", "", "", *map(document.text_of, leaves), ""]
    for index, node in enumerate(leaves):
        further, before, dot, text, after = texts[index : index + 5]
        if not (node.is_named and _NAME.fullmatch(text)) or _PROSE.search(node.type):
            continue
        if after in ("=", ":") and node.parent and node.parent.type in _LABELLED:
            continue
        is_name = _NAME.fullmatch(before) and further not in _ACCESS
        receiver = "" if dot not in _ACCESS else before if is_name else "?"
        found.setdefault(document.line_at(node.start_byte), set()).add(Reference(receiver, text))
    return found


def with_comment_above(document: Document, lines: range, most: int) -> range:
    start, prose = lines.start, prose_lines(document)
    while start - 1 in prose and lines.start - start < most:
        start -= 1
    return range(start, lines.stop)


def piece_around(document: Document, line: int, most: int) -> range:
    """The largest short piece of syntax that holds the line, so that no call is cut in half."""
    node = document.root
    while inner := next((n for n in node.named_children if line in document.lines_of(n)), None):
        if len(lines := document.lines_of(node := inner)) <= most:
            return lines
    return range(line, line + 1)


def headers_around(document: Document, line: int) -> set[int]:
    """The lines that open the blocks around this one: a class, a module, a condition."""
    rows, prose = rows_of(document), prose_lines(document)
    depth, found = _indent(rows[line]), set[int]()
    for number in range(line - 1, 0, -1):
        if not depth:
            break
        text = rows[number]
        if text.strip() and number not in prose and _indent(text) < depth:
            found.add(number)
            # A closing bracket only ends a header that began further up.
            depth = _indent(text) + text.lstrip().startswith((")", "]", ">"))
    # An `else` or an `except` means little without what it follows.
    for statement in document.root.named_children if found else ():
        span = document.lines_of(statement)
        if min(found) in span[:_SHORT_LEAD_IN]:
            found.update(range(span.start, min(found)))
    return found


def _nodes(document: Document) -> Iterator[Node]:
    pending = [document.root]
    while pending:
        yield (node := pending.pop())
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
