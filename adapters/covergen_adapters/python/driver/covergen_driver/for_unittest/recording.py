"""Turns what unittest tells its result object, of whichever class, into results."""

from __future__ import annotations

import re
import unittest
from contextlib import ExitStack
from time import perf_counter
from typing import Any

from .. import outcomes
from ..measuring import METER
from ..results import record, worst
from ..tracing import attributed
from .discovery import is_unloaded, name_of, spec_of

_FIXTURE = re.compile(r"(?:setUp|tearDown)(?:Class|Module) \((.*)\)")


class Recorder:
    """Its methods are named after those of the result that they listen to."""

    def __init__(self, tests: list[Any]) -> None:
        self._tests = tests
        self._running: Any = None
        self._verdicts: list[tuple[str, str]] = []
        self._started = 0.0
        self._tracing = ExitStack()

    def listen_to(self, result: Any) -> None:
        for event in vars(Recorder):
            if event.startswith(("add", "start", "stop")) and hasattr(result, event):
                setattr(result, event, _both(getattr(self, event), getattr(result, event)))

    def startTest(self, test: Any) -> None:
        self._running, self._verdicts, self._started = test, [], perf_counter()
        self._tracing.enter_context(attributed(METER.coverage, spec_of(test), name_of(test)))

    def stopTest(self, test: Any) -> None:
        self._tracing.close()
        if test is self._running and self._verdicts:
            _record(test, worst(self._verdicts), perf_counter() - self._started)
        self._running = None
        outcomes.forget()

    def addSuccess(self, test: Any) -> None:
        self._note(test, "passed", "")

    def addError(self, test: Any, err: Any) -> None:
        self._note(test, outcomes.outcome_of(err[1]), outcomes.describe(err[1]))

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            said = f"{outcomes.describe(err[1])}\n  in the subtest {subtest._subDescription()}"
            self._note(test, outcomes.outcome_of(err[1]), said)

    def addSkip(self, test: Any, reason: str) -> None:
        if isinstance(test, vars(unittest.case)["_SubTest"]):
            # That does not skip its case, yet unittest will now report no success for the case.
            self._note(test.test_case, "passed", "")
        else:
            self._note(test, "skipped", str(reason))

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self._note(test, "skipped", "expected to fail")

    def addUnexpectedSuccess(self, test: Any) -> None:
        self._note(test, "crashed", "It passed, but it is expected to fail.")

    def _note(self, test: Any, outcome: str, message: str) -> None:
        if test is self._running:
            self._verdicts.append((outcome, message))
            return
        # The fixture of a class or a module is reported once, in place of all its cases.
        fixture = _FIXTURE.fullmatch(str(getattr(test, "description", "")))
        for each in self._tests if fixture else [test]:
            kind = type(each)
            names = (kind.__module__, f"{kind.__module__}.{kind.__qualname__}")
            if not fixture or fixture[1] in names:
                _record(each, (outcome, message), 0.0)


def _both(ours: Any, theirs: Any) -> Any:
    def event(*arguments: Any, **more: Any) -> Any:
        ours(*arguments, **more)  # First, because the result cuts frames out of tracebacks.
        return theirs(*arguments, **more)

    return event


def _record(test: Any, verdict: tuple[str, str], seconds: float) -> None:
    if not is_unloaded(test):
        spec, name = spec_of(test), name_of(test)
        record(spec=spec, name=name, outcome=verdict[0], message=verdict[1], seconds=seconds)
