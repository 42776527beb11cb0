"""Looks for calls that take each path through a function.

Its effort is counted in calls and not seconds, so the same code always gives the same tests.
"""

from __future__ import annotations

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Protocol

from covergen_core.api import Call, CannotProbe, Observation, Parameter, Scalar, Signature, Value
from covergen_core.generators.probe.values import ValueFactory, cost, one_at_a_time, scalars_in

_BATCH = 300
_SIMPLIFYING_ROUNDS = 4
_MOST_STARTS = 12
_SHORT_TEXT = 15


@dataclass(frozen=True)
class Effort:
    rounds: int = 12
    patience: int = 3
    """How many rounds in a row may reach nothing new."""


class Function(Protocol):
    @property
    def signature(self) -> Signature: ...

    def observe(self, calls: Sequence[Call]) -> list[Observation]: ...


class CallSearch:
    """`samples` are realistic values. Calls that run a line of `focus` are varied most."""

    def __init__(
        self, function: Function, seed: str, samples: Sequence[Scalar], focus: Collection[int] = ()
    ) -> None:
        self._function, self._focus = function, focus
        self._parameters = function.signature.parameters
        self._examples = function.signature.examples
        self._chance = random.Random(seed)
        self._values = ValueFactory(function.signature.literals, samples, self._chance)
        self._familiar = {*samples, *(s for call in self._examples for s in scalars_in(call))}
        self._tried: set[Call] = set()
        self._paths: dict[frozenset[int], Call] = {}
        self.seen: dict[Call, Observation] = {}
        """Every usable call that was made, with what it did."""

    def run(self, wanted: frozenset[int], effort: Effort = Effort()) -> None:
        if not all(self._values.usual(each.shape) or each.optional for each in self._parameters):
            raise CannotProbe("take an argument that cannot be built")
        idle = 0
        self._observe(self._first_calls())
        for _ in range(effort.rounds - 1):
            if idle >= (1 if wanted <= self._reached() else effort.patience):
                break
            reached, paths = self._reached(), len(self._paths)
            self.go_on(self._focus or _lines_before(wanted - reached, reached))
            if not (self.seen or self._focus or len(self._paths) > paths):
                break  # Every call fails at the same places, as a view does at its first query.
            idle = idle + 1 if self._reached() == reached else 0
        if wanted & self._reached() or not self._focus:
            for _ in range(_SIMPLIFYING_ROUNDS):
                self._observe(self._simpler_calls())

    def go_on(self, focus: Collection[int]) -> None:
        """One more round, from the calls that run these lines."""
        steps = islice(self._steps_from_paths(focus), _BATCH // 2)
        self._observe(chain(steps, self._varied_calls(focus)))

    def price(self, call: Call) -> float:
        """The author's own calls read best, however long they are, and then the author's values."""
        if call in self._examples:
            return cost(call) / 3
        texts = [each for each in scalars_in(call) if isinstance(each, str)]
        if not (texts and self._familiar.issuperset(texts)):
            return cost(call)
        # Short ones go ahead even of the plainest made-up text.
        return cost(call) / (1.5 + min(max(map(len, texts)), _SHORT_TEXT) / 10)

    def _observe(self, calls: Iterable[Call]) -> None:
        batch = []
        for call in islice(calls, 4 * _BATCH):
            if call not in self._tried:
                self._tried.add(call)
                batch.append(call)
                if len(batch) == _BATCH:
                    break
        for call, seen in zip(batch, self._function.observe(batch) if batch else (), strict=True):
            if seen.kind != "unusable":
                self.seen[call] = seen
            # A call that crashed further on than any other is still a good place to start from.
            best = self._paths.setdefault(seen.lines, call)
            if (call not in self.seen, cost(call)) < (best not in self.seen, cost(best)):
                self._paths[seen.lines] = call

    def _reached(self) -> frozenset[int]:
        return frozenset().union(*(seen.lines for seen in self.seen.values()))

    def _first_calls(self) -> Iterator[Call]:
        yield from self._examples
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

    def _steps_from_paths(self, focus: Collection[int]) -> Iterator[Call]:
        """The likeliest small steps from the plainest call of each path, all taken in turn."""
        paths = sorted(self._paths.items(), key=lambda path: cost(path[1]))
        starts = [call for lines, call in paths if not lines.isdisjoint(focus)][:_MOST_STARTS]
        rows = zip_longest(*map(self._values.steps, starts))
        return (call for row in rows for call in row if call and call not in self._tried)

    def _varied_calls(self, focus: Collection[int]) -> Iterator[Call]:
        chance, usable = self._chance, list(self.seen)
        # One call stands for each path, but the others that run the focus differ in their values.
        near = [[call for call in usable if line in self.seen[call].lines] for line in focus]
        paths = [call for lines, call in self._paths.items() if not lines.isdisjoint(focus)]
        groups = ([self._starts()], near, [calls[:_BATCH] for calls in near], [paths])
        pools = [pool for group in groups if (pool := [*filter(None, group)])]
        while pools and self._parameters:
            call = list(chance.choice(chance.choice(chance.choice(pools))))
            for _ in range(chance.choice((1, 1, 2, 3))):
                # What a function cannot do without matters most.
                index = min(chance.randrange(len(call)), chance.randrange(len(call)))
                value, parameter, draw = call[index], self._parameters[index], chance.random()
                if draw < 0.25 and usable:
                    call[index] = chance.choice(usable)[index]
                elif draw < 0.26 and value and self._focus:
                    call[index] = self._values.extreme(value)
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


def _lines_before(missed: frozenset[int], reached: frozenset[int]) -> list[int]:
    """The last line that ran before each that did not, which is mostly the condition to meet."""
    before = (max((n for n in reached if n < line), default=0) for line in missed)
    return sorted({line for line in before if line > 0})
