"""Tells which case ran which line, through coverage.py's contexts."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .job import JOB

_SHARED = ""
_dumps = json.dumps  # Tests patch it.
_entered = [_SHARED]


@contextmanager
def attributed(coverage: Any, spec: str = "", case: str | None = None) -> Iterator[None]:
    """What runs inside counts as this case's, or as this spec's, or else as the whole suite's."""
    if not JOB.traced:
        yield
        return
    _entered.append(_dumps([spec, case]) if spec else _SHARED)
    _switch(coverage)
    try:
        yield
    finally:
        _entered.pop()
        _switch(coverage)


def write_traces(coverage: Any, paths: list[str], reporter_of: Callable[[str], Any]) -> None:
    if "SysMonitor" in str(getattr(coverage, "_collector", None)):
        return  # It reports each line only the first time that it runs.
    data = coverage.get_data()
    traces: dict[str, dict[str | None, list[int]]] = {}
    for path in paths:
        ran: dict[str, set[int]] = {}
        for line, contexts in data.contexts_by_lineno(os.path.realpath(path)).items():
            for context in contexts:
                ran.setdefault(context.partition("\n")[2], set()).add(line)
        reporter = reporter_of(path)
        for context, lines in ran.items():
            traces.setdefault(context, {})[JOB.relative(path)] = [*reporter.translate_lines(lines)]
    rows = [[*json.loads(name or '["", null]'), lines] for name, lines in traces.items()]
    with open(os.path.join(JOB.out, "traces.json"), "w", encoding="ascii") as stream:
        json.dump(rows, stream)


def _switch(coverage: Any) -> None:
    # A test may have stopped the measuring. The line break sets off the project's own context.
    if getattr(coverage, "_started", False):
        coverage.switch_context(f"\n{_entered[-1]}")
