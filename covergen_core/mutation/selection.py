"""Which of a source's mutants to try, and in what order."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from difflib import unified_diff
from functools import lru_cache
from itertools import takewhile
from operator import eq

from covergen_core.api import Document, Language, Mutant
from covergen_core.mutation.enumeration import mutants_of

TOP_LEVEL = "(top level)"
_MOST_SHOWN = 60
_CONTEXT = 20
_MOST_ROWS = 4


@dataclass(frozen=True)
class Site:
    """A mutant, the function that it is in, and the line on which its statement starts."""

    mutant: Mutant
    symbol: str
    statement_line: int

    def is_on(self, lines: Collection[int], measured: Collection[int]) -> bool:
        return self.counted_line(measured) in lines

    def counted_line(self, measured: Collection[int]) -> int:
        """Some tools list every line of a statement, and others only its first."""
        line = self.mutant.line
        inner = range(line + 1, line + 1 + self.mutant.original.count("\n"))
        # A literal that spans lines may be counted at its first element.
        counted = (at for at in (line, self.statement_line, *inner) if at in measured)
        return next(counted, self.statement_line)


@lru_cache(maxsize=64)
def sites_of(language: Language, document: Document) -> tuple[Site, ...]:
    symbols: dict[int, str] = {}
    for definition in language.definitions(document):
        if definition.kind == "function":
            symbols.update(dict.fromkeys(definition.lines, definition.symbol))
    starts: dict[int, int] = {}
    for node in sorted(language.statements(document), key=lambda n: (n.start_byte, -n.end_byte)):
        lines = document.lines_of(node)
        starts.update(dict.fromkeys(lines, lines.start))
    text, alike, sites = document.text.split("\n"), Counter[str](), []
    for mutant in mutants_of(language, document):
        symbol = symbols.get(mutant.line, TOP_LEVEL)
        parts = (mutant.source, symbol, text[mutant.line - 1], mutant.original, mutant.replacement)
        alike[key := "".join("\0".join(parts).split())] += 1
        name = hashlib.sha256(f"{key}{alike[key]}".encode("utf-8", "replace")).hexdigest()[:9]
        sites.append(
            Site(replace(mutant, id=f"m{name}"), symbol, starts.get(mutant.line, mutant.line))
        )
    return tuple(sites)


def shows_output(mutant: Mutant) -> bool:
    return mutant.role != "logic"


def spread(mutants: Iterable[Mutant]) -> list[Mutant]:
    """An output mutant first; after that, each as unlike those before it as can be."""
    left = sorted(mutants, key=_seed)
    statements: Counter[int] = Counter()
    operators: Counter[str] = Counter()
    order: list[Mutant] = []
    while left:
        wants_output = len(order) % 2 == 0
        best = min(
            left,
            key=lambda m: (
                wants_output and not shows_output(m),
                statements[_place(m)[0]],
                operators[m.operator],
            ),
        )
        left.remove(best)
        order.append(best)
        statements[_place(best)[0]] += 1
        operators[best.operator] += 1
    return order


def _place(mutant: Mutant) -> tuple[int, int]:
    return mutant._place or (mutant.line, mutant.start)


def _seed(mutant: Mutant) -> bytes:
    """A fixed shuffle, which neither layout nor names can change."""
    return hashlib.sha256(repr((_place(mutant), mutant.operator)).encode()).digest()


def describe(mutant: Mutant) -> str:
    original, replacement = (
        " ".join(text.split()) for text in (mutant.original, mutant.shown or mutant.replacement)
    )
    if mutant.operator == "removed_statement":
        return f"`{_cut(original)}` removed"
    original, replacement = _showing_the_change(original, replacement)
    return f"`{_cut(original)}` changed to `{_cut(replacement)}`"


def as_diff(document: Document, mutant: Mutant) -> str:
    """The lines that it changes, as they are and as it makes them."""
    if document.data[mutant.start : mutant.end] != mutant.original.encode("utf-8", "replace"):
        # The source has gained inline tests since the mutant was made.
        document = document.reparse(mutant.original)
        mutant = replace(mutant, start=0, end=len(document.data))
    start = document.data.rfind(b"\n", 0, mutant.start) + 1
    head, tail = (
        document.data[start : mutant.start],
        document.data[mutant.end :].partition(b"\n")[0],
    )
    shown = "" if mutant.operator == "removed_statement" else mutant.shown or mutant.replacement
    old, new = (
        f"{head.decode()}{text}{tail.decode()}".split("\n") for text in (mutant.original, shown)
    )
    changes = list(unified_diff(old, new, n=0, lineterm=""))[2:]
    rows = [_cut(row, 2 * _MOST_SHOWN) for row in changes if row[1:].strip() and row[0] != "@"]
    return "\n".join(row for sign in "-+" for row in [r for r in rows if r[0] == sign][:_MOST_ROWS])


def _showing_the_change(original: str, replacement: str) -> tuple[str, str]:
    """Leave out what the two share, where it would push the change beyond the cut."""
    if max(len(original), len(replacement)) <= _MOST_SHOWN:
        return original, replacement
    if original in replacement:
        return original, replacement.replace(original, _cut(original, _CONTEXT))
    shared = takewhile(bool, map(eq, original, replacement))
    start = sum(shared) - _CONTEXT
    if start <= _CONTEXT:
        return original, replacement
    return f"...{original[start:]}", f"...{replacement[start:]}"


def _cut(text: str, most: int = _MOST_SHOWN) -> str:
    return text if len(text) <= most else f"{text[:most]}..."
