"""Finds the calls that catch each planted bug, and searches on while some survive."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from covergen_core.api import Call, Observation, Probing

_FIRST_TRIES = 24
_MOST_TRIES = 240
_FURTHER_ROUNDS = 3

Further = Callable[[frozenset[int]], Mapping[Call, Observation]]
"""Gives more calls that run some of these lines, the simplest first."""


@dataclass(frozen=True)
class PlantedBug:
    source: str
    """The source's text with a mutant in it."""
    lines: range
    """Those of its statement."""


def is_same(first: Observation, second: Observation) -> bool:
    return (first.kind, first.expected) == (second.kind, second.expected)


def catches(
    probing: Probing, calls: Mapping[Call, Observation], bugs: Sequence[PlantedBug], more: Further
) -> dict[Call, frozenset[int]]:
    """The bugs, by number, that each call catches. Most fall to the first few calls."""
    caught: dict[Call, frozenset[int]] = {}

    def survives(number: int, among: Mapping[Call, Observation], first: int) -> bool:
        bug = bugs[number]
        near = [call for call in among if not among[call].lines.isdisjoint(bug.lines)]
        for batch in filter(None, (near[:first], near[first:_MOST_TRIES])):
            after = zip(batch, probing.observe(batch, source=bug.source), strict=True)
            usable = {call: each for call, each in after if each.kind != "unusable"}
            catchers = [call for call in usable if not is_same(among[call], usable[call])]
            caught.update({call: caught.get(call, frozenset()) | {number} for call in catchers})
            if catchers or not usable:
                return False
        return bool(near) or among is not calls

    first = _MOST_TRIES if probing.compiles else _FIRST_TRIES
    left = [number for number in range(len(bugs)) if survives(number, calls, first)]
    for turn in range(_FURTHER_ROUNDS if left else 0):
        further = more(frozenset(line for number in left for line in bugs[number].lines))
        before, left = left, [number for number in left if survives(number, further, _MOST_TRIES)]
        if not left or (turn and left == before):
            break
    return caught
