"""Keeps the few simplest calls that reach new lines or catch more bugs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from covergen_core.api import Call, Example, Observation, Probing
from covergen_core.generators.probe.goals import Goals
from covergen_core.generators.probe.values import cost, has_text, is_unusual

_MOST_EXAMPLES = 40
_MOST_EXTRAS = 10
_SHORTLIST = 400
_REPEATED = 24
_NEARLY_ALL = 0.9
_FIRST_TRIES = 24
_MOST_TRIES = 240

Reach = Mapping[Call, frozenset[int]]


@dataclass(frozen=True)
class PlantedBug:
    source: str
    """The source's text with a mutant in it."""
    lines: range
    """Those of its statement."""


def choose_examples(
    probing: Probing, seen: Mapping[Call, Observation], goals: Goals, bugs: Sequence[PlantedBug]
) -> list[Example]:
    if goals.own:
        # A call that runs only covered lines may be one that the suite makes already.
        seen = {call: each for call, each in seen.items() if goals.wanted(each)}
    options = _options_shown(probing, seen)
    steady = _steady(probing, seen, list(dict.fromkeys([*_shortlist(probing, seen), *options])))
    usual = [call for call in steady if not is_unusual(call)]
    lines = {call: goals.wanted(seen[call]) for call in steady}
    catches = _catches(probing, seen, usual, bugs)
    price = {call: _price(probing, call, seen[call]) for call in steady}

    def cover(reach: Reach, calls: list[Call], chosen: list[Call], most: int) -> list[Call]:
        return _cover({call: reach[call] for call in calls}, catches, price, chosen, most)

    chosen = cover(lines, steady, cover(lines, usual, [], _MOST_EXAMPLES), _MOST_EXAMPLES)
    if goals.own and not chosen:
        return []
    chosen = cover(catches, usual, chosen, len(chosen) + _MOST_EXTRAS)
    further = {call: goals.further(seen[call]) for call in usual}
    chosen = cover(further, usual, chosen, len(chosen) + _MOST_EXTRAS)
    options = {call: options.get(call, frozenset()) for call in usual}
    chosen = cover(options, usual, chosen, len(chosen) + _MOST_EXTRAS)
    chosen = _without_spares(chosen, [lines, catches, further, options])
    examples, reached = [], frozenset[int]()
    for call in _in_reading_order(chosen, seen):
        examples.append(Example(call, seen[call], seen[call].lines - reached))
        reached |= seen[call].lines
    return examples


def _price(probing: Probing, call: Call, seen: Observation) -> float:
    """The author's own examples read best, however long they are."""
    size = cost(call) + len(seen.expected) / 60
    return size / 3 if call in probing.signature.examples else size


def _shortlist(probing: Probing, seen: Mapping[Call, Observation]) -> list[Call]:
    """The simplest call for each line, and then the simplest of each path, taking paths in turn."""
    ordered = sorted(seen, key=lambda call: _price(probing, call, seen[call]))
    by_path: dict[frozenset[int], list[Call]] = {}
    by_line: dict[int, list[Call]] = {}
    for call in ordered:
        by_path.setdefault(seen[call].lines, []).append(call)
    for lines, calls in by_path.items():
        for line in sorted(lines):
            by_line.setdefault(line, []).append(calls[0])
    firsts = [call for calls in by_line.values() for call in calls[:2]]
    turns = (call for row in zip_longest(*by_path.values()) for call in row if call is not None)
    return list(dict.fromkeys([*firsts, *turns]))[:_SHORTLIST]


def _options_shown(probing: Probing, seen: Mapping[Call, Observation]) -> Reach:
    """The optional arguments without which a call returns something else.

    Text counts only in the author's examples: one that the search made up shows no real use.
    """
    signature, shown = probing.signature, dict[Call, frozenset[int]]()
    for call in (call for call in seen if seen[call].kind == "returned"):
        for index, value in enumerate(call):
            without = seen.get((*call[:index], None, *call[index + 1 :]))
            matters = value and without and not _same(seen[call], without)
            if matters and (call in signature.examples or not has_text((value,))):
                shown[call] = shown.get(call, frozenset()) | {index}
    simplest = sorted(shown, key=lambda call: _price(probing, call, seen[call]))
    return {call: shown[call] for call in simplest[:_SHORTLIST]}


def _steady(probing: Probing, seen: Mapping[Call, Observation], calls: list[Call]) -> list[Call]:
    """Some are made twice: a function that counts its calls starts alike in every process."""
    asked = [*calls, *calls[:_REPEATED]]
    again = zip(asked, probing.observe(asked, afresh=True) if calls else [], strict=True)
    changed = {call for call, second in again if not _same(seen[call], second)}
    # If nearly every call of a path was unrepeatable, the rest matched by luck.
    made = Counter(seen[call].lines for call in calls)
    lost = Counter(seen[call].lines for call in changed)
    lucky = {path for path in lost if lost[path] > _NEARLY_ALL * made[path]}
    return [call for call in calls if call not in changed and seen[call].lines not in lucky]


def _catches(
    probing: Probing,
    seen: Mapping[Call, Observation],
    calls: list[Call],
    bugs: Sequence[PlantedBug],
) -> dict[Call, frozenset[int]]:
    """Most bugs fall to the first few calls. The others are tried only on those that do not."""
    caught: dict[Call, set[int]] = {call: set() for call in calls}
    for number, bug in enumerate(bugs):
        near = [call for call in calls if not seen[call].lines.isdisjoint(bug.lines)]
        first = _MOST_TRIES if probing.compiles else _FIRST_TRIES
        for batch in filter(None, (near[:first], near[first:_MOST_TRIES])):
            after = dict(zip(batch, probing.observe(batch, source=bug.source), strict=True))
            catchers = [call for call in batch if _is_caught(seen[call], after[call])]
            for call in catchers:
                caught[call].add(number)
            if catchers or all(each.kind == "unusable" for each in after.values()):
                break
    return {call: frozenset(numbers) for call, numbers in caught.items()}


def _is_caught(before: Observation, after: Observation) -> bool:
    return after.kind != "unusable" and not _same(before, after)


def _cover(
    reach: Reach, catches: Reach, price: Mapping[Call, float], chosen: list[Call], most: int
) -> list[Call]:
    """Add the call that gives most for its price, until none reaches a further goal."""
    chosen, nothing = list(chosen), frozenset[int]()
    while len(chosen) < most:
        met = nothing.union(*(reach.get(call, ()) for call in chosen))
        caught = nothing.union(*(catches.get(call, ()) for call in chosen))
        worth = {
            call: (len(goals - met) + len(catches.get(call, nothing) - caught) / 2)
            / price[call] ** 2
            for call, goals in reach.items()
            if not goals <= met
        }
        if not worth:
            break
        chosen.append(max(worth, key=worth.__getitem__))
    return chosen


def _without_spares(chosen: list[Call], reaches: Sequence[Reach]) -> list[Call]:
    """A later call may reach all that an earlier one was chosen for."""
    kept = list(chosen)
    for call in sorted(chosen, key=cost, reverse=True):
        others = [other for other in kept if other != call]
        if others and all(
            reach.get(call, frozenset()) <= frozenset().union(*(reach.get(o, ()) for o in others))
            for reach in reaches
        ):
            kept = others
    return kept


def _in_reading_order(calls: list[Call], seen: Mapping[Call, Observation]) -> list[Call]:
    return sorted(calls, key=lambda c: (seen[c].kind == "raised", sorted(seen[c].lines), cost(c)))


def _same(first: Observation, second: Observation) -> bool:
    return (first.kind, first.expected) == (second.kind, second.expected)
