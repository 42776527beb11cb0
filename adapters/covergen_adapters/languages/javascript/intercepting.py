"""Passes the bodies of functions through intercept.js."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from covergen_adapters.languages.intercepting import numbered, runtime
from covergen_adapters.languages.javascript.nodes import field, is_typescript, parts
from covergen_core.api import Document, Edit, descendants

_FUNCTIONS = """[(function_declaration) (method_definition) (arrow_function)
  (function_expression)] @function"""
_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_DECLARATION = """
;
function __covergenCall{signature} {{
  var self{any} = __covergenCall;
  self.run = self.run || self.constructor({code})();
  return self.run(number, values, body);
}}
"""


def intercepted(document: Document, functions: Mapping[range, int], folder: str) -> str:
    edits = []
    for number, node in numbered(document, _FUNCTIONS, functions):
        body, words = field(node, "body"), {child.type for child in node.children}
        if body is None or "*" in words or document.text_of(field(node, "name")) == "constructor":
            continue
        taken = [field(node, "parameter"), *parts(field(node, "parameters"))]
        patterns = [field(each, "pattern") or each for each in taken if each]
        names = [document.text_of(n) for p in patterns for n in descendants(p) if n.type in _NAMES]
        values = ", ".join(["this"] * (node.type == "method_definition") + names)
        call = f"__covergenCall({number}, [{values}], {'async ' * ('async' in words)}() => "
        before, after = (f"{{ return {call}", "); }")
        if body.type != "statement_block":
            before, after = f"{call}(", "))"
        edits += [Edit(body.start_byte, body.start_byte, before)]
        edits += [Edit(body.end_byte, body.end_byte, after)]
    typed = is_typescript(document.path)
    return document.edited(edits) + _DECLARATION.format(
        signature="(number: number, values: any[], body: () => any): any"
        if typed
        else "(number, values, body)",
        any=": any" * typed,
        code=json.dumps(runtime(Path(__file__).with_name("intercept.js"), folder)),
    )
