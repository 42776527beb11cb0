"""The bugs that can be planted where a suite runs."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import lru_cache

from covergen_core.api import Document, Language, Mutant
from covergen_core.coverage.model import Coverage
from covergen_core.mutation.selection import TOP_LEVEL, Site, sites_of, spread
from covergen_core.repo.codebase import Codebase

_MOST_PER_MUTANT_WANTED = 10


def deciding_lines(repo: Codebase, site: Site, measured: Collection[int]) -> Sequence[int]:
    """The mutant matters to a case that runs any of these lines.

    One in a signature, such as a default value, runs on import but matters only if the body runs.
    """
    bodies = _bodies_by_signature_line(repo.language, repo.document(site.mutant.source))
    body = () if site.symbol == TOP_LEVEL else bodies.get(site.statement_line, ())
    return [line for line in body if line in measured] or [site.counted_line(measured)]


def sites_that_run(repo: Codebase, source: str, coverage: Coverage) -> list[Site]:
    if source not in coverage:
        return []
    covered, measured = coverage[source].covered, coverage[source].lines
    sites = sites_of(repo.language, repo.document(source))
    return [site for site in sites if covered.intersection(deciding_lines(repo, site, measured))]


def covered_sites(repo: Codebase, source: str, coverage: Coverage) -> list[Site]:
    """What stands outside functions runs on import, so every case would have to be run for it."""
    by_symbol: dict[str, dict[Mutant, Site]] = {}
    for site in sites_that_run(repo, source, coverage):
        by_symbol.setdefault(site.symbol, {})[site.mutant] = site
    if len(by_symbol) > 1:
        by_symbol.pop(TOP_LEVEL, None)
    most = _MOST_PER_MUTANT_WANTED * repo.settings.mutation.max_mutants
    chosen = (own[mutant] for own in by_symbol.values() for mutant in spread(own)[:most])
    return sorted(chosen, key=lambda site: site.mutant.start)


@lru_cache(maxsize=16)
def _bodies_by_signature_line(language: Language, document: Document) -> dict[int, range]:
    text, bodies = document.text.split("\n"), dict[int, range]()
    for each in language.definitions(document):
        if each.kind == "function":
            named = next((at for at in each.lines if each.name in text[at - 1]), each.lines.start)
            body = range(named + 1, each.lines.stop)
            bodies.update(dict.fromkeys(range(each.lines.start, named + 1), body))
    return bodies
