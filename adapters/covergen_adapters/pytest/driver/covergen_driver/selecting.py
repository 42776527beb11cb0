"""Which cases run, and in what order."""

from __future__ import annotations

import random
import re
from functools import lru_cache
from typing import Any

import pytest

from .job import JOB


def wanted_functions(spec: str | None) -> set[str]:
    """The names of the functions that are selected from a spec; empty when all of them are."""
    entries = [cases for path, cases in JOB.selection if path == spec]
    if not all(entries):
        return set()
    first = [cases for path, cases in JOB.first if path == spec and entries]
    return {function for cases in entries + first for function, _ in cases}


def spec_of(node: Any) -> str:
    return _spec_at(str(getattr(node, "path", None) or node.fspath))


def name_of(item: Any) -> str:
    chain = item.listchain()
    files = [index for index, node in enumerate(chain) if isinstance(node, pytest.File)]
    inside = chain[files[-1] + 1 :] if files else []
    return " > ".join(node.name for node in inside if node.name != "()") or str(item.name)


def arranged(items: list[Any]) -> list[Any]:
    if JOB.selection:
        ranks = {item: _rank(item, JOB.selection) for item in items}
        items = sorted(
            (item for item in items if ranks[item] < len(JOB.selection)), key=ranks.__getitem__
        )
    if JOB.variation:
        items = _shuffled(items, random.Random(JOB.variation))
    if JOB.first:
        items = sorted(items, key=lambda item: _rank(item, JOB.first))
    return items


def _rank(item: Any, selections: Any) -> int:
    """The place of the first selection that holds the item."""
    for index, (spec, cases) in enumerate(selections):
        if spec == spec_of(item):
            name = name_of(item)
            if not cases or any(re.fullmatch(pattern, name, re.DOTALL) for _, pattern in cases):
                return index
    return len(selections)


def _shuffled(items: list[Any], chance: random.Random, depth: int = 0) -> list[Any]:
    """Modules and classes stay together, so that their fixtures are still set up once."""
    groups: dict[Any, list[Any]] = {}
    for item in items:
        groups.setdefault(item.listchain()[depth], []).append(item)
    order = list(groups.values())
    chance.shuffle(order)
    nested = (_shuffled(group, chance, depth + 1) if len(group) > 1 else group for group in order)
    return [item for group in nested for item in group]


@lru_cache(maxsize=None)
def _spec_at(path: str) -> str:
    return JOB.relative(path) or path
