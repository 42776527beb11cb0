"""Changes to a value whose type is known only at run time."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from covergen_core.api import Change, Document, Edit, Mutant, Node, Role

_CALL = "_covergen_nudge("
_DEFERRED = ", tripwire=True, deferred=True)"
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


def nudged_argument(document: Document, node: Node) -> Change:
    """Its tripwire waits for the call to return: the arguments of one that raised never left."""
    change = nudged(document, node)
    return replace(change, tripwire=change.replacement.removesuffix(")") + _DEFERRED)


def edits_for(document: Document, mutant: Mutant) -> list[Edit]:
    edits = [Edit(mutant.start, mutant.end, _self_contained(mutant.replacement))]
    if mutant.replacement.endswith(_DEFERRED):
        statements = (match["it"] for match in document.matches("(expression_statement) @it"))
        end = next(each.end_byte for each in statements if each.end_byte >= mutant.end)
        edits.append(Edit(end, end, "; _covergen_nudge.settle()"))
    return edits


def _self_contained(replacement: str) -> str:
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
