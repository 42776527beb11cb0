"""The run-time code that mutants call, since syntax alone seldom tells a Go value's type.

It is generic. For a module that predates generics, the runner raises the language version of
the one package that holds it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from covergen_core.api import Document, Edit

TRIPPED = "covergen: tripwire"

_CALL = re.compile(r"\bcovergen(Nudge|Scalar|Reword|Reclass|Drop|Fail)(Trip)?(\d+|Like)\b")
_IMPORTS = ("os", "reflect", "strings", "time")


def helper(mode: str, arity: int | str, *, tripwire: bool = False) -> str:
    """The function that changes `arity` values, or with `Like`, one of another's type."""
    return f"covergen{mode}{'Trip' if tripwire else ''}{arity}"


def needs_support(code: str) -> bool:
    return _CALL.search(code) is not None


def with_support(document: Document, edits: Sequence[Edit], calls: str) -> str:
    """The edited file with all that the code in `calls` needs. No line moves."""
    clause = next(node for node in document.root.children if node.type == "package_clause")
    imports = "; ".join(f'covergen{name} "{name}"' for name in _IMPORTS)
    text = document.edited(
        [Edit(clause.end_byte, clause.end_byte, f"; import ({imports})"), *edits]
    )
    wrappers = (_wrapper(*call) for call in sorted(set(_CALL.findall(calls))))
    return "\n".join([text, _library(), *wrappers])


@cache
def _library() -> str:
    return Path(__file__).with_name("nudge.go.txt").read_text(encoding="utf-8")


def _wrapper(mode: str, trip: str, arity: str) -> str:
    name = helper(mode, arity, tripwire=bool(trip))
    apply = f'covergenApply("{mode}", {"true" if trip else "false"}'
    if arity == "Like":
        body = f"return func(v T) T {{ {apply}, &v); return v }}"
        return f"func {name}[T any](T) func(T) T {{ {body} }}\n"

    def each(template: str) -> str:
        return ", ".join(template.format(index) for index in range(int(arity)))

    signature = f"[{each('T{0}')} any]({each('v{0} T{0}')}) ({each('T{0}')})"
    return f"func {name}{signature} {{ {apply}, {each('&v{0}')}); return {each('v{0}')} }}\n"
