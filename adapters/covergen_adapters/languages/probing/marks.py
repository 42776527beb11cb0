"""Marks: statements that a probing program reports when it runs them, to guide the search."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from covergen_core.api import Document, Node


@dataclass(frozen=True, kw_only=True)
class Mark:
    source: str
    lines: frozenset[int]
    raises: bool = False
    """Whether it panics on purpose."""


def own_nodes(statement: Node, nested: Collection[str]) -> list[Node]:
    """What is in a statement, less the `nested` kinds of node, which have marks of their own."""
    found, pending = [], [statement]
    while pending:
        node = pending.pop()
        found.append(node)
        pending += [child for child in node.children if child.type not in nested]
    return found


def own_lines(document: Document, nodes: Collection[Node]) -> frozenset[int]:
    leaves = (node for node in nodes if not node.children and node.type not in ("}", "\n"))
    return frozenset(line for leaf in leaves for line in document.lines_of(leaf))
