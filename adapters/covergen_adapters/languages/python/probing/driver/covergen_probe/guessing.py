"""Shapes for values that have no useful hint, and fakes for those that cannot be built."""

from __future__ import annotations

import ast
import datetime
import re
from typing import Any, Callable, Optional

from . import catalogue as shapes
from . import for_django
from .catalogue import Shape, either, optional
from .hints import Hints
from .names import marked
from .usage import Usage

_DEEPEST = 3
_MOST_PARTS = 12
_BY_ATTRIBUTE = (str, list, dict, set, bytes, datetime.datetime, datetime.timedelta)
_BY_NAME = [
    (r"(is|has|use|allow|with|include|keep)_\w+|strict|reverse", shapes.BOOL),
    (r"[nijk]|index|idx|count|size|length|width|limit|start|stop|step|\w*(size|count)", shapes.INT),
    (r"s|\w*(text|string|str|name|word|line|url|path|prefix|suffix|sep|message)", shapes.TEXT),
    (r"f|func|fn|function|callback|predicate|pred|\w+_(func|fn)", shapes.FUNCTIONS[1]),
    (r"items|values|seq|sequence|iterable|lst", shapes.SEQUENCE),
    (r"exceptions?|exc_types?", shapes.code("ValueError", "KeyError")),
]
_PLAIN_NAMES = ("key", "item", "default")


class Guesser:
    """`having` builds the classes that have some attributes."""

    def __init__(self, hints: Hints, having: Callable[[set[str]], Optional[Shape]]) -> None:
        self._hints, self._having = hints, having

    def shape(self, usage: Usage, told: list[Any], depth: int = 0) -> Shape:
        """What the author said or tested for; failing that, what the code does with it."""
        if request := for_django.request(usage, lambda part: self.keyed(part, _DEEPEST)):
            return request
        said = [self._hints.shape(each) for each in (*told, *usage.classes, *usage.hints[:2])]
        said = [each for each in said if each and each != shapes.UNKNOWN]
        used = self.contents(usage, depth)
        if told and said and not usage.classes:
            return either(*used, *said) or shapes.UNKNOWN
        if usage.attributes:
            kind = _by_attributes(list(usage.attributes))
            built = self._hints.shape(kind) if kind else self._having(set(usage.attributes))
            fake = None if kind or (said and usage.classes) else self.fake(usage, depth)
            used += [built, shapes.unusual(fake) if built or said else fake]
        named = next((s for pattern, s in _BY_NAME if re.fullmatch(pattern, usage.name)), None)
        guesses = [named] if named in usage.guesses and not used else used or usage.guesses
        others = (named or shapes.UNKNOWN) if usage.classes else None
        vague = shapes.PLAIN if depth or usage.name in _PLAIN_NAMES else shapes.UNKNOWN
        return either(*said, *guesses, others) or named or vague

    def contents(self, usage: Usage, depth: int) -> list[Shape | None]:
        """Collections of what the code looks for in them."""
        if depth >= _DEEPEST:
            return []
        found = [self.keyed(usage, depth)]
        if item := usage.looped():
            cells = [usage.looped(at=at) for at in range(1, 4)]
            row = [self._part(each, depth) for each in (item, *cells) if each]
            pair = shapes.joined("({})", [("", each) for each in row])
            plain = shapes.SEQUENCE if row == [shapes.PLAIN] else shapes.listing(row[0])
            found.append(shapes.listing(pair) if row[1:] else plain)
        if value := usage.looped(".items()", 1) or usage.looped(".values()"):
            key = usage.looped(".items()")
            keys = self._part(key, depth) if key and key.attributes else shapes.TEXT
            found.append(shapes.mapping(keys, self._part(value, depth)))
        return list(filter(None, found))

    def keyed(self, usage: Usage, depth: int) -> Shape | None:
        """A dictionary with all of the keys that are used, or with any of them."""
        pairs = [(f"{key!r}: ", self._part(usage.part(f"[{key!r}]"), depth)) for key in usage.keys]
        some = [(key, optional(shape)) for key, shape in pairs]
        rows = [pairs, some] if len(pairs) <= _MOST_PARTS else [some]
        return either(*(shapes.joined("{{{}}}", row) for row in rows)) if pairs else None

    def fake(self, usage: Usage, depth: int = 0) -> Shape | None:
        """An object with just the attributes that are used. Its methods record their calls."""
        if usage.is_called:
            result = usage.part("()")
            is_read = any(not isinstance(each, (ast.Expr, ast.Await)) for each in result.parents)
            is_awaited = any(isinstance(each, ast.Await) for each in result.parents)
            kind = marked("unittest.mock", "AsyncMock" if is_awaited else "Mock")
            answer = self._part(result, depth) if is_read or is_awaited else shapes.NULL
            return shapes.record(f"fake_{usage.name} = {kind}(return_value={{}})", answer)
        if depth >= _DEEPEST or len(usage.attributes) > _MOST_PARTS:
            return None
        parts = [usage.part(f".{name}") for name in usage.attributes if name[:2] != "__"]
        fields = [
            (
                f"{each.name}=",
                (each.is_called and self.fake(each, depth)) or self._part(each, depth),
            )
            for each in parts
        ]
        return shapes.joined(f"{marked('types', 'SimpleNamespace')}({{}})", fields)

    def _part(self, usage: Usage, depth: int) -> Shape:
        if usage.parents and all(isinstance(node, (ast.If, ast.UnaryOp)) for node in usage.parents):
            return shapes.BOOL
        shape = self.shape(usage, [], depth + 1)
        return either(choices(usage), shape, shapes.NULL if usage.checks_none else None) or shape


def choices(usage: Usage) -> Shape | None:
    texts = [repr(each) for each in usage.choices if isinstance(each, str)]
    return shapes.code(*texts[:16]) if texts else None


def _by_attributes(names: list[str]) -> type | None:
    """The library type that has every attribute that is used, or failing that, most of them."""
    best = max(_BY_ATTRIBUTE, key=lambda kind: sum(hasattr(kind, name) for name in names))
    return best if 2 * sum(hasattr(best, name) for name in names) > len(names) else None
