"""Which code `probe` must not call."""

from __future__ import annotations

from functools import lru_cache

from covergen_core.api import Definition, Document, Language, descendants


def effects_reached(language: Language, source: Document, symbol: str) -> frozenset[str]:
    """The kinds of effect in a function, and in all that it may call within its file."""
    facts = _facts(language, source)
    owner = symbol.rpartition(".")[0]
    reached = [f for f in facts if f.symbol == symbol or (f.constructor and f.owner == owner)]
    for function in reached:
        named = facts[function][0]
        reached += [
            f for f in facts if f not in reached and (f.owner if f.constructor else f.name) in named
        ]
    return frozenset(kind for function in reached for kind in facts[function][1])


@lru_cache(maxsize=8)
def _facts(language: Language, source: Document) -> dict[Definition, tuple[set[str], set[str]]]:
    """For each function, the names in its code and the kinds of its own effects."""
    effects = language.effects(source)
    names: dict[int, set[str]] = {}
    for node in descendants(source.root) if effects else ():
        # Grammars agree on these endings. Words in comments and strings call nothing.
        if node.type.endswith(("identifier", "constant", "name", "symbol")):
            line = source.line_at(node.start_byte)
            names.setdefault(line, set()).add(source.text_of(node).lstrip(":"))
    return {
        each: (
            {name for line in each.lines for name in names.get(line, ())},
            {effect.kind for effect in effects if effect.line in each.lines},
        )
        for each in language.definitions(source)
        if each.kind == "function"
    }
