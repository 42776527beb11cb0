"""A clock that can be moved, to find the results that depend on it."""

from __future__ import annotations

import datetime
import time
from typing import Any

_HOUR = 3600
# Between them, these fall on every day of the week, in every month, and all round the clock.
OFFSETS = [(turn * turn * 365 + turn * 31) * 24 * _HOUR + turn * 7261 for turn in range(1, 13)]
OFFSETS += [day * 24 * _HOUR for day in range(1, 7)]


class Clock:
    """It must be made before the project's code is imported."""

    def __init__(self) -> None:
        self.offset: float = OFFSETS[0]
        self.was_read = False
        self._real = time.time
        moved: dict[str, Any] = {
            "time": self.now,
            "perf_counter": self.now,
            "time_ns": lambda: int(self.now() * 1e9),
            "localtime": self._defaulting(time.localtime),
            "gmtime": self._defaulting(time.gmtime),
            "ctime": self._defaulting(time.ctime),
        }
        strftime = time.strftime
        moved["strftime"] = lambda form, when=None: strftime(form, when or time.localtime())
        vars(time).update(moved)
        real: Any = datetime.datetime
        vars(datetime).update(
            date=_stand_in(datetime.date, today=lambda: real.fromtimestamp(self.now()).date()),
            datetime=_stand_in(
                real,
                now=lambda tz=None: real.fromtimestamp(self.now(), tz),
                today=lambda: real.fromtimestamp(self.now()),
                utcnow=lambda: real(1970, 1, 1) + datetime.timedelta(seconds=self.now()),
            ),
        )

    def now(self) -> float:
        self.was_read = True
        self.offset += 1.25  # So that no result can rest on how fast the call is.
        return self._real() + self.offset

    def _defaulting(self, convert: Any) -> Any:
        return lambda seconds=None: convert(self.now() if seconds is None else seconds)


def _stand_in(real: Any, **readers: Any) -> Any:
    """A class in C cannot be patched. This one passes for it, and makes its instances."""

    class Passing(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, real) if cls is stand_in else super().__instancecheck__(value)

        def __subclasscheck__(cls, kind: type) -> bool:
            return issubclass(kind, real) if cls is stand_in else super().__subclasscheck__(kind)

    def new(cls: type, *arguments: Any, **options: Any) -> Any:
        return real.__new__(real if cls is stand_in else cls, *arguments, **options)

    members = {name: staticmethod(reader) for name, reader in readers.items()}
    fixed = {"__new__": new, "__slots__": (), "__module__": "datetime"}
    stand_in = Passing(real.__name__, (real,), {**members, **fixed})
    return stand_in
