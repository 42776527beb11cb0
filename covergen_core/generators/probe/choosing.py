"""Keeps the few simplest calls that reach new lines or catch more bugs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from covergen_core.api import Call, Example, Observation, Probing
from covergen_core.generators.probe.values import cost

_MOST_EXAMPLES = 16
_SHORTLIST = 120
_PER_PATH = 8


def choose_examples(
    probing: Probing,
    seen: Mapping[Call, Observation],
    wanted: frozenset[int],
    mutated: Sequence[str],
) -> list[Example]:
    """`mutated` holds the source's text with each of the target's mutants in it."""
    steady = _steady(probing, seen, _shortlist(probing, seen))
    lines = {call: seen[call].lines & wanted for call in steady}
    catches = _catches(probing, seen, steady, mutated)
    # Among calls that reach as much, one that also catches more earns its place better.
    chosen = _cover(lines, catches, [])
    if not chosen and wanted:
        return []
    chosen = _cover(catches, lines, chosen)[:_MOST_EXAMPLES]
    examples, reached = [], frozenset[int]()
    for call in sorted(
        chosen, key=lambda c: (seen[c].kind == "raised", sorted(seen[c].lines), cost(c))
    ):
        examples.append(Example(call, seen[call], seen[call].lines - reached))
        reached |= seen[call].lines
    return examples


def _shortlist(probing: Probing, seen: Mapping[Call, Observation]) -> list[Call]:
    """The simplest calls of each path, taking the paths in turn. Documented calls come first."""
    documented = set(probing.signature.examples)
    by_path: dict[frozenset[int], list[Call]] = {}
    for call in sorted(seen, key=lambda call: (call not in documented, cost(call))):
        by_path.setdefault(seen[call].lines, []).append(call)
    depth = max(_PER_PATH, _SHORTLIST // max(1, len(by_path)))
    ranked = [(rank, call) for calls in by_path.values() for rank, call in enumerate(calls[:depth])]
    return [call for _, call in sorted(ranked, key=lambda each: each[0])][
        : max(_SHORTLIST, len(by_path))
    ]


def _steady(probing: Probing, seen: Mapping[Call, Observation], calls: list[Call]) -> list[Call]:
    again = probing.observe(calls, afresh=True) if calls else []
    return [call for call, second in zip(calls, again, strict=True) if _same(seen[call], second)]


def _catches(
    probing: Probing, seen: Mapping[Call, Observation], calls: list[Call], mutated: Sequence[str]
) -> dict[Call, frozenset[int]]:
    caught: dict[Call, set[int]] = {call: set() for call in calls}
    for number, source in enumerate(mutated if calls else ()):
        for call, after in zip(calls, probing.observe(calls, source=source), strict=True):
            if after.kind != "unusable" and not _same(seen[call], after):
                caught[call].add(number)
    return {call: frozenset(numbers) for call, numbers in caught.items()}


def _cover(
    goals: Mapping[Call, frozenset[int]], bonus: Mapping[Call, frozenset[int]], chosen: list[Call]
) -> list[Call]:
    """Add calls, greedily, until none reaches a further goal. Ties go to the earlier call."""
    chosen = list(chosen)
    while True:
        met = frozenset[int]().union(*(goals[call] for call in chosen))
        extra = frozenset[int]().union(*(bonus[call] for call in chosen))
        best = max(
            goals,
            key=lambda c: (len(goals[c] - met), len(bonus[c] - extra) - cost(c) / 2),
            default=None,
        )
        if best is None or goals[best] <= met:
            return chosen
        chosen.append(best)


def _same(first: Observation, second: Observation) -> bool:
    return (first.kind, first.expected) == (second.kind, second.expected)
