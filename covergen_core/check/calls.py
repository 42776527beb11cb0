"""Which calls of the old cases to get wrong, and how. This only chooses: runs give the proof."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from covergen_core.syntax.text import words

Call = tuple[int, str]
"""A function's number, and its arguments as text."""
Calls = Mapping[Call, str]
"""Each with its result."""

_DRIFTS = (0.005, 0.05, 0.0005, 0.00005, 0.5)
_MANY = 3
"""So many inputs lost are a loss, even if those that remain look like them."""
_TOKEN = re.compile(r"""[A-Za-z_]+|\d+|""|''|\S""")


@dataclass(frozen=True)
class Aim:
    """A wrong result for one call. `Language.intercepted` has the steps."""

    call: Call
    step: float = 1
    field: str = ""

    def __str__(self) -> str:
        return f"{self.step}\t{self.field}\t{self.call[0]}\t{self.call[1]}"


@dataclass(frozen=True, kw_only=True)
class OldCalls:
    """Those that the old specs make, by the cases that make them."""

    every: Calls
    suspected: Calls
    of_unedited: Calls
    switched_off: Calls


def read_calls(log: str) -> dict[Call, str]:
    rows = (line.split("\t") for line in log.split("\n"))
    return {(int(r[0]), r[1]): r[2] for r in rows if len(r) == 3 and r[0].isdigit()}


def no_longer_checked(
    old: OldCalls, now: Calls, names: Mapping[int, str], removed: str, edited: Collection[str]
) -> list[Aim]:
    """For the calls that are still made, given the `removed` lines and the `edited` cases' words.

    First come those that only an edited case makes, by name, and of which those lines speak.
    """
    calls, gone = {c: result for c, result in old.suspected.items() if c in now}, words(removed)
    said = {call: words(f"{names[call[0]]} {call[1]} {calls[call]}") & gone for call in calls}
    users = Counter(word for own in said.values() for word in own)
    score = {call: sum(1 / users[word] for word in own) for call, own in said.items()}
    alike, ranks = Counter[object](), {}
    for call in sorted(calls, key=lambda call: (-score[call], len(call[1]), call)):
        tier = (call in old.of_unedited, names[call[0]] not in edited)
        alike[kind := (tier, call[0], said[call], _kind_of(calls[call]))] += 1
        ranks[call] = tier, alike[kind]
    order = sorted(ranks, key=ranks.__getitem__)
    aims = [
        (place * (1 + index) + index, aim)
        for place, call in enumerate(order)
        for index, aim in enumerate(_wrong_results(call, calls[call], gone))
    ]
    return [aim for _, aim in sorted(aims, key=lambda each: each[0])]


def no_longer_made(
    lost: Calls, now: Calls, gained: Collection[Call], known: Collection[str], removed: str
) -> list[Call]:
    """Those of the lost calls for which no remaining one stands in. The most unusual go first.

    Any input can be given a bug of its own, so a test may trade one for another of its kind, and
    a redundant one may go. `known` holds the words of the source, which may treat them specially.
    The `removed` lines tell rows that were written out from the turns of a shortened loop.
    """
    found, written = list[tuple[int, Call]](), words(removed)
    for number in {call[0] for call in lost}:
        own, left = ([c for c in calls if c[0] == number] for calls in (lost, now))
        fewer = len(own) - sum(call[0] == number for call in gained)
        kinds = {token for call in left for token in _shape(call[1], ())}
        shapes = {_shape(f"{call[1]} {now[call]}", known) for call in left}
        for call in own:
            reasons = (
                not kinds.issuperset(_shape(call[1], ())),
                fewer > 0 and _shape(f"{call[1]} {lost[call]}", known) not in shapes,
                fewer >= _MANY and not written.isdisjoint(words(call[1])),
            )
            found += [(reasons.index(True), call)] if any(reasons) else []
    return [call for _, call in sorted(found, key=lambda f: (f[0], len(f[1][1]), f[1]))]


def in_turns(calls: Sequence[Call]) -> list[Call]:
    """The first of each function, and then the second."""
    counts, places = Counter[int](), {}
    for call in calls:
        counts[call[0]] += 1
        places[call] = counts[call[0]]
    return sorted(places, key=places.__getitem__)


def _kind_of(result: str) -> str:
    """A check may be lost for errors alone, or for one of two truth values."""
    return result.partition(" ")[0] if re.match("(?i)error |true|false", result) else ""


def _shape(text: str, known: Collection[str]) -> Sequence[str]:
    """Its punctuation, with what kind of word, number or letter stands between."""

    def kind(token: str) -> str:
        if token in known or token == "0":
            return token
        return (
            "é" if not token.isascii() else "9" if token.isdigit() else re.sub(r"\w+", "a", token)
        )

    return tuple(map(kind, _TOKEN.findall(text)))


def _wrong_results(call: Call, result: str, gone: Collection[str]) -> Iterator[Aim]:
    """A loosened check still notices a gross error, so finer ones follow."""
    yield Aim(call)
    fields = dict.fromkeys(re.findall(r"(\w+)['\"]?[:=]", result))
    yield from (Aim(call, 1, field) for field in fields if field in gone)
    if re.search(r"\d\.\d", re.sub(r"\".*?\"|'.*?'", "", result)):
        yield from (Aim(call, drift) for drift in _DRIFTS)
    if re.search(r"^error |['\"\[{]", result):
        yield from (Aim(call, step) for step in (2, 3, 4))
    elif re.search(r"\d", result):
        yield Aim(call, 3)
