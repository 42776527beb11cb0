"""Names the results of functions, and defers a call of intercept.go.txt that can change them."""

from __future__ import annotations

import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from covergen_adapters.languages.go.tree import parameters
from covergen_adapters.languages.intercepting import numbered, runtime
from covergen_core.api import Document, Edit

_FUNCTIONS = "[(function_declaration) (method_declaration)] @function"


def intercepted(document: Document, functions: Mapping[range, int], folder: str) -> str:
    # The files of a package share their names, and each gets the run-time code.
    prefix, edits = f"covergen{zlib.crc32(document.path.encode())}", []
    for number, node in numbered(document, _FUNCTIONS, functions):
        result, body = node.child_by_field_name("result"), node.child_by_field_name("body")
        if not (result and body and (declared := parameters(document, result))):
            continue
        results = {
            name if name not in ("", "_") else f"covergenResult{index}": kind
            for index, (name, kind) in enumerate(declared)
        }
        lists = (node.child_by_field_name(part) for part in ("receiver", "parameters"))
        taken = [n for each in lists for n, _ in parameters(document, each) if n not in ("", "_")]
        pointers = ", ".join(f"&{name}" for name in results)
        call = f"defer {prefix}Call({', '.join([str(number), *taken])})({pointers});"
        named = ", ".join(f"{name} {kind}" for name, kind in results.items())
        edits += [Edit(result.start_byte, result.end_byte, f"({named})")]
        edits += [Edit(body.start_byte + 1, body.start_byte + 1, call)]
    code = runtime(Path(__file__).with_name("intercept.go.txt"), folder)
    imports, _, rest = re.sub(r"\bcovergen(?=[A-Z])", prefix, code).partition("\n")
    end = next(node for node in document.root.children if node.type == "package_clause").end_byte
    return document.edited([Edit(end, end, f"; {imports}"), *edits]) + rest
