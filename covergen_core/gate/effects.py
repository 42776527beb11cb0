"""What the lines that a candidate runs reach outside themselves: the clock, chance, the disk."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from covergen_core.api import Document, Finding, Language
from covergen_core.coverage.model import Coverage
from covergen_core.gate.model import Candidate
from covergen_core.repo.repo import Repo


def effects_by_file(repo: Repo, candidate: Candidate, ran: Coverage) -> list[set[str]]:
    """The kinds of effect in its own lines, then in those that it ran of each source."""

    def effects(path: str, data: bytes | None = None) -> Sequence[Finding]:
        return _effects(repo.language, repo.parsed(path, data or repo.peek(path) or b""))

    own = effects(candidate.spec, candidate.files.get(candidate.spec))
    by_file = [{each.kind for each in own if candidate.owns(each.line)}]
    for path, file in ran.items():
        if covered := file.covered:
            by_file.append({each.kind for each in effects(path) if each.line in covered})
    return by_file


@lru_cache(maxsize=128)  # Each entry holds a syntax tree, so no more than the repo keeps.
def _effects(language: Language, document: Document) -> Sequence[Finding]:
    return language.effects(document)
