"""Runs the bodies of functions as closures, and hands their results to intercept.rs."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from covergen_adapters.languages.intercepting import numbered, runtime
from covergen_core.api import Document, Edit, ancestors

_UNFIT = re.compile(r"\b(const|async|impl)\b|!$")
_AFTER = """}); if let Some(step) = covergen_step(&covergen_call) {
(&mut CovergenValue(&mut covergen_result)).covergen_vary(step); }
let _ = covergen_log(&covergen_call, || (&CovergenValue(&covergen_result)).covergen_text());
covergen_result """.replace("\n", " ")


def intercepted(document: Document, functions: Mapping[range, int], folder: str) -> str:
    edits = []
    for number, node in numbered(document, "(function_item) @function", functions):
        body, taken = node.child_by_field_name("body"), node.child_by_field_name("parameters")
        result = document.text_of(node.child_by_field_name("return_type"))
        modifiers = (document.text_of(c) for c in node.children if c.type == "function_modifiers")
        if not (body and taken and result) or _UNFIT.search(" ".join([*modifiers, result])):
            continue
        patterns = (each.child_by_field_name("pattern") for each in taken.named_children)
        names = ["self" for each in taken.named_children if each.type == "self_parameter"]
        names += [document.text_of(p) for p in patterns if p and p.type in ("identifier", "self")]
        texts = ", ".join(f"(&CovergenValue(&{name})).covergen_text()" for name in names)
        top = "super::" * sum(outer.type == "mod_item" for outer in ancestors(node)) or "self::"
        before = (
            f"use {top}covergen_calls::*; "
            f"let covergen_call = covergen_enter({number}, || covergen_joined(&[{texts}])); "
            f"let mut covergen_result = covergen_once(|| -> {result} {{"
        )
        edits += [Edit(body.start_byte + 1, body.start_byte + 1, before)]
        edits += [Edit(body.end_byte - 1, body.end_byte - 1, _AFTER)]
    return f"{document.edited(edits)}\n{runtime(Path(__file__).with_name('intercept.rs'), folder)}"
