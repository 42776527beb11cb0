"""tree-sitter behind the `Document` protocol."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any, cast

import tree_sitter

from covergen_core.api import CovergenError, Edit, Language, Match, Node
from covergen_core.syntax.text import decode


def parse(language: Language, path: str, text: str | bytes) -> ParsedDocument:
    """Bytes are decoded as a file's are."""
    plain = decode(text) if isinstance(text, bytes) else text
    return ParsedDocument(_grammar(language, PurePosixPath(path).suffix), path, plain)


class ParsedDocument:
    def __init__(self, grammar: tree_sitter.Language, path: str, text: str) -> None:
        self.grammar = grammar
        self.path = path
        self.text = text
        self.data = text.encode("utf-8", "replace")
        self._tree = tree_sitter.Parser(grammar).parse(self.data)

    @property
    def root(self) -> Node:
        return cast(Node, self._tree.root_node)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer(b"\n", self.data))]

    def text_of(self, node: Node | None) -> str:
        if node is None:
            return ""
        return self.data[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def lines_of(self, node: Node) -> range:
        last = max(node.start_byte, node.end_byte - 1)
        return range(self.line_at(node.start_byte), self.line_at(last) + 1)

    def matches(self, query: str, within: Node | None = None) -> list[Match]:
        cursor = tree_sitter.QueryCursor(_compiled(self.grammar, query))
        found: list[Match] = [
            {name: cast(Node, nodes[0]) for name, nodes in captures.items() if nodes}
            for _, captures in cursor.matches(cast(tree_sitter.Node, within or self.root))
        ]
        return sorted(filter(None, found), key=lambda m: min(n.start_byte for n in m.values()))

    def edited(self, edits: Iterable[Edit]) -> str:
        pieces, position = [], 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            if edit.start < position:
                raise ValueError(f"edits overlap at byte {edit.start} of {self.path}")
            pieces += [self.data[position : edit.start], edit.text.encode("utf-8", "replace")]
            position = edit.end
        return b"".join([*pieces, self.data[position:]]).decode("utf-8", "replace")

    def reparse(self, text: str) -> ParsedDocument:
        return ParsedDocument(self.grammar, self.path, text)


@cache
def _grammar(language: Language, suffix: str) -> tree_sitter.Language:
    grammar: Any = language.grammar(f"file{suffix}")
    if not isinstance(grammar, str):
        return tree_sitter.Language(grammar)
    try:
        from tree_sitter_language_pack import get_language
    except ImportError:
        raise CovergenError(
            f"The language '{language.name}' takes its grammar from tree-sitter-language-pack.",
            "Install covergen with its `grammars` extra.",
        ) from None
    packed: tree_sitter.Language = cast(Any, get_language)(grammar)
    return packed


@cache
def _compiled(grammar: tree_sitter.Language, query: str) -> tree_sitter.Query:
    return tree_sitter.Query(grammar, query)


def code_lines(document: ParsedDocument) -> frozenset[int]:
    """The lines that hold something besides white space and comments."""
    data = bytearray(document.data)
    if query := _comment_query(document.grammar):
        for match in document.matches(query):
            span = slice(match["comment"].start_byte, match["comment"].end_byte)
            data[span] = re.sub(rb"[^\n]", b" ", document.data[span])
    return frozenset(number for number, line in enumerate(data.split(b"\n"), 1) if line.strip())


@cache
def _comment_query(grammar: tree_sitter.Language) -> str:
    kinds = {
        grammar.node_kind_for_id(kind) or ""
        for kind in range(grammar.node_kind_count)
        if grammar.node_kind_is_named(kind) and grammar.node_kind_is_visible(kind)
    }
    return "\n".join(f"({kind}) @comment" for kind in sorted(kinds) if kind.endswith("comment"))
