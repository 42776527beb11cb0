"""Which code `probe` must not call."""

from __future__ import annotations

from covergen_core.api import Document, Language, Target
from covergen_core.syntax.text import words


def effects_reached(language: Language, source: Document, target: Target) -> frozenset[str]:
    """The kinds of effect in the target, and in all that it may call within its file."""
    lines = source.text.split("\n")
    functions = [each for each in language.definitions(source) if each.kind == "function"]
    owner = target.symbol.rpartition(".")[0]
    pending = [
        f for f in functions if f.symbol == target.symbol or (f.constructor and f.owner == owner)
    ]
    reached = set(pending)
    while pending:
        span = pending.pop().lines
        named = words("\n".join(lines[span.start - 1 : span.stop - 1]))
        callees = {
            f for f in functions if (f.owner if f.constructor else f.name) in named
        } - reached
        reached |= callees
        pending += callees
    return frozenset(
        effect.kind
        for effect in language.effects(source)
        if any(effect.line in f.lines for f in reached)
    )
