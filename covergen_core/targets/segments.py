"""Turns uncovered lines into the definitions around them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from covergen_core.api import Definition, Document, Language
from covergen_core.mutation.selection import TOP_LEVEL

_LEAD_IN = 8


@dataclass(frozen=True)
class Segment:
    symbol: str
    lines: range
    wanted: tuple[int, ...]


def segments_of(
    language: Language, document: Document, wanted: Collection[int], max_lines: int
) -> list[Segment]:
    """Functions and methods; failing those, classes; failing those, the top level.

    What stands outside functions mostly runs on import, so any test of the file covers it.
    """
    tests = {line for node in language.test_code(document) for line in document.lines_of(node)}
    left = set(wanted) - tests
    definitions = language.definitions(document)
    whole = Definition(name=TOP_LEVEL, kind="class", lines=range(1, document.text.count("\n") + 2))
    for layer in (
        [each for each in definitions if each.kind == "function"],
        [each for each in definitions if each.kind == "class" and not each.owner],
        [whole],
    ):
        found = [
            Segment(definition.symbol, window, tuple(sorted(left.intersection(window))))
            for definition in layer
            for window in _windows(
                definition.lines, sorted(left.intersection(definition.lines)), max_lines
            )
        ]
        if found:
            return found
    return []


def _windows(lines: range, wanted: Sequence[int], most: int) -> Iterator[range]:
    """The whole definition, or for a long one, parts that hold the wanted lines."""
    start = lines.start
    for line in wanted:
        if line >= start:
            if line >= start + most or start > lines.start:
                start = max(start, line - min(_LEAD_IN, most // 4))
            yield range(start, min(start + most, lines.stop))
            start += most
