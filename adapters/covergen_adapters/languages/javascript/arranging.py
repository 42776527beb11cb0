"""Versions of a spec for runners that cannot select or order its cases themselves."""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random

from covergen_adapters.languages.javascript.cases import Block, blocks_of
from covergen_adapters.languages.javascript.nodes import contains, field, kind, own_nodes, parts
from covergen_core.api import Case, Document, Edit, Node


def with_only(document: Document, cases: Sequence[Case]) -> str:
    """The spec with every other case blanked out. All that stays keeps its line and column."""
    others = [b for b in blocks_of(document) if not b.is_group and not _is_among(b, cases)]
    blanks = ((b.call, re.sub(r"[^\n]", " ", document.text_of(b.call))) for b in others)
    return document.edited(Edit(n.start_byte, n.end_byte, f"0{blank[1:]}") for n, blank in blanks)


def reordered(document: Document, first: Sequence[Case], seed: int) -> str:
    """The spec with `first` ahead of its other cases, which a non-zero `seed` shuffles."""
    blocks = {block.statement: block for block in blocks_of(document)}
    ahead = [block.call for block in blocks.values() if _is_among(block, first)]
    shuffler = Random(seed)

    def text_of(node: Node, body: Node | None) -> str:
        if body is None:
            return document.text_of(node)
        before = document.data[node.start_byte : body.start_byte].decode()
        return f"{before}{{\n{arranged(body)}\n}}{_after(document, body, node)}"

    def arranged(body: Node) -> str:
        statements = parts(body)
        movable = [node for node in statements if node in blocks]
        if any(node.type == "await_expression" for node in own_nodes(body)):
            movable = []  # What is awaited may be set-up for the statement after it.
        # Cases only ever move past declarations, never ahead of them.
        fixed = [node for node in statements if node not in movable]
        if seed:
            shuffler.shuffle(movable)
        movable.sort(key=lambda node: not any(contains(node, call) for call in ahead))
        return "\n;".join(
            text_of(node, _group_body(blocks.get(node))) for node in (*fixed, *movable)
        )

    pragmas = [document.text_of(n) for n in document.root.children[:8] if n.type == "comment"]
    return "\n".join((*pragmas, arranged(document.root), ""))


def expected_to_fail(document: Document) -> list[range]:
    """The lines of each case that passes by failing."""
    marked = (block for block in blocks_of(document) if {"failing", "fails"} & set(block.modifiers))
    return [document.lines_of(block.call) for block in marked]


def _is_among(block: Block, cases: Sequence[Case]) -> bool:
    return not block.is_group and any(case.titles == block.titles for case in cases)


def _group_body(block: Block | None) -> Node | None:
    body = field(block.callback, "body") if block and block.is_group else None
    return body if kind(body) == "statement_block" else None


def _after(document: Document, inner: Node, outer: Node) -> str:
    return document.data[inner.end_byte : outer.end_byte].decode()
