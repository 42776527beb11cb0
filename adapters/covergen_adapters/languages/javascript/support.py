"""What operators share: the run-time code that some mutants call, and how it joins a source."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Literal

from covergen_adapters.languages.javascript.nodes import is_typescript
from covergen_core.api import Change, Document, Mutant, Node, Role

Alteration = Literal["nudge", "reclass", "fill"]

_FUNCTION = "__covergenAlter"
_SHOWN = {"nudge": "<a changed {}>", "reclass": "<{} of another class>", "fill": "<{}, never null>"}

# A hoisted function at the end moves no line, and needs neither `import` nor `require`. Its body
# is compiled from text, so no transpiler or type checker sees it and no name can shadow a global.
_DECLARATION = """
;
function {name}{signature} {{
  var self{any} = {name};
  self.run = self.run || self.constructor("value", "how", "trips", {body});
  return self.run(value, how, trips);
}}
"""


def altered(document: Document, node: Node, role: Role, how: Alteration = "nudge") -> Change:
    """A change that passes the expression's value through `alter.js`."""
    text = document.text_of(node)
    value = f"({text})" if node.type == "sequence_expression" else text
    # `return(x)` has no space for a name to follow.
    gap = " " if document.data[node.start_byte - 1 : node.start_byte].isalnum() else ""
    call = f'{gap}{_FUNCTION}({value}, "{how}"'
    # A test that accepts any error would accept a tripwire's too, and an error always changes.
    tripwire = None if role == "error" else f"{call}, true)"
    return Change(node, f"{call})", role, tripwire, shown=_SHOWN[how].format(text))


def needed_by(mutant: Mutant) -> str:
    """What has to follow the source once this mutant is in it."""
    opaque = f"\n;(() => 0).constructor({_text_of('opaque.js')})();\n"
    if _FUNCTION not in mutant.replacement:
        return opaque
    typed = is_typescript(mutant.source)
    return opaque + _DECLARATION.format(
        name=_FUNCTION,
        signature="<T>(value: T, how: string, trips?: boolean): T"
        if typed
        else "(value, how, trips)",
        any=": any" if typed else "",
        body=_text_of("alter.js"),
    )


def example(body: str, before: str, after: str) -> tuple[str, str]:
    """An operator's example: a function with `before`, then `after`, in place of its `@`."""
    text = f"export function f(a, b) {{ {body} }}\n"
    return text.replace("@", before), text.replace("@", after)


@cache
def _text_of(script: str) -> str:
    return json.dumps(Path(__file__).with_name(script).read_text(encoding="utf-8"))
