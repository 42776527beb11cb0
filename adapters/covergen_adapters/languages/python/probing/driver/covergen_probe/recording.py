"""Notes the arguments that specs pass to a module, where those can be written."""

from __future__ import annotations

import inspect
import json
import os
import re
import sys
from collections import Counter
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from .names import name_of, width
from .reading import is_within
from .spelling import spelled

_MOST_EVENTS = 1_000_000
_MOST_CALLS = 60
_WIDEST = 120
_FROM_A_TEST = re.compile("\x01(?!unittest|django)[\\w.]*test")


class Recorder:
    """The module makes one as its last statement."""

    def __init__(self, root: str, file: str, out: str) -> None:
        self._root, self._file = root, file
        self._out = os.open(out, os.O_WRONLY | os.O_APPEND)  # A test may replace `open`.
        self._events = 0
        self._calls: Counter[CodeType] = Counter()
        self._built: dict[int, tuple[object, str]] = {}
        """The call that made each object. The object is kept, so that its id stays its own."""
        sys.settrace(self._entered)

    def _entered(self, frame: FrameType, event: str, argument: object) -> None:
        self._events += bool(self._events or frame.f_code.co_filename == self._file)
        if self._events > _MOST_EVENTS:
            raise KeyboardInterrupt  # The specs have shown enough, and the runner tidies up.
        code = frame.f_code
        if code.co_filename == self._file or code.co_name == "__init__":
            self._calls[code] += 1
            # A generator is entered again after each of its items.
            if self._calls[code] <= _MOST_CALLS and frame.f_lineno == code.co_firstlineno:
                with suppress(Exception):
                    self._note(frame, code.co_name)

    def _note(self, frame: FrameType, name: str) -> None:
        values, first = frame.f_locals, frame.f_code.co_varnames[0]
        receiver, callee = values[first], None
        if name == "__init__":
            called, name, callee = type(receiver), type(receiver).__name__, name_of(type(receiver))
            if id(receiver) in self._built or not is_within(inspect.getfile(called), self._root):
                return
        elif first in ("self", "cls"):
            called = inspect.getattr_static(receiver, name).__get__(receiver)
            callee = self._built.get(id(receiver), (None, ""))[1] + f".{name}"
        else:
            called = frame.f_globals[name]
        positional, named, given = [], {}, {}
        for each in inspect.signature(called).parameters.values():
            value = values[each.name]
            if each.kind is each.VAR_POSITIONAL:
                positional += [self._code(item) for item in value]
            elif each.kind is each.VAR_KEYWORD:
                named.update({key: self._code(item) for key, item in value.items()})
            elif value is not each.default:
                given[each.name] = self._code(value)
                if each.default is each.empty and each.kind is not each.KEYWORD_ONLY:
                    positional.append(given[each.name])
                else:
                    named[each.name] = given[each.name]
        if isinstance(called, type):
            arguments = ", ".join([*positional, *map("=".join, named.items())])
            self._built[id(receiver)] = (receiver, f"{callee}({arguments})")
        line = json.dumps([name, callee, positional, named, given], ensure_ascii=False)
        os.write(self._out, f"{line}\n".encode())

    def _code(self, value: Any) -> str:
        code: str | None
        if id(value) in self._built:
            code = self._built[id(value)][1]
        elif type(value) is list and len(value) < 9:
            code = f"[{', '.join(map(self._code, value))}]"
        else:
            code = spelled(value)
        if (
            not code
            or width(code) > _WIDEST
            or _FROM_A_TEST.search(code)
            or code.startswith("None(")
        ):
            raise ValueError
        return code
