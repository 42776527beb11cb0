"""Loops over a map. Go starts a small map's loop at its first key most times, but not always."""

from __future__ import annotations

from collections.abc import Iterator

from covergen_core.api import Document, Finding, Node

_RANGES = "(range_clause right: (_) @items)"
_TYPED = """[
  (field_declaration name: (_) @name type: (_) @type)
  (type_spec name: (_) @name type: (_) @type)
  (function_declaration name: (_) @name result: (_) @type)
  (method_declaration name: (_) @name result: (_) @type)]"""


def map_loops(document: Document) -> Iterator[Finding]:
    """With no type checker, a map is what this file declares as one."""
    typed = [(document.text_of(m["name"]), m["type"]) for m in document.matches(_TYPED)]
    maps = {name for name, kind in typed if kind.type == "map_type"}
    maps |= {name for name, kind in typed if document.code_of(kind) in maps}
    for match in document.matches(_RANGES):
        items = match["items"]
        if _is_map(document, items, maps) and not _is_table(document, items):
            yield Finding("unordered", document.line_at(items.start_byte), document.code_of(items))


def _is_map(document: Document, items: Node, maps: set[str]) -> bool:
    origin = document.origin_of(items).removeprefix("make(")
    value = document.value_of(items)
    named = value.child_by_field_name("function") or value.child_by_field_name("type") or value
    last_names = {code.rpartition(".")[2] for code in (origin, document.code_of(named))}
    return origin.startswith("map[") or not maps.isdisjoint(last_names)


def _is_table(document: Document, items: Node) -> bool:
    """A test's own rows, written out in its file, may run in any order."""
    written_out = document.value_of(items).child_by_field_name("body")
    return document.path.endswith("_test.go") and bool(written_out and written_out.named_children)
