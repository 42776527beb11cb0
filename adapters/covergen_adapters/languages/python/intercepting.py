"""Puts a decorator from driver/intercept.py on functions."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from covergen_adapters.languages.intercepting import numbered, runtime
from covergen_core.api import Document, Edit


def intercepted(document: Document, functions: Mapping[range, int], folder: str) -> str:
    code = runtime(Path(__file__).with_name("driver") / "intercept.py", folder)
    known = "vars(__import__('builtins'))"
    load = f"'_covergen_intercept' in {known} or exec({code!r}, {{}})"
    edits = []
    for number, node in numbered(document, "(function_definition) @function", functions):
        indent = document.data[: node.start_byte].rpartition(b"\n")[2].decode()
        # Old Pythons take only a name or its call as a decorator.
        decorator = f"({load}, _covergen_intercept({number}))[1]"
        edits.append(Edit(node.start_byte, node.start_byte, f"@eval({decorator!a})\n{indent}"))
    return document.edited(edits)
