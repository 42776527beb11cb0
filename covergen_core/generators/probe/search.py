"""Looks for calls that take each path through a function.

Its effort is counted in calls and not seconds, so the same code always gives the same tests.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

from covergen_core.api import Call, Observation, Parameter, Probing, Target, Value
from covergen_core.generators.probe.goals import Goals
from covergen_core.generators.probe.values import ValueFactory, cost, one_at_a_time

_BATCH = 300
_ROUNDS = 12
_ROUNDS_WITHOUT_NEWS = 3
_SIMPLIFYING_ROUNDS = 4


class CallSearch:
    def __init__(self, probing: Probing, target: Target, goals: Goals) -> None:
        self._probing = probing
        self._parameters = probing.signature.parameters
        self._wanted = goals.own | goals.helpers
        self._chance = random.Random(f"{target.source} {target.symbol}")
        self._values = ValueFactory(probing.signature.literals, self._chance)
        self._tried: set[Call] = set()
        self._paths: dict[frozenset[int], Call] = {}
        self.seen: dict[Call, Observation] = {}

    def run(self) -> dict[Call, Observation]:
        """Every usable call that was made, with what it did."""
        if not all(self._values.usual(each.shape) or each.optional for each in self._parameters):
            return {}
        idle = 0
        self._observe(self._first_calls())
        for _ in range(_ROUNDS - 1):
            if idle >= (1 if self._wanted <= self._reached() else _ROUNDS_WITHOUT_NEWS):
                break
            reached = self._reached()
            self._observe(self._varied_calls())
            idle = idle + 1 if self._reached() == reached else 0
        for _ in range(_SIMPLIFYING_ROUNDS):
            self._observe(self._simpler_calls())
        return self.seen

    def _observe(self, calls: Iterable[Call]) -> None:
        batch = []
        for call in islice(calls, 4 * _BATCH):
            if call not in self._tried:
                self._tried.add(call)
                batch.append(call)
                if len(batch) == _BATCH:
                    break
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
        yield from one_at_a_time(columns)[: _BATCH * 2 // 3]  # type: ignore[arg-type]
        while self._parameters:
            yield tuple(
                None if each.optional and self._chance.random() < 0.6 else self._any(each)
                for each in self._parameters
            )

    def _any(self, parameter: Parameter) -> Value | None:
        return self._values.any(parameter.shape) if self._values.usual(parameter.shape) else None

    def _starts(self) -> list[Call]:
        """A call for each line, since a function with many paths has few that are rare."""
        by_line: dict[int, list[Call]] = {}
        for lines, call in self._paths.items():
            for line in sorted(lines):
                by_line.setdefault(line, []).append(call)
        spread = [self._chance.choice(calls) for calls in by_line.values()]
        rare = [calls[0] for calls in by_line.values() if len(calls) < 3]
        return [*spread, *rare, *list(self._paths.values())[: len(spread) + 1]]

    def _varied_calls(self) -> Iterator[Call]:
        chance, starts, usable = self._chance, self._starts(), list(self.seen)
        while starts and self._parameters:
            call = list(chance.choice(starts))
            for _ in range(chance.choice((1, 1, 2, 3))):
                # What a function cannot do without matters most.
                index = min(chance.randrange(len(call)), chance.randrange(len(call)))
                value, parameter, draw = call[index], self._parameters[index], chance.random()
                if draw < 0.25 and usable:
                    call[index] = chance.choice(usable)[index]
                elif draw < 0.7 and value:
                    call[index] = self._values.near(value)
                else:
                    call[index] = self._any(parameter)
            yield tuple(call)

    def _simpler_calls(self) -> Iterator[Call]:
        """Of the calls that are likeliest to be kept: the simplest to run each line."""
        usable = sorted((call for call in self._paths.values() if call in self.seen), key=cost)
        simplest = {line: call for call in reversed(usable) for line in self.seen[call].lines}
        calls = sorted(dict.fromkeys(simplest[line] for line in sorted(simplest)), key=cost)
        rows = zip_longest(*map(self._simpler_than, calls[::-1]))
        return (call for row in rows for call in row if call is not None)

    def _simpler_than(self, call: Call) -> Iterator[Call]:
        for index, value in enumerate(call):
            if value is None:
                continue
            for option in [None] * self._parameters[index].optional + [
                *self._values.simpler(value)
            ]:
                simpler = (*call[:index], option, *call[index + 1 :])
                if cost(simpler) < cost(call):
                    yield simpler
