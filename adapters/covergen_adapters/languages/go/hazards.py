"""Loops over a map. Go starts a small map's loop at its first key most times, but not always."""

from __future__ import annotations

import re
from collections.abc import Iterator

from covergen_core.api import Document, Finding

_RANGES = """(range_clause right: [
  (identifier) @name
  (selector_expression field: (_) @name)
  (call_expression function: [(identifier) @name (selector_expression field: (_) @name)])])"""
_TABLE = re.compile(r"tests|cases|table|^t[tc]s?$", re.IGNORECASE)


def map_loops(document: Document) -> Iterator[Finding]:
    """With no types to go by, a name is a map's if a line of the file has it before a map type."""
    kinds = "|".join(["map\\[", *re.findall(r"\btype (\w+) map\[", document.text)])
    for match in document.matches(_RANGES):
        name = document.text_of(match["name"])
        if _TABLE.search(name):
            continue
        if re.search(rf"\b{name}\b.*\b({kinds})", document.text):
            yield Finding("unordered", document.line_at(match["name"].start_byte), name)
