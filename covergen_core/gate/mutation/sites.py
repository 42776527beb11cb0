"""Where to plant bugs for a candidate: its lines, function by function."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from covergen_core.api import Mutant
from covergen_core.coverage.model import Coverage
from covergen_core.gate.model import Candidate, Gain
from covergen_core.mutation.selection import TOP_LEVEL, Site, sites_of
from covergen_core.repo.harness import Harness
from covergen_core.repo.measuring import renumbered
from covergen_core.syntax.text import line_map
from covergen_core.syntax.tokens import tokens

_MOST_SOURCES = 40


@dataclass(frozen=True)
class Function:
    source: str
    symbol: str
    called_directly: bool
    on_new_lines: tuple[Mutant, ...]
    on_run_lines: tuple[Mutant, ...]
    has_new_lines: bool


def functions_run_by(
    harness: Harness, candidate: Candidate, ran: Coverage, gain: Gain
) -> list[Function]:
    names = frozenset(tokens(harness.document(candidate.spec), candidate.added_lines))
    return functions_run(harness, ran, gain, names, (candidate.source, candidate.symbol))


def functions_run(
    harness: Harness,
    ran: Coverage,
    gain: Gain,
    mentioned: Collection[str],
    target: tuple[str | None, str | None],
) -> list[Function]:
    """The functions that ran: the target, then those called directly, then by new lines.

    With no gain, every line that ran counts as new.
    """
    new = _new_lines(ran, gain)
    loaded = [path for path, file in ran.items() if file.covered]
    loaded.sort(key=lambda path: (path != target[0], -len(new.get(path, ())), path))
    found = [
        function
        for source in loaded[:_MOST_SOURCES]
        if source in new or _names_in(harness, source) & set(mentioned)
        for function in _functions(harness, source, ran, new.get(source, frozenset()), mentioned)
    ]
    return sorted(
        found,
        key=lambda f: (
            (f.source, f.symbol) != target,
            f.symbol == TOP_LEVEL,
            not f.called_directly,
            -len(f.on_new_lines),
        ),
    )


def _new_lines(ran: Coverage, gain: Gain) -> Mapping[str, frozenset[int]]:
    if not gain:
        return {path: file.covered for path, file in ran.items()}
    return {
        path: frozenset([*gain.lines.get(path, ()), *(at for at, _ in gain.branches.get(path, ()))])
        for path in (*gain.lines, *gain.branches)
    }


def _names_in(harness: Harness, source: str) -> set[str]:
    return {each.name for each in harness.repo.language.definitions(harness.document(source))}


def _functions(
    harness: Harness, source: str, ran: Coverage, new: frozenset[int], mentioned: Collection[str]
) -> list[Function]:
    language, document, file = harness.repo.language, harness.document(source), ran[source]
    if source in harness.staged:
        numbers = line_map(harness.repo.text(source), document.text)
        file = renumbered(file, numbers)
        new = frozenset(numbers[line] for line in new if line in numbers)
    covered = file.covered
    by_symbol: dict[str, list[Site]] = {}
    for site in sites_of(language, document):
        if site.is_on(covered, file.lines):
            by_symbol.setdefault(site.symbol, []).append(site)
    defined = [each for each in language.definitions(document) if each.kind == "function"]
    direct = {d.symbol for d in defined if (d.owner if d.constructor else d.name) in mentioned}
    touched = {d.symbol for d in defined if new.intersection(d.lines)}
    if new.difference(*(d.lines for d in defined)):
        touched.add(TOP_LEVEL)
    return [
        Function(
            source=source,
            symbol=symbol,
            called_directly=symbol in direct,
            on_new_lines=tuple(site.mutant for site in sites if site.is_on(new, file.lines)),
            on_run_lines=tuple(site.mutant for site in sites),
            has_new_lines=symbol in touched,
        )
        for symbol, sites in by_symbol.items()
    ]
