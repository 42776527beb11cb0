"""tree-sitter behind the `Document` protocol."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any, cast

import tree_sitter

from covergen_core.api import CovergenError, Edit, Language, Match, Node, ungrouped
from covergen_core.syntax.canonical import Rendering, Span, render
from covergen_core.syntax.text import decode
from covergen_core.syntax.variables import Variables

_TEXT_PREDICATE = re.compile(r"\(#((?:not-)?(?:match|eq|any-of)\?)")
_ASKS_FOR_COMMENTS = re.compile(r"\(\w*comment\)")
_WITHOUT_LAYOUT = re.compile(r"[\w.:$]*")
_MOST_HOPS = 4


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
        self._parsed = self.data  # In `without_comments`, these have spaces for comments.
        self._tree = tree_sitter.Parser(grammar).parse(self.data)
        self._commented: ParsedDocument | None = None
        self._renderings: dict[Span, Rendering] = {}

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

    def code_of(self, node: Node | None) -> str:
        text = self.text_of(node)
        if node is None or _WITHOUT_LAYOUT.fullmatch(text):
            return text
        span = (node.start_byte, node.end_byte)
        if span not in self._renderings:
            rendering = render(self._parsed, node)
            self._renderings.update(dict.fromkeys(rendering.spans, rendering))
        code, spans = self._renderings[span]
        return code[slice(*spans[span])]

    def value_of(self, node: Node) -> Node:
        for _ in range(_MOST_HOPS):
            declared = self._variables.declaration_of(node := ungrouped(node))
            if declared is None or declared.value is None:
                break
            node = declared.value
        return ungrouped(node)

    def origin_of(self, node: Node | None) -> str:
        rest = ""
        for _ in range(_MOST_HOPS):
            head = node
            while head is not None and (head := ungrouped(head)).children:
                head = head.children[-1 if head.children[0].type in ("&", "*") else 0]
            if head is None or (declared := self._variables.declaration_of(head)) is None:
                break
            rest = self.code_of(node).partition(self.text_of(head))[2] + rest
            node = declared.type or declared.value
        return (self.code_of(node).lstrip(":") or "_") + rest

    @cached_property
    def _variables(self) -> Variables:
        return Variables(self)

    def without_comments(self) -> ParsedDocument:
        return self if self._commented else self._uncommented or self

    @cached_property
    def _uncommented(self) -> ParsedDocument | None:
        blanked = _comments_blanked(self)
        if blanked == self.data:
            return None
        view = ParsedDocument(self.grammar, self.path, blanked.decode("utf-8", "replace"))
        view.text, view.data, view._commented = self.text, self.data, self
        return view

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def lines_of(self, node: Node) -> range:
        last = max(node.start_byte, node.end_byte - 1)
        return range(self.line_at(node.start_byte), self.line_at(last) + 1)

    def matches(self, query: str, within: Node | None = None) -> list[Match]:
        if self._commented and within is None and _ASKS_FOR_COMMENTS.search(query):
            return self._commented.matches(query)
        top = cast(tree_sitter.Node, within or self.root)
        cursor = tree_sitter.QueryCursor(_compiled(self.grammar, query))
        found: list[Match] = [
            {name: cast(Node, nodes[0]) for name, nodes in captures.items() if nodes}
            for _, captures in cursor.matches(top, self._holds)
        ]
        return sorted(filter(None, found), key=lambda m: min(n.start_byte for n in m.values()))

    def _holds(
        self,
        predicate: str,
        args: Sequence[tuple[str, str]],
        pattern_index: int,
        captures: dict[str, list[tree_sitter.Node]],
    ) -> bool:
        """Evaluates a text predicate on each captured node's code, and on its text as written."""
        kind, _, test = predicate.replace("not-", "").partition("-")
        if kind not in ("code", "origin"):
            return True

        def forms(node: tree_sitter.Node) -> tuple[str, ...]:
            if kind == "origin":
                return (self.origin_of(cast(Node, node)),)
            return (node.text or b"").decode("utf-8", "replace"), self.code_of(cast(Node, node))

        wanted = [value for value, sort in args[1:] if sort == "string"]
        others = (n for name, sort in args[1:] if sort == "capture" for n in captures.get(name, ()))
        wanted += [form for node in others for form in forms(node)]

        def fits(form: str) -> bool:
            return bool(re.search(wanted[0], form)) if test == "match?" else form in wanted

        negated = "not-" in predicate
        return all(any(map(fits, forms(n))) != negated for n in captures.get(args[0][0], ()))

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
    """Text predicates are renamed, so that tree-sitter hands them to `ParsedDocument._holds`."""
    return tree_sitter.Query(grammar, _TEXT_PREDICATE.sub(r"(#code-\1", query))


def code_lines(document: ParsedDocument) -> frozenset[int]:
    """The lines that hold something besides white space and comments."""
    lines = _comments_blanked(document).split(b"\n")
    return frozenset(number for number, line in enumerate(lines, 1) if line.strip())


def _comments_blanked(document: ParsedDocument) -> bytes:
    data = bytearray(document.data)
    if query := _comment_query(document.grammar):
        for match in document.matches(query):
            span = slice(match["comment"].start_byte, match["comment"].end_byte)
            data[span] = re.sub(rb"[^\n]", b" ", document.data[span])
    return bytes(data)


@cache
def _comment_query(grammar: tree_sitter.Language) -> str:
    kinds = {
        grammar.node_kind_for_id(kind) or ""
        for kind in range(grammar.node_kind_count)
        if grammar.node_kind_is_named(kind) and grammar.node_kind_is_visible(kind)
    }
    return "\n".join(f"({kind}) @comment" for kind in sorted(kinds) if kind.endswith("comment"))
