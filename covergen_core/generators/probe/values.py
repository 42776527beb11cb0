"""Makes and varies arguments of any shape, from the code's own literals and a few plain ones."""

from __future__ import annotations

import math
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice, zip_longest

from covergen_core.api import Call, Scalar, Shape, Value

_INTS = (1, 0, 2, 3, -1, 5, 10, 42, 100, -7, 1000, 1234567)
_FLOATS = (1.5, 0.0, 1.0, 0.5, -2.5, 0.25, 100.0, 1234.5)
_TEXTS = (
    *("abc", "", "hello world", "a", "Hello", "42", "fooBar", "foo_bar", "foo-bar", " abc "),
    *("ABC", "a,b", "a.b", "a/b", "a=b", "1.5", "-1", "1.2.3", "one\ntwo", "café", "5 €"),
)
_FORMATS = ("2024-03-15", "2024-03-15T10:20:30", "https://example.com/a?b=1", "ada@example.com")
_EDGES = (
    *("0", "00", "01", "-0", str(2**31), str(2**63 - 1), str(2**64 - 1), "9" * 20),
    *("%", "%20", "%zz", "..", "//", "\\", "\t", "\n", "é", "😀"),
    *" +-_.,:;/?#&=@*~^<>!|'\"()[]{}",
)
_WORD = re.compile(r"\d+|[^\W\d]+|.")
"""Most formats are words between punctuation, so most edits are of whole words."""
_CHARS = "aA0 _-."
_LARGEST_INT = 2**53
_LONGEST_TEXT = 80
_MOST_ITEMS = 4
_PLAIN = tuple(map(Shape, ("int", "text", "float", "bool", "null")))  # type: ignore[arg-type]
_GUESSES = (
    *_PLAIN,
    *(Shape("list", parts=(item,)) for item in _PLAIN[:2]),
    Shape("map", parts=(_PLAIN[1], _PLAIN[0])),
)


