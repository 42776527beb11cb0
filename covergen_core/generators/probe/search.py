"""Looks for calls that take each path through a function.

Its effort is counted in calls and not seconds, so the same code always gives the same tests.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from itertools import islice

from covergen_core.api import Call, Observation, Probing, Target
from covergen_core.generators.probe.values import Values, cost, one_at_a_time

_BATCH = {False: 300, True: 500}
_ROUNDS = {False: 8, True: 3}
_ROUNDS_WITHOUT_NEWS = 3


class Search:
    def __init__(self, probing: Probing, target: Target) -> None:
        self._probing = probing
        self._parameters = probing.signature.parameters
        self._wanted = frozenset(target.uncovered)
        self._chance = random.Random(f"{target.source} {target.symbol}")
        self._values = Values(probing.signature.literals, self._chance)
        self._tried: set[Call] = set()
        self._paths: dict[frozenset[int], Call] = {}
        self.seen: dict[Call, Observation] = {}

    def run(self) -> dict[Call, Observation]:
        """Every usable call that was made, with what it did."""
        if not all(self._values.usual(each.shape) or each.optional for each in self._parameters):
            return {}
        compiles, idle = self._probing.compiles, 0
        self._observe(self._first_calls())
        for _ in range(_ROUNDS[compiles] - 1):
            if idle == _ROUNDS_WITHOUT_NEWS or self._wanted <= self._reached():
                break
            reached = self._reached()
            self._observe(self._varied_calls())
            idle = idle + 1 if self._reached() == reached else 0
        if not compiles:
            for _ in range(2):
                self._observe(self._simpler_calls())
        return self.seen

    def _observe(self, calls: Iterable[Call]) -> None:
        size = _BATCH[self._probing.compiles]
        fresh = (call for call in islice(calls, 6 * size) if call not in self._tried)
        batch = list(dict.fromkeys(fresh))[:size]
        self._tried.update(batch)
        for call, seen in zip(batch, self._probing.observe(batch) if batch else (), strict=True):
            if seen.kind != "unusable":
                self.seen[call] = seen
            # A call that crashed further on than any other is still a good place to start from.
            best = self._paths.setdefault(seen.lines, call)
            if (call not in self.seen, cost(call)) < (best not in self.seen, cost(best)):
                self._paths[seen.lines] = call

    def _reached(self) -> frozenset[int]:
        return frozenset().union(*(seen.lines for seen in self.seen.values()))

    def _first_calls(self) -> Iterator[Call]:
        yield from self._probing.signature.examples
        columns = [
            [None] * each.optional + [*self._values.usual(each.shape)] for each in self._parameters
        ]
        yield from one_at_a_time(columns)[: _BATCH[self._probing.compiles] * 2 // 3]  # type: ignore[arg-type]
        while self._parameters:
            yield tuple(
                self._chance.choice(
                    column[:1] if column[0] is None and self._chance.random() < 0.5 else column
                )
                for column in columns
            )

    def _varied_calls(self) -> Iterator[Call]:
        chance, starts = self._chance, list(self._paths.values())
        while starts and self._parameters:
            call = list(chance.choice(starts))
            for _ in range(chance.choice((1, 1, 2, 3))):
                index = chance.randrange(len(call))
                value, shape = call[index], self._parameters[index].shape
                if value and chance.random() < 0.6:
                    call[index] = self._values.near(value)
                elif self._values.usual(shape):
                    call[index] = self._values.any(shape)
            yield tuple(call)

    def _simpler_calls(self) -> Iterator[Call]:
        for call in [each for each in self._paths.values() if each in self.seen]:
            for index, value in enumerate(call):
                options = (
                    [None] * self._parameters[index].optional + [*self._values.simpler(value)]
                    if value
                    else []
                )
                for option in options:
                    simpler = (*call[:index], option, *call[index + 1 :])
                    if cost(simpler) < cost(call):
                        yield simpler
