"""Keeps the few simplest calls that reach new lines or catch more bugs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import zip_longest

from covergen_core.api import Call, CannotProbe, Example, Observation, Probing
from covergen_core.generators.probe.catching import PlantedBug, catches, is_same
from covergen_core.generators.probe.goals import Goals
from covergen_core.generators.probe.search import CallSearch
from covergen_core.generators.probe.values import cost, has_text, is_unusual

_MOST_EXAMPLES = 40
_MOST_EXTRAS = 10
_MOST_FOR_BUGS = 20
_SHORTLIST = 400
_REPEATED = 24
_NEARLY_ALL = 0.9

Reach = Mapping[Call, frozenset[int]]
Price = Callable[[Call], float]


def choose_examples(
    probing: Probing, search: CallSearch, goals: Goals, bugs: Sequence[PlantedBug]
) -> list[Example]:
    seen = search.seen
    price = cache(lambda call: search.price(call) + (len(seen[call].expected) or 1) / 60)

    def useful() -> dict[Call, Observation]:
        """A call that runs only covered lines may be one that the suite makes already."""
        return {call: each for call, each in seen.items() if goals.wanted(each) or not goals.own}

    def untried(lines: frozenset[int]) -> dict[Call, Observation]:
        search.go_on(lines)
        calls = sorted((c for c in useful() if c not in tried and not is_unusual(c)), key=price)
        # The simplest calls are much alike, so a sample of the rest goes with them.
        calls = [*calls[: _SHORTLIST // 4], *calls[_SHORTLIST // 4 :: len(calls) // _SHORTLIST + 1]]
        tried.update(calls)
        return {call: seen[call] for call in calls}

    if not (found := useful()):
        raise CannotProbe(
            "have uncovered lines that no call reached" if seen else "gave no result to check"
        )
    options = _options_shown(probing, found, price)
    shortlist = list(dict.fromkeys([*_shortlist(found, price), *options]))
    tried = set(shortlist)
    caught = catches(probing, {c: seen[c] for c in shortlist if not is_unusual(c)}, bugs, untried)
    steady = _steady(probing, seen, [*dict.fromkeys([*shortlist, *caught])])
    usual = [call for call in steady if not is_unusual(call)]
    lines = {call: goals.wanted(seen[call]) for call in steady}

    def cover(reach: Reach, calls: list[Call], chosen: list[Call], most: int) -> list[Call]:
        return _cover({c: reach[c] for c in calls if c in reach}, caught, price, chosen, most)

    chosen = cover(lines, steady, cover(lines, usual, [], _MOST_EXAMPLES), _MOST_EXAMPLES)
    if not steady:
        raise CannotProbe("give results that vary")
    chosen = cover(caught, usual, chosen, len(chosen) + _MOST_FOR_BUGS)
    further = {call: goals.further(seen[call]) for call in usual}
    chosen = cover(further, usual, chosen, len(chosen) + _MOST_EXTRAS)
    chosen = cover(options, usual, chosen, len(chosen) + _MOST_EXTRAS)
    chosen = _without_spares(chosen, [lines, caught, further, options])
    if not chosen:
        raise CannotProbe("gave no result that shows a missed bug")
    examples, reached = [], frozenset[int]()
    for call in _in_reading_order(chosen, seen):
        examples.append(Example(call, seen[call], seen[call].lines - reached))
        reached |= seen[call].lines
    return examples


def _shortlist(seen: Mapping[Call, Observation], price: Price) -> list[Call]:
    """The simplest call for each line, and then the simplest of each path, taking paths in turn."""
    ordered = sorted(seen, key=price)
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


def _options_shown(probing: Probing, seen: Mapping[Call, Observation], price: Price) -> Reach:
    """The optional arguments without which a call returns something else.

    Text counts only in the author's examples: one that the search made up shows no real use.
    """
    signature, shown = probing.signature, dict[Call, frozenset[int]]()
    for call in (call for call in seen if seen[call].kind == "returned"):
        for index, value in enumerate(call):
            without = seen.get((*call[:index], None, *call[index + 1 :]))
            matters = value and without and not is_same(seen[call], without)
            if matters and (call in signature.examples or not has_text((value,))):
                shown[call] = shown.get(call, frozenset()) | {index}
    simplest = sorted(shown, key=price)
    return {call: shown[call] for call in simplest[:_SHORTLIST]}


def _steady(probing: Probing, seen: Mapping[Call, Observation], calls: list[Call]) -> list[Call]:
    """Some are made twice: a function that counts its calls starts alike in every process."""
    asked = [*calls, *calls[:_REPEATED]]
    again = zip(asked, probing.observe(asked, afresh=True) if calls else [], strict=True)
    changed = {call for call, second in again if not is_same(seen[call], second)}
    # If nearly every call of a path was unrepeatable, the rest matched by luck.
    made = Counter(seen[call].lines for call in calls)
    lost = Counter(seen[call].lines for call in changed)
    lucky = {path for path in lost if lost[path] > _NEARLY_ALL * made[path]}
    return [call for call in calls if call not in changed and seen[call].lines not in lucky]


def _cover(reach: Reach, bugs: Reach, price: Price, chosen: list[Call], most: int) -> list[Call]:
    """Add the call that gives most for its price, until none reaches a further goal."""
    chosen, nothing = list(chosen), frozenset[int]()
    while len(chosen) < most:
        met = nothing.union(*(reach.get(call, ()) for call in chosen))
        caught = nothing.union(*(bugs.get(call, ()) for call in chosen))
        worth = {
            call: (len(goals - met) + len(bugs.get(call, nothing) - caught) / 2) / price(call) ** 2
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
