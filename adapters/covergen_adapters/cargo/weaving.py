"""Puts many mutants into one source, behind a switch that is read at run time.

A function's body is repeated once a mutant. Each copy is then exactly the code that a cold build
compiles, so temporaries, moves and inference are the same as there.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping

from covergen_adapters.languages.rust.flow import is_const, return_type
from covergen_adapters.languages.rust.outputs import SUPPORT
from covergen_core.api import Document, Edit, Node

_LABEL = re.compile(r"/\*covergen (\d+)\*/")
# Copies of these would differ in type, clash, or tell their place in the file.
_UNREPEATABLE = re.compile(r"\bimpl\b|\b(line|column)!|no_mangle|macro_export|#!\[")


def host_of(document: Document, edit: Edit) -> Node | None:
    """The body to repeat for an edit: the outermost function's, if it can be repeated."""
    for match in document.matches("(function_item body: (block) @body) @function"):
        body, function = match["body"], match["function"]
        if body.start_byte < edit.start and edit.end < body.end_byte:
            text = return_type(document, function) + document.text_of(body)
            return None if is_const(document, function) or _UNREPEATABLE.search(text) else body
    return None


def woven(document: Document, edits: Mapping[int, Edit]) -> str:
    """The source with each edit under its number, which is not 0. Each must have a host."""
    arms: dict[tuple[int, int], list[str]] = defaultdict(list)
    for number, edit in edits.items():
        if body := host_of(document, edit):
            before = document.data[body.start_byte : edit.start].decode()
            after = document.data[edit.end : body.end_byte].decode()
            arm = f"\n/*covergen {number}*/ {number} => {before}{edit.text}{after}"
            arms[body.start_byte, body.end_byte].append(arm)
    switches = []
    for (start, end), copies in arms.items():
        original = f"\n/*covergen 0*/ _ => {document.data[start:end].decode()}"
        switch = f"{{ match {SUPPORT}::active() {{{''.join(copies)}{original} }} }}"
        switches.append(Edit(start, end, switch))
    return document.edited(switches)


def number_at(text: str, line: int) -> int:
    """The edit whose copy holds a line of woven text, or 0."""
    labels = _LABEL.findall("\n".join(text.split("\n")[:line]))
    return int(labels[-1]) if labels else 0
