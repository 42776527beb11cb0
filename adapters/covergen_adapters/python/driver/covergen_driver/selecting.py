"""Which cases run, and in what order."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .job import JOB


class Place(NamedTuple):
    spec: str
    name: str
    chain: Sequence[Any]
    """The groups around the case, outermost first, and last something that is its alone."""


def wanted_functions(spec: str | None) -> set[str]:
    """The names of the functions that are selected from a spec; empty when all of them are."""
    entries = [cases for path, cases in JOB.selection if path == spec]
    if not all(entries):
        return set()
    first = [cases for path, cases in JOB.first if path == spec and entries]
    return {function for cases in entries + first for function, _ in cases}


def selected_specs() -> list[str]:
    return [JOB.path(spec) for spec in dict.fromkeys(spec for spec, _ in JOB.selection)]


def arranged(tests: list[Any], place_of: Callable[[Any], Place]) -> list[Any]:
    if not (JOB.selection or JOB.variation or JOB.first):
        return tests
    placed = [(place_of(test), test) for test in tests]
    if JOB.selection:
        placed = [each for each in placed if _rank(each[0], JOB.selection) < len(JOB.selection)]
        placed.sort(key=lambda each: _rank(each[0], JOB.selection))
    if JOB.variation:
        placed = _shuffled(placed, random.Random(JOB.variation))
    placed.sort(key=lambda each: _rank(each[0], JOB.first))
    return [test for _, test in placed]


def _rank(place: Place, selections: Any) -> int:
    """The place of the first selection that holds the case."""
    for index, (spec, cases) in enumerate(selections):
        named = (re.fullmatch(pattern, place.name, re.DOTALL) for _, pattern in cases)
        if spec == place.spec and (not cases or any(named)):
            return index
    return len(selections)


def _shuffled(placed: list[Any], chance: random.Random, depth: int = 0) -> list[Any]:
    """Modules and classes stay together, so that their fixtures are still set up once."""
    groups: dict[Any, list[Any]] = {}
    for each in placed:
        groups.setdefault(each[0].chain[depth], []).append(each)
    order = list(groups.values())
    chance.shuffle(order)
    nested = (_shuffled(group, chance, depth + 1) if len(group) > 1 else group for group in order)
    return [each for group in nested for each in group]
