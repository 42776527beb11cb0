"""What the lines that a candidate runs reach outside themselves: the clock, chance, the disk."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from covergen_core.api import Document, Finding, Language
from covergen_core.coverage.model import Coverage
from covergen_core.execution.sandboxes.bubblewrap import SKIPPED_PIDS
from covergen_core.gate.model import Candidate
from covergen_core.repo.harness import Plan
from covergen_core.repo.repo import Repo

BY_CHANCE = frozenset({"random", "unordered", "pid"})


def effects_by_file(repo: Repo, candidate: Candidate, ran: Coverage) -> list[set[str]]:
    """The kinds of effect and hazard in its own lines, then in those that it ran of each source."""

    def effects(path: str, data: bytes | None = None) -> Sequence[Finding]:
        return _effects(repo.language, repo.parsed(path, data or repo.peek(path) or b""))

    own = effects(candidate.spec, candidate.files.get(candidate.spec))
    by_file = [{each.kind for each in own if candidate.owns(each.line)}]
    for path, file in ran.items():
        if covered := file.covered:
            by_file.append({each.kind for each in effects(path) if each.line in covered})
    return by_file


def effects_of(repo: Repo, candidate: Candidate, ran: Coverage) -> set[str]:
    return set().union(*effects_by_file(repo, candidate, ran))


def numbered(plan: Plan, kinds: set[str], number: int) -> Plan:
    """One of many runs. Left alone, a warm process or a new sandbox has one id every time."""
    return replace(plan, cold=True, env={SKIPPED_PIDS: str(number)}) if "pid" in kinds else plan


@lru_cache(maxsize=128)  # Each entry holds a syntax tree, so no more than the repo keeps.
def _effects(language: Language, document: Document) -> Sequence[Finding]:
    return [*language.effects(document), *language.hazards(document)]
