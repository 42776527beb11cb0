"""Which definitions of a source were edited, and which functions could show it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from covergen_core.api import Definition, Document, Language
from covergen_core.syntax.text import line_map, words
from covergen_core.syntax.tokens import LAYOUT, tokens


@dataclass(frozen=True)
class Edited:
    new: Definition
    old: Definition
    lines: tuple[int, ...]
    """Those that were added or edited, and the one after each that was removed."""


@lru_cache(maxsize=16)
def counterparts(language: Language, old: Document, new: Document) -> dict[Definition, Definition]:
    """For each definition that both versions have, the old one. Namesakes pair in order."""
    before = dict(_numbered(language, old))
    return {each: before[key] for key, each in _numbered(language, new) if key in before}


@lru_cache(maxsize=16)
def edited_definitions(language: Language, old: Document, new: Document) -> list[Edited]:
    """Comments, documentation and layout do not count, nor do a class's members."""
    kept = line_map(new.text, old.text)
    after_removal = {n for n in kept if kept[n] - 1 != kept.get(n - 1, kept[n] - 1)}
    touched = after_removal.union(n for n in new.lines_of(new.root) if n not in kept)
    return [
        Edited(now, then, tuple(sorted(touched.intersection(now.lines))) or (now.lines[-1],))
        for now, then in counterparts(language, old, new).items()
        if _text(new, now) != _text(old, then)
        and _code(language, new, now) != _code(language, old, then)
    ]


def users_of(
    language: Language, source: Document, start: Definition, apart: Collection[Definition]
) -> list[Definition]:
    """The definitions of its source that may hang on it, the nearest first.

    Those in `apart` are not followed.
    """
    own = (each for each in _own(language, source) if each == start or each not in apart)
    named = {each: words(" ".join(tokens(source, each.lines))) for each in own}
    reached = [start]
    for used in reached:
        # Nothing names a constructor, or what the language calls by itself, except through a class.
        is_shared = used.kind == "class" or used.constructor or (used is start and used.owner)
        owner = is_shared and (used.name if used.kind == "class" else used.owner)
        callers = [each for each in named if used.name in named[each] and each.kind != "class"]
        # A function that nothing calls may set up the variables that it names.
        is_set_up = used.kind == "function" and callers == [used]
        reached += dict.fromkeys(
            each
            for each in (*callers, *named)
            if each not in reached
            and (
                each in callers
                or (owner and each.owner == owner)
                or (is_set_up and each.kind == "constant" and each.name in named[used])
            )
        )
    return reached


def functions_naming(
    language: Language, source: Document, name: str
) -> Iterator[tuple[Definition, tuple[int, ...]]]:
    """Each with the lines that name it."""
    naming = lines_naming(source, name)
    for each in _own(language, source):
        lines = tuple(n for n in naming if n in each.lines)
        if lines and each.kind == "function":
            yield each, lines


def lines_naming(source: Document, name: str) -> tuple[int, ...]:
    return tuple(n for n, row in enumerate(source.text.split("\n"), 1) if name in words(row))


def _own(language: Language, source: Document) -> list[Definition]:
    tests = {line for node in language.test_code(source) for line in source.lines_of(node)}
    return [each for each in language.definitions(source) if each.lines.start not in tests]


def _numbered(language: Language, source: Document) -> Iterator[tuple[tuple[str, int], Definition]]:
    count = Counter[str]()
    for each in _own(language, source):
        count[each.symbol] += 1
        yield (each.symbol, count[each.symbol]), each


def _text(source: Document, definition: Definition) -> list[str]:
    return source.text.split("\n")[definition.lines.start - 1 : definition.lines.stop - 1]


def _code(language: Language, source: Document, definition: Definition) -> object:
    """Its tokens, and how deep each statement stands, since indentation can be meaning."""
    inner = (d.lines for d in language.definitions(source) if d.owner == definition.name)
    lines = set(definition.lines).difference(*inner, _documentation(source, definition.lines))
    statements = [n for n in language.statements(source) if source.line_at(n.start_byte) in lines]
    depths = [
        sum(o.start_byte <= n.start_byte < o.end_byte for o in statements) for n in statements
    ]
    return [each for each in tokens(source, lines) if each not in LAYOUT], depths


def _documentation(source: Document, lines: Collection[int]) -> Iterator[int]:
    """The lines of texts that stand alone as a statement."""
    pending = [source.root]
    while pending:
        node = pending.pop()
        parts = node.named_children
        if node.type == "expression_statement" and [each.type for each in parts] == ["string"]:
            yield from source.lines_of(node)
        else:
            pending += (each for each in parts if not set(source.lines_of(each)).isdisjoint(lines))
