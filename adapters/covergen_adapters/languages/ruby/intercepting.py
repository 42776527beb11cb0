"""Follows the definitions of methods with a call of intercept.rb, which wraps them."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from covergen_adapters.languages.intercepting import numbered, runtime
from covergen_adapters.languages.ruby.nodes import parts
from covergen_core.api import Document, Edit

_METHODS = "(body_statement [(method) (singleton_method object: (self))] @function)"


def intercepted(document: Document, functions: Mapping[range, int], folder: str) -> str:
    code = json.dumps(runtime(Path(__file__).with_name("intercept.rb"), folder)).replace("#", r"\#")
    start = parts(document.root)[0].start_byte
    edits = [
        Edit(start, start, f"eval({code}, TOPLEVEL_BINDING.dup) unless defined?($covergen_calls); ")
    ]
    for number, node in numbered(document, _METHODS, functions):
        owner = "self" if node.type == "method" else "singleton_class"
        name = document.text_of(node.child_by_field_name("name"))
        call = f"; $covergen_calls.wrap({owner}, :'{name}', {number})"
        edits.append(Edit(node.end_byte, node.end_byte, call))
    return document.edited(edits)
