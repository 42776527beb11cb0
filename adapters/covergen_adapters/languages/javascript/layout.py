"""Whitespace, quotes and semicolons: reading a file's habits, and following them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from covergen_adapters.languages.javascript.nodes import kind, parts
from covergen_core.api import Document, Edit, Node, descendants

_TERMINATED = frozenset(
    {
        "expression_statement",
        "import_statement",
        "lexical_declaration",
        "variable_declaration",
        "return_statement",
        "throw_statement",
    }
)
_BLOCKS = ("program", "statement_block")
_PRAGMA = re.compile(r"@(?:jest|vitest)-environment|@ts-nocheck|@jsx|@flow|@license|^///|Copyright")


@dataclass(frozen=True)
class Style:
    indent: str
    quote: str
    semicolon: str


def style_of(document: Document) -> Style:
    quotes: Counter[str] = Counter()
    endings: Counter[str] = Counter()
    indents: Counter[str] = Counter()
    for node in descendants(document.root):
        if node.type == "string" and node.is_named and kind(node.parent) != "jsx_attribute":
            quotes[chr(document.data[node.start_byte])] += 1
        elif node.type in _TERMINATED and kind(node.parent) in _BLOCKS:
            endings[";" if kind(node.children[-1]) == ";" else ""] += 1
        elif node.type == "statement_block" and (inner := parts(node)):
            outer = indent_at(document, node.end_byte - 1)
            if step := indent_at(document, inner[0].start_byte).removeprefix(outer):
                indents[step] += 1
    return Style(_commonest(indents, "  "), _commonest(quotes, '"'), _commonest(endings, ";"))


def restyled(document: Document, style: Style) -> Document:
    """The file in another's style, where that cannot change what it means."""
    own = style_of(document)
    if own == style:
        return document
    edits = [edit for node in descendants(document.root) for edit in _mend(document, node, style)]
    for start, blank in _indents(document, document.root, 0, len(document.data)):
        depth = len(re.findall(f"\\A(?:{own.indent})*", blank)[0]) // len(own.indent)
        edits.append(Edit(start, start + depth * len(own.indent), style.indent * depth))
    return document.reparse(document.edited(edits))


def moved(document: Document, statement: Node, indent: str) -> str:
    """A statement with its comments, indented afresh. Template literals keep their text."""
    start, end = _with_comments(document, statement)
    old = indent_at(document, start)
    pieces, position = [indent.encode()], start
    for line, blank in _indents(document, statement, start + 1, end):
        pieces += [document.data[position:line], (indent + blank.removeprefix(old)).encode()]
        position = line + len(blank)
    return b"".join([*pieces, document.data[position:end]]).decode()


def extent(document: Document, statement: Node) -> tuple[int, int]:
    """A statement with its comments, as whole lines where it has them to itself."""
    start, end = _with_comments(document, statement)
    first, last = _line_start(document, start), line_end(document, end)
    if document.data[first:start].strip() or document.data[end:last].strip():
        return start, end
    return first, min(last + 1, len(document.data))


def removed(document: Document, spans: Iterable[tuple[int, int]]) -> str:
    """The text less these spans, and less the blank lines that only set them apart."""
    data = document.data
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and not data[joined[-1][1] : start].strip():
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    edits = []
    for start, end in joined:
        before, after = data[:start], data[end:]
        if not after.strip() or after.lstrip(b" \t").startswith(b"}"):
            start -= max(0, len(before) - len(before.rstrip(b"\n")) - 1)
        elif not before or before.endswith((b"\n\n", b"{\n")):
            end += len(after) - len(after.lstrip(b"\n"))
        edits.append(Edit(start, end, ""))
    return document.edited(edits)


def indent_at(document: Document, offset: int) -> str:
    line = document.data[_line_start(document, offset) : offset]
    return line[: len(line) - len(line.lstrip(b" \t"))].decode()


def line_end(document: Document, offset: int) -> int:
    found = document.data.find(b"\n", offset)
    return len(document.data) if found < 0 else found


def end_with_comment(document: Document, statement: Node) -> int:
    after = statement.next_named_sibling
    trailing = after is not None and after.type == "comment"
    if (
        after
        and trailing
        and not document.data[statement.end_byte : after.start_byte].strip(b" \t")
    ):
        return after.end_byte
    return statement.end_byte


def _with_comments(document: Document, statement: Node) -> tuple[int, int]:
    start, above = statement.start_byte, statement.prev_named_sibling
    while (
        above is not None
        and above.type == "comment"
        and document.data.count(b"\n", above.end_byte, start) <= 1
        and not document.data[_line_start(document, above.start_byte) : above.start_byte].strip()
        and not _PRAGMA.search(document.text_of(above))
    ):
        start, above = above.start_byte, above.prev_named_sibling
    return start, end_with_comment(document, statement)


def _line_start(document: Document, offset: int) -> int:
    return document.data.rfind(b"\n", 0, offset) + 1


def _indents(document: Document, code: Node, start: int, end: int) -> Iterator[tuple[int, str]]:
    """The offset and indentation of each line of code that starts in a span."""
    literals = [
        (node.start_byte, node.end_byte)
        for node in descendants(code)
        if node.type in ("template_string", "string")
    ]
    for line in re.compile(rb"^[ \t]*(?=\S)", re.M).finditer(document.data, start, end):
        if not any(first < line.start() < last for first, last in literals):
            yield line.start(), line[0].decode()


def _mend(document: Document, node: Node, style: Style) -> Iterator[Edit]:
    if node.type == "string" and node.is_named and kind(node.parent) != "jsx_attribute":
        inside = document.text_of(node)[1:-1]
        if not re.search("['\"]", inside):
            yield Edit(node.start_byte, node.start_byte + 1, style.quote)
            yield Edit(node.end_byte - 1, node.end_byte, style.quote)
    elif node.type in _TERMINATED and kind(node.parent) in _BLOCKS:
        last = node.children[-1]
        if style.semicolon and last.type not in (";", "comment"):
            yield Edit(node.end_byte, node.end_byte, ";")
        elif not style.semicolon and last.type == ";" and _ends_by_itself(document, node):
            yield Edit(last.start_byte, last.end_byte, "")


def _ends_by_itself(document: Document, statement: Node) -> bool:
    after = statement.next_named_sibling
    while after is not None and after.type == "comment":
        after = after.next_named_sibling
    return after is None or (
        b"\n" in document.data[statement.end_byte : after.start_byte]
        and document.data[after.start_byte] not in b"([`+-/<"
    )


def _commonest(counts: Counter[str], default: str) -> str:
    return counts.most_common(1)[0][0] if counts else default