class ValueFactory:
    def __init__(
        self, literals: Sequence[Scalar], samples: Sequence[Scalar], chance: random.Random
    ) -> None:
        self._chance = chance
        self._numbers = [
            each
            for each in literals
            if isinstance(each, int | float) and not isinstance(each, bool) and abs(each) < 1e120
        ]
        self._texts = [e for e in literals if isinstance(e, str) and len(e) <= _LONGEST_TEXT]
        self._samples = [e for e in samples if isinstance(e, str) and len(e) <= _LONGEST_TEXT]
        self._amounts = [e for e in samples if isinstance(e, int | float) and abs(e) < 1e120]
        self.usual = cache(self._usual)

    def _usual(self, shape: Shape) -> list[Value]:
        """The values worth trying first, the plainest at the front."""
        match shape.kind:
            case "unknown":
                return _interleaved(map(self.usual, _GUESSES))
            case "either":
                return [
                    Value(shape, parts=(v,)) for v in _interleaved(map(self.usual, shape.parts))
                ]
            case "list" | "map":
                return list(dict.fromkeys(self._collections(shape)))
            case "record":
                return [
                    Value(shape, parts=row)
                    for row in one_at_a_time([*map(self.usual, shape.parts)])
                ]
            case _:
                return [Value(shape, data) for data in dict.fromkeys(self._scalars(shape))]

    def any(self, shape: Shape) -> Value:
        if shape.kind == "record":
            return Value(shape, parts=tuple(map(self.any, shape.parts)))
        if shape.kind == "either" and self._chance.random() < 0.5:
            part = self._chance.choice([part for part in shape.parts if self.usual(part)])
            return Value(shape, parts=(self.any(part),))
        value = self._chance.choice(self.usual(shape))
        return self.near(value) if self._chance.random() < 0.3 else value

    def near(self, value: Value) -> Value:
        """A small step away, for when `value` reached something new."""
        chance, shape, data = self._chance, value.shape, value.data
        if shape.kind == "int" and isinstance(data, int):
            other = int(chance.choice([*self._numbers, 2, 10]))
            steps = [data + 1, data - 1, -data, data + other, data * other, data // 2]
            moved = chance.choice([*steps, data * other - 1, data + data // 2])
            return Value(shape, moved) if _fits(shape, moved) else value
        if shape.kind == "float" and isinstance(data, int | float):
            scale = chance.choice([*self._numbers, 2, 10])
            step = chance.choice([data + 0.5, -data, data * scale, data / 10, data * 0.99999])
            return Value(shape, float(f"{step:.6g}")) if math.isfinite(step) else value
        if shape.kind == "text" and isinstance(data, str):
            return Value(shape, self._near_text(data)[:_LONGEST_TEXT])
        if shape.kind in ("list", "map") and shape.parts and chance.random() < 0.5:
            return self._resized(value)
        if shape.kind == "either" and value.parts:
            return replace(value, parts=(self.near(value.parts[0]),))
        if value.parts:
            index = chance.randrange(len(value.parts))
            declared = shape.parts[index % len(shape.parts)] if shape.parts else None
            part = (
                self.any(declared)
                if declared and chance.random() < 0.5
                else self.near(value.parts[index])
            )
            return (
                _valid(
                    replace(value, parts=(*value.parts[:index], part, *value.parts[index + 1 :]))
                )
                or value
            )
        return chance.choice(self.usual(shape) or [value])

    def steps(self, values: Call) -> Iterator[Call]:
        """With one text in them given a literal at either end, or one word less, or a zero."""
        for at, value in enumerate(values):
            others: Iterable[Value | None] = ()
            if value and value.shape.kind == "text":
                texts = self._text_steps(str(value.data))
                others = (replace(value, data=text[:_LONGEST_TEXT]) for text in texts)
            elif value:
                others = (_valid(replace(value, parts=p)) for p in self.steps(value.parts))  # type: ignore[arg-type]
            yield from ((*values[:at], other, *values[at + 1 :]) for other in others if other)

    def _text_steps(self, text: str) -> Iterator[str]:
        for piece in self._texts[:12]:
            yield from (piece + text, text + piece)
        for word in _WORD.finditer(text):
            for other in ("", "0")[: 1 + word[0].isdecimal()]:
                yield text[: word.start()] + other + text[word.end() :]

    def extreme(self, value: Value) -> Value:
        """With one of its numbers at an end of its range, where arithmetic overflows."""
        if value.parts:
            at = self._chance.randrange(len(value.parts))
            parts = (*value.parts[:at], self.extreme(value.parts[at]), *value.parts[at + 1 :])
            return _valid(replace(value, parts=parts)) or value
        if value.shape.kind == "int" and value.shape.bounds:
            return replace(value, data=self._chance.choice(value.shape.bounds))
        return self.near(value)

    def simpler(self, value: Value) -> Iterator[Value]:
        """Values that a reader would rather see."""
        yield from self.usual(value.shape)[:6]
        yield from (replace(value, data=data) for data in _rounder(value))
        step = 2 if value.shape.kind == "map" else 1
        for index, part in enumerate(value.parts):
            before, after = value.parts[:index], value.parts[index + 1 :]
            options = [(*before, simple, *after) for simple in islice(self.simpler(part), 24)]
            if value.shape.kind in ("list", "map") and index % step == 0:
                options.append(before + value.parts[index + step :])
            yield from filter(None, (_valid(replace(value, parts=parts)) for parts in options))

    def _scalars(self, shape: Shape) -> Iterable[Scalar]:
        around = [number + step for number in self._numbers for step in (0, 1, -1)]
        match shape.kind:
            case "bool":
                return True, False
            case "int":
                whole = [int(number) for number in around]
                amounts = (number for number in self._amounts if isinstance(number, int))
                fitting = [n for n in (*_INTS[:5], *whole, *_INTS[5:], *amounts) if _fits(shape, n)]
                return fitting or (shape.bounds or (0,))[:1]
            case "float":
                near = (float(f"{number:.12g}") for number in around)
                return *_FLOATS[:5], *near, *_FLOATS[5:], *map(float, self._amounts)
            case "char":
                return *_CHARS[:1], *(text for text in self._texts if len(text) == 1), *_CHARS
            case "text":
                around_texts = [
                    f for t in self._texts[:12] if t for f in (f"a{t}b", f"{t}a", f"1{t}")
                ]
                return (
                    *_TEXTS[:3],
                    *self._samples[:6],
                    *self._texts,
                    *_TEXTS[3:],
                    *self._samples[6:],
                    *_FORMATS,
                    *around_texts,
                    *(prefix + each for prefix in self._texts[:6] for each in _FORMATS[1:3]),
                    *map(str, self._numbers[:8]),
                )
            case "code":
                return shape.options
            case _:
                return (None,)

    def _collections(self, shape: Shape) -> Iterator[Value]:
        columns = [self.usual(part) for part in shape.parts]
        least, most = shape.bounds or (0, _MOST_ITEMS)
        if not all(columns):
            yield Value(shape)
            return
        starts = range(min(24, max(map(len, columns))))
        for size, start in [(2, 0), (0, 0), (3, 0), *((1, at) for at in starts), (3, 2), (4, 1)]:
            rows = range(start, start + max(least, min(most, size)))
            parts = tuple(column[row % len(column)] for row in rows for column in columns)
            if value := _valid(Value(shape, parts=parts)):
                yield value

    def _resized(self, value: Value) -> Value:
        width = len(value.shape.parts)
        if not all(map(self.usual, value.shape.parts)):
            return value
        item = tuple(map(self.any, value.shape.parts))
        options = [
            value.parts + item,
            item + value.parts,
            value.parts[width:],
            value.parts + value.parts[:width],
        ]
        return _valid(replace(value, parts=self._chance.choice(options))) or value

    def _near_text(self, text: str) -> str:
        chance = self._chance
        pools = (self._texts, self._texts, self._texts[:4], self._samples, _TEXTS, _EDGES)
        piece = chance.choice(chance.choice([pool for pool in pools if pool]))
        ends = [0, *(word.end() for word in _WORD.finditer(text))]
        at = chance.randrange(len(ends))
        start, end = ends[at], ends[min(at + chance.choice((1, 1, 1, 2, 4)), len(ends) - 1)]
        if chance.random() < 0.25:
            start = chance.randint(0, len(text))
            end = start + 1
        head, word, tail = text[:start], text[start:end], text[end:]
        others = [piece + word, piece, "", word * 2, word.swapcase()]
        if word.isdecimal():
            others += ["0", f"0{word}", str(int(word) + 1)]
        wholes = (text + piece, piece + text, head, tail, text.upper(), text * 2)
        return chance.choice([*wholes, *(head + other + tail for other in others)])


def one_at_a_time(columns: Sequence[Sequence[Value]]) -> list[tuple[Value, ...]]:
    """The first of each column together, and then each other value among those firsts."""
    if not all(columns):
        return []
    first = tuple(column[0] for column in columns)
    changed = (
        [(*first[:index], value, *first[index + 1 :]) for value in column[1:]]
        for index, column in enumerate(columns)
    )
    return [first, *(row for rows in zip_longest(*changed) for row in rows if row)]


def cost(call: Call) -> float:
    """How hard a call is to read. Trivial values cost extra, since they show least."""
    given = [value for value in call if value]
    # Two equal arguments would not show that they were mixed up.
    return sum(1 + _cost(value) for value in given) + (len(given) - len(set(given))) / 2


def is_unusual(call: Call) -> bool:
    return any(value and (value.shape.unusual or is_unusual(value.parts)) for value in call)


def has_text(call: Call) -> bool:
    return any(isinstance(data, str) for data in scalars_in(call))


def scalars_in(call: Call) -> Iterator[Scalar]:
    for value in filter(None, call):
        yield from scalars_in(value.parts)
        yield from [value.data] if value.shape.kind in ("text", "int", "float") else ()


@lru_cache(maxsize=20_000)
def _cost(value: Value) -> float:
    data = value.data
    if value.shape.kind == "either":
        return _cost(value.parts[0])
    if value.shape.unusual:
        return 9 + value.shape.options.index(str(data)) / 10 if value.shape.options else 9
    if (value.shape.kind, value.shape.name) == ("null", "absent"):
        return 0
    if value.shape.kind in ("null", "bool"):
        return 1.9
    if isinstance(data, str):
        if value.shape.kind != "text":
            return min(1 + len(data) / 20, 3)
        if not data:
            return 2.2
        return 1 if data in _TEXTS[:1] else 1.2 if data in _TEXTS else 1.4 + len(data) / 5
    if isinstance(data, int | float) and not isinstance(data, bool):
        return 1 + len(repr(data).strip("0.")) / 5 + len(repr(data)) / 20 + (data == 0) / 2
    return 1 + sum(map(_cost, value.parts)) / 2 if value.parts else 2.4


def _rounder(value: Value) -> Iterator[Scalar]:
    """Shorter text, and numbers with fewer digits that matter."""
    data = value.data
    if isinstance(data, str) and value.shape.kind == "text":
        for size in dict.fromkeys((len(data) // 2 or 1, len(data) // 4 or 1, 1)):
            yield from (data[:at] + data[at + size :] for at in range(0, len(data), size))
    elif (
        isinstance(data, int | float) and value.shape.kind in ("int", "float") and data - data == 0
    ):
        rounded = (
            float(f"{near:.{digits}g}") for near in (data, abs(data)) for digits in (1, 2, 3)
        )
        for number in rounded:
            if value.shape.kind == "float":
                yield number
            elif _fits(value.shape, int(number)):
                yield int(number)


def _fits(shape: Shape, number: int) -> bool:
    least, most = shape.bounds or (-_LARGEST_INT, _LARGEST_INT)
    return least <= number <= most


def _valid(value: Value) -> Value | None:
    if value.shape.kind == "map":
        keys = value.parts[::2]
        return value if len(set(keys)) == len(keys) <= _MOST_ITEMS else None
    least, most = value.shape.bounds or (0, _MOST_ITEMS + 2)
    return value if value.shape.kind != "list" or least <= len(value.parts) <= most else None


def _interleaved(groups: Iterable[Sequence[Value]]) -> list[Value]:
    return [value for row in zip_longest(*groups) for value in row if value]
