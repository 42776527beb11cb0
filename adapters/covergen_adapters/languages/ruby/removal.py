"""Takes statements out of a spec, and leaves no trace of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from covergen_adapters.languages.ruby.cases import case_nodes, is_group
from covergen_adapters.languages.ruby.nodes import body, line_span
from covergen_adapters.languages.ruby.requires import unused_requires
from covergen_core.api import Case, Document, Edit, Node, ancestors, descendants


def without_cases(document: Document, cases: Sequence[Case]) -> str:
    gone = {case.start for case in cases}
    nodes = [node for _, node in case_nodes(document)]
    kept = [node for node in nodes if line_span(document, node)[0] not in gone]
    removed = [_emptied(document, node, kept) for node in nodes if node not in kept]
    rest = document.reparse(without(document, removed))
    return without(rest, unused_requires(rest, before=document))


def without(document: Document, nodes: Iterable[Node]) -> str:
    data = document.data
    spans: list[tuple[int, int]] = []
    for start, end in sorted(line_span(document, node) for node in nodes):
        if spans and not data[spans[-1][1] : start].strip():
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return document.edited(Edit(*_with_blank_line(data, *span), "") for span in spans)


def _with_blank_line(data: bytes, start: int, end: int) -> tuple[int, int]:
    following = data[end:].split(b"\n", 1)[0].strip()
    if data[:start].endswith(b"\n\n") and following in (b"", b"end", b"}"):
        return start - 1, end
    above = data[:start].removesuffix(b"\n").rpartition(b"\n")[2].strip()
    opens = start == 0 or above.endswith((b" do", b"|", b"{")) or above.startswith(b"class ")
    return (start, end + 1) if opens and data[end : end + 1] == b"\n" else (start, end)


def _emptied(document: Document, case: Node, kept: Sequence[Node]) -> Node:
    """The widest nested group or loop that holds nothing worth keeping once `case` is gone."""
    widest = case
    for outer in ancestors(case):
        if outer.type in ("if_modifier", "unless_modifier"):
            widest = outer
        if outer.type != "call":
            continue
        nested = any(is_group(document, further) for further in ancestors(outer))
        if not nested or any(outer.start_byte <= k.start_byte < outer.end_byte for k in kept):
            break
        if any(_defines_global(statement) for statement in body(outer)):
            break
        widest = outer
    return widest


def _defines_global(statement: Node) -> bool:
    """Constants and classes written in a group are visible outside it."""
    return any(
        node.type in ("class", "module")
        or (node.type == "assignment" and node.children[0].type == "constant")
        for node in descendants(statement)
    )
