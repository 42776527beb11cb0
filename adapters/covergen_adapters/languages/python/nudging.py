"""Changes to a value whose type is known only at run time."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from covergen_core.api import Change, Document, Node, Role

_CALL = "_covergen_nudge("
DRIVER = Path(__file__).with_name("driver") / "nudge.py"


def nudged(document: Document, node: Node, role: Role = "output") -> Change:
    text = document.text_of(node)
    value = f"({text})" if node.type in ("expression_list", "yield") else text
    return Change(
        node,
        f"{_CALL}{value})",
        role,
        tripwire=f"{_CALL}{value}, tripwire=True)",
        shown=f"changed({text})",
    )


def self_contained(replacement: str) -> str:
    """A replacement that defines the nudge on first use: it needs no import, and adds no line."""
    if not replacement.startswith(_CALL):
        return replacement
    return f"{_loader()}({replacement.removeprefix(_CALL)}"


def without_loader(text: str) -> str:
    """For a process that has run `DRIVER`, and so need not compile it with each mutant."""
    return text.replace(f"{_loader()}(", _CALL)


@cache
def _loader() -> str:
    code = DRIVER.read_text(encoding="utf-8")
    known = "__import__('builtins').__dict__.get('_covergen_nudge')"
    return f"({known} or __import__('builtins').exec({code!r}, {{}}) or {known})"
