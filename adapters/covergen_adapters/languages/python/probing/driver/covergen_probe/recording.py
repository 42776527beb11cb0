"""Runs specs, and notes the arguments that they pass to a module, where those can be written."""

from __future__ import annotations

import inspect
import json
import os
import re
import sys
import unittest
from collections import Counter
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from . import setting_up
from .names import name_of, width
from .reading import is_within
from .spelling import spelled

_MOST_EVENTS = 600_000
_MOST_CALLS = 60
_WIDEST = 120
_FROM_A_TEST = re.compile("\x01(?!unittest|django)[\\w.]*test")


class Recorder:
    def __init__(self, root: str, file: str, out: str) -> None:
        self._root, self._file = root, file
        self._out = os.open(out, os.O_WRONLY | os.O_APPEND)  # A test may replace `open`.
        self._events = 0
        self._calls: Counter[CodeType] = Counter()
        self._built: dict[int, tuple[object, str]] = {}
        """The call that made each object. The object is kept, so that its id stays its own."""

    def pytest_runtest_logstart(self, *_: object) -> None:
        """Ends the run between tests, so that their fixtures are torn down."""
        if self._events > _MOST_EVENTS:
            raise KeyboardInterrupt
        sys.settrace(self._entered)

    def _entered(self, frame: FrameType, event: str, argument: object) -> None:
        self._events += 1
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
        os.write(self._out, json.dumps([name, callee, positional, named, given]).encode() + b"\n")

    def _code(self, value: Any) -> str:
        code: str | None
        if id(value) in self._built:
            code = self._built[id(value)][1]
        elif type(value) is list and len(value) < 9:
            code = f"[{', '.join(map(self._code, value))}]"
        else:
            code = spelled(value)
        # What the environment holds may be a secret, and must not end up in a test.
        if not code or any(len(each) > 7 and each in code for each in os.environ.values()):
            raise ValueError
        if width(code) > _WIDEST or _FROM_A_TEST.search(code) or code.startswith("None("):
            raise ValueError
        return code


def record(root: str, file: str, out: str, *program: str) -> None:
    def refuse(connection: Any) -> None:
        if getattr(connection, "vendor", "") != "sqlite" or not connection.is_in_memory_db():
            raise KeyboardInterrupt

    recorder = Recorder(root, file, out)
    setting_up.close_databases(refuse)
    if program[:2] == ("-m", "pytest"):
        pytest, options = __import__("pytest"), setting_up.pytest_options()
        # A plugin that is installed may be switched off, and then its option is unknown.
        if pytest.main([*program[2:], *options], [recorder]) == pytest.ExitCode.USAGE_ERROR:
            pytest.main([*program[2:], *options[:2]], [recorder])
    else:
        start = unittest.TestResult.startTest
        hook = recorder.pytest_runtest_logstart
        unittest.TestResult.startTest = lambda *both: hook() or start(*both)  # type: ignore
        setting_up.run_program([*program])
