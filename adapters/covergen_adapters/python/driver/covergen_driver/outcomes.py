"""Tells a test's failed check from a wrong error and from a crash."""

from __future__ import annotations

import os
import sys
import traceback
import unittest.case
from functools import lru_cache
from types import FrameType
from typing import Any

from .job import JOB

_mismatches: list[BaseException] = []


def watch_expected_errors() -> None:
    """A traceback does not show that an error went through `raises`, so note it on the way."""
    managers = [vars(unittest.case)["_AssertRaisesContext"]]
    for module in ("_pytest.raises", "_pytest.python_api"):
        known = vars(sys.modules[module]) if module in sys.modules else {}
        managers += [known[n] for n in ("RaisesExc", "RaisesGroup", "RaisesContext") if n in known]
    for manager in set(managers):
        manager.__exit__ = _noting(manager.__exit__)


def _noting(leave: Any) -> Any:
    def __exit__(manager: Any, kind: Any, error: Any, trace: Any) -> Any:
        __tracebackhide__ = True
        try:
            expected = leave(manager, kind, error, trace)
        except BaseException as complaint:
            if error is not None:
                _mismatches.append(complaint)
            raise
        if error is not None and not expected and not _is_check(error):
            _mismatches.append(error)
        return expected

    return __exit__


def outcome_of(error: BaseException) -> str:
    if any(error is mismatch for mismatch in _mismatches):
        return "wrong_error"
    inner = getattr(error, "exceptions", None) or getattr(error, "failures", None)
    if isinstance(inner, (list, tuple)) and not _raised_in_source(error):
        outcomes = {outcome_of(one) for one in inner if isinstance(one, BaseException)}
        return next((o for o in ("failed", "wrong_error") if o in outcomes), "crashed")
    if _is_check(error):
        return "wrong_error" if _is_about_a_message(error) else "failed"
    through_raises = any(
        frame.f_code.co_name == "raises" and _module(frame).startswith("_pytest")
        for frame, _ in traceback.walk_tb(error.__traceback__)
    )
    return "wrong_error" if through_raises else "crashed"


def describe(error: BaseException) -> str:
    """The error, and then the project's own lines that led to it, innermost first."""
    text = "".join(traceback.format_exception_only(type(error), error)).strip()
    places = [
        f"  at {JOB.relative(place.filename)}:{place.lineno}: {place.line}"
        for place in traceback.extract_tb(error.__traceback__, limit=-200)
        if JOB.relative(place.filename)
    ]
    return "\n".join([text[:4000], *places[::-1][:8]])


def forget() -> None:
    _mismatches.clear()


def _is_check(error: BaseException) -> bool:
    if type(error).__name__ == "DocTestFailure":
        return True
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    timed_out = any(_module(frame) == "pytest_timeout" for frame in frames[-2:])
    # A suite under unittest may use pytest's helpers, or have no pytest at all.
    failed = getattr(sys.modules.get("_pytest.outcomes"), "Failed", AssertionError)
    return (
        isinstance(error, (AssertionError, failed))
        and not timed_out
        and not _raised_in_source(error)
    )


def _is_about_a_message(error: BaseException) -> bool:
    """Django's `assertRaisesMessage` compares the text once `assertRaises` is content."""
    frames = [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)]
    return "_assert_raises_or_warns_cm" in frames and "assertIn" in frames[-2:]


def _raised_in_source(error: BaseException) -> bool:
    """Whether the innermost of the project's own frames is product code."""
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        path = JOB.relative(frame.f_code.co_filename)
        if path is None:
            continue
        if JOB.mutant and path == JOB.mutant[0]:
            return True
        if "__tracebackhide__" in frame.f_locals:
            continue  # An assertion helper that the project ships: its caller is what counts.
        is_rewritten = "@pytest_ar" in frame.f_globals
        return path in _sources() or not (is_rewritten or "test" in path.lower())
    return False


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


@lru_cache(maxsize=None)
def _sources() -> frozenset[str]:
    with open(JOB.sources, "rb") as stream:
        return frozenset(os.fsdecode(stream.read()).split("\n"))
