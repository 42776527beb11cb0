"""Runs inside a mutant: turns a value into another of the same type, sign and non-emptiness.

It is deterministic, and never alters what it is given. What it cannot change, it returns itself.
"""

from __future__ import annotations

import builtins
import collections
import copy
import enum
import itertools
import numbers
import sys
import types
from typing import Any

_DEPTH = 6
_FILLER = "covergen"
_PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
_SHIFTED = "hijklmnopqrstuvwxyzabcdefgHIJKLMNOPQRSTUVWXYZABCDEFG3456789012"
_TEXT = str.maketrans(_PLAIN, _SHIFTED)
_BYTES = bytes.maketrans(_PLAIN.encode(), _SHIFTED.encode())
_OPAQUE = (type, types.ModuleType, types.FunctionType, types.MethodType)
_OPAQUE_MODULES = {"unittest", "mock", "logging", "threading", "asyncio", "typing", "_pytest"}


class Tripped(BaseException):
    """The nudge would have changed something. `except Exception` does not swallow this."""


class Nudge:
    def __init__(self, tripwire: bool) -> None:
        self.tripwire = tripwire
        self.seen: dict[int, tuple[Any, Any]] = {}

    def whole(self, value: Any) -> Any:
        if isinstance(value, types.CoroutineType):
            return self._awaited(value)
        if isinstance(value, types.AsyncGeneratorType):
            return self._streamed(value)
        if isinstance(value, types.GeneratorType):
            return (nudge(item, self.tripwire) for item in value)
        if type(value).__module__ in ("builtins", "itertools") and hasattr(value, "__next__"):
            return map(nudge, value, itertools.repeat(self.tripwire))
        changed = self.part(value, 0)
        if self.tripwire and changed is not value:
            raise Tripped
        return changed

    def part(self, value: Any, depth: int) -> Any:
        if id(value) not in self.seen:
            self.seen[id(value)] = (value, value)  # What a cycle finds; it also pins the id.
            try:
                self.seen[id(value)] = (value, self._changed(value, depth + 1))
            except Exception:
                return value
        return self.seen[id(value)][1]

    async def _awaited(self, value: Any) -> Any:
        return nudge(await value, self.tripwire)

    async def _streamed(self, value: Any) -> Any:
        async for item in value:
            yield nudge(item, self.tripwire)

    def _changed(self, value: Any, depth: int) -> Any:
        if value is None or depth > _DEPTH or isinstance(value, _OPAQUE):
            return value
        if isinstance(value, bool):
            return not value
        if isinstance(value, enum.Enum):
            return next((m for m in type(value) if m is not value and bool(m)), value)
        if isinstance(value, numbers.Number):
            return _number(value)
        if isinstance(value, str):
            return type(value)(_text(value))
        if isinstance(value, (bytes, bytearray)):
            return type(value)(b"x" + value.translate(_BYTES) + b"x")
        if isinstance(value, (list, tuple, set, frozenset, collections.deque)):
            return self._collection(value, depth)
        if isinstance(value, dict):
            return self._mapping(value, depth)
        known = _library_value(value)
        return self._instance(value, depth) if known is None else known

    def _collection(self, value: Any, depth: int) -> Any:
        if not value and depth > 1 and isinstance(value, tuple):
            return value
        items = [self.part(item, depth) for item in value]
        if not isinstance(value, tuple) or not value:
            items.append(items[-1] if items else _FILLER)  # A check of the length notices too.
        elif all(new is old for new, old in zip(items, value)):  # noqa: B905
            return value
        changed = getattr(type(value), "_make", type(value))(items)
        return value if isinstance(value, (set, frozenset)) and changed == value else changed

    def _mapping(self, value: Any, depth: int) -> Any:
        changed = copy.copy(value)
        for key, item in value.items():
            changed[key] = self.part(item, depth)
        if all(changed[key] is item for key, item in value.items()):
            changed[_FILLER] = _FILLER
        return changed

    def _instance(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if hasattr(kind, "__del__") or kind.__module__.partition(".")[0] in _OPAQUE_MODULES:
            return value
        fields = dict(getattr(value, "__dict__", {}))
        for base in kind.__mro__:
            for name, slot in vars(base).items():
                is_slot = isinstance(slot, types.MemberDescriptorType) and "__slots__" in vars(base)
                if is_slot and hasattr(value, name):
                    fields[name] = getattr(value, name)
        if isinstance(value, BaseException):
            fields["args"] = value.args
        changes = {n: self.part(old, depth) for n, old in fields.items() if not n.startswith("__")}
        if all(new is fields[name] for name, new in changes.items()):
            return value
        changed = copy.copy(value)
        if changed is not value:
            for name, new in changes.items():
                object.__setattr__(changed, name, new)
        return changed


def _text(value: str) -> str:
    """Every letter and digit moves, and both ends change, whatever they hold."""
    shifted = str.translate(value, _TEXT)
    moved = "".join(chr(ord(c) ^ 1) if c > "\x7f" and c.isalpha() else c for c in shifted)
    mark = "7" if value.isdigit() else "X" if value.isupper() else "x"
    return mark + moved + mark


def _number(value: Any) -> Any:
    kind = type(value)
    if isinstance(value, complex):
        return value * 2 + 1
    if value != value or abs(value) == float("inf"):
        return kind(-1 if value == value and value < 0 else 1)
    step = abs(int(value)) // 2 | 1 if isinstance(value, numbers.Integral) else abs(value) / 2 + 1
    return kind(value - step if value < 0 else value + step)


def _library_value(value: Any) -> Any:
    """Dates, paths and the like. Their modules are loaded already wherever such a value exists."""
    clock, paths, ids = map(sys.modules.get, ("datetime", "pathlib", "uuid"))
    if clock and isinstance(value, clock.timedelta):
        step = clock.timedelta(days=1, seconds=3661)
        return value * 2 + (-step if value.days < 0 else step)
    if clock and isinstance(value, clock.date):
        return value + clock.timedelta(days=400, seconds=3661)
    if clock and isinstance(value, clock.time):
        return value.replace(hour=(value.hour + 1) % 24, minute=(value.minute + 1) % 60)
    if paths and isinstance(value, paths.PurePath):
        return value.with_name(_text(value.name)) if value.name else value / _FILLER
    if ids and isinstance(value, ids.UUID):
        return ids.UUID(int=value.int ^ 1)
    if isinstance(value, range):
        return range(value.start + 1, value.stop + 2, value.step)
    if hasattr(type(value), "__array_ufunc__"):
        return ~value if str(getattr(value, "dtype", "")) == "bool" else value * 2 + 1
    return None


_deferred_trips: list[Tripped] = []


def nudge(value: Any, tripwire: bool = False, deferred: bool = False) -> Any:
    """A `deferred` tripwire goes off in `settle`, and so not if an error comes first."""
    if not deferred:
        return Nudge(tripwire).whole(value)
    _deferred_trips.clear()
    try:
        return Nudge(tripwire).whole(value)
    except Tripped as trip:
        _deferred_trips.append(trip)
        return value


def settle() -> None:
    if _deferred_trips:
        raise _deferred_trips.pop()


vars(nudge)["settle"] = settle
vars(builtins)["_covergen_nudge"] = nudge
