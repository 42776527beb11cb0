"""Parsed files. The text is always UTF-8 with LF line ends; covergen restores a file's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol


class Node(Protocol):
    """The part of a tree-sitter node that plugins may rely on. Offsets count bytes."""

    @property
    def type(self) -> str: ...
    @property
    def is_named(self) -> bool: ...
    @property
    def has_error(self) -> bool: ...
    @property
    def start_byte(self) -> int: ...
    @property
    def end_byte(self) -> int: ...
    @property
    def parent(self) -> Node | None: ...
    @property
    def children(self) -> Sequence[Node]: ...
    @property
    def named_children(self) -> Sequence[Node]: ...
    @property
    def prev_named_sibling(self) -> Node | None: ...
    @property
    def next_named_sibling(self) -> Node | None: ...
    def child_by_field_name(self, name: str, /) -> Node | None: ...
    def children_by_field_name(self, name: str, /) -> Sequence[Node]: ...


Match = Mapping[str, Node]
"""One match of a query: the first node of each capture, by the capture's name."""


@dataclass(frozen=True)
class Edit:
    """Put `text` in place of the bytes from `start` to `end`."""

    start: int
    end: int
    text: str


class Document(Protocol):
    """One parsed file. Lines count from 1."""

    @property
    def path(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def data(self) -> bytes: ...
    @property
    def root(self) -> Node: ...

    def __hash__(self) -> int: ...

    def text_of(self, node: Node | None) -> str:
        """The node's text; empty for None."""

    def code_of(self, node: Node | None) -> str:
        """The node's text without its layout, for comparing: `None != f( a, )` is `f(a)!=None`.

        Comments, trailing commas and grouping parentheses are dropped. A space stands only
        between two words. Of the sides of an equality, the constant or shorter one comes last.
        """

    def value_of(self, node: Node) -> Node:
        """The expression itself, or for a variable, the one that this file last gave it."""

    def origin_of(self, node: Node | None) -> str:
        """As `code_of`, with a leading variable replaced by its declared type or else its value.

        So `t.Log` may be `*testing.T.Log`. A variable that has neither, such as a plain
        parameter, is `_`. A name that the file does not declare as a variable stays.
        """

    def without_comments(self) -> Document:
        """The same text and offsets, with a tree that has no comment nodes."""

    def line_at(self, offset: int) -> int: ...

    def lines_of(self, node: Node) -> range: ...

    def matches(self, query: str, within: Node | None = None) -> list[Match]:
        """Run a tree-sitter query, in the order of the file. Predicates also see `code_of`."""

    def edited(self, edits: Iterable[Edit]) -> str:
        """The text after edits that do not overlap. Insertions at one place keep their order."""

    def reparse(self, text: str) -> Document:
        """Other text, parsed as if it stood at this path."""


def ancestors(node: Node) -> Iterator[Node]:
    """The nodes around `node`, innermost first."""
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def descendants(node: Node) -> Iterator[Node]:
    """`node` and everything in it, in the order of the file."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending.extend(reversed(current.children))


def ungrouped(node: Node) -> Node:
    """The expression inside any parentheses."""
    while node.type in ("parenthesized_expression", "parenthesized_statements"):
        inner = [child for child in node.named_children if not child.type.endswith("comment")]
        if len(inner) != 1:
            break
        node = inner[0]
    return node
