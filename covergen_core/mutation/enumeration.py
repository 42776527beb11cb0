"""Runs a language's operators over a source."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from covergen_core.api import Document, Language, Mutant, Node
from covergen_core.syntax.canonical import Span, render


def mutants_of(language: Language, document: Document) -> list[Mutant]:
    """Every bug that can be planted in the file, in its order."""
    spared = [_span(node) for node in (*language.unpinned(document), *language.test_code(document))]
    document = document.without_comments()
    found: dict[tuple[int, int, str], tuple[Mutant, Node]] = {}
    for operator in language.operators:
        for match in document.matches(operator.query):
            for change in operator.rewrite(document, match):
                start, end = _span(change.node)
                original = document.text_of(change.node)
                if change.replacement == original or any(
                    a <= start and end <= b for a, b in spared
                ):
                    continue
                key = (start, end, change.replacement)
                if key not in found or found[key][0].role == "logic" != change.role:
                    mutant = Mutant(
                        source=document.path,
                        line=document.line_at(start),
                        operator=operator.name,
                        start=start,
                        end=end,
                        original=original,
                        replacement=change.replacement,
                        role=change.role,
                        tripwire=change.tripwire,
                        control=change.control,
                        shown=change.shown,
                    )
                    found[key] = mutant, change.node
    placed = _placed(language, document, list(found.values()))
    return sorted(placed, key=lambda mutant: (mutant.start, mutant.end, mutant.replacement))


def _placed(
    language: Language, document: Document, found: Sequence[tuple[Mutant, Node]]
) -> list[Mutant]:
    """Numbers the mutants by where they stand in the file's code once its layout is gone."""
    spans = render(document.data, document.root).spans
    statements = {_span(node) for node in language.statements(document)}

    def order(entry: tuple[Mutant, Node]) -> tuple[Span, str]:
        mutant, node = entry
        while _span(node) not in spans and node.parent:  # A part of a string has no span.
            node = node.parent
        return spans[_span(node)], mutant.operator

    numbers: dict[object, int] = {}
    counts: Counter[int] = Counter()
    placed = []
    for mutant, node in sorted(found, key=order):
        inner: Node | None = node
        while inner is not None and _span(inner) not in statements:
            inner = inner.parent
        statement = _span(inner) if inner else None if statements else mutant.line
        number = numbers.setdefault(statement, len(numbers))
        placed.append(replace(mutant, _place=(number, counts[number])))
        counts[number] += 1
    return placed


def _span(node: Node) -> Span:
    return node.start_byte, node.end_byte
