"""A chain of paused test processes, each a fork of the one before.

    start        the runner and coverage are imported
    configured   plugins and conftests, or Django and its test databases, are set up
    collected    the spec is imported and collected

A request goes down the chain, and is run by a fork of the last stage that is still true for it.
The fork simply goes on with the runner from where the stage paused.
"""

from __future__ import annotations

import atexit
import gc
import importlib
import os
import sys
import time
from collections.abc import Callable
from typing import Any

from . import loading, swapping
from .job import JOB
from .links import Child, Link, Message
from .measuring import METER
from .results import record
from .selecting import wanted_functions
from .sharing import WATCH, conftests, home_entries

_STAGES = ("start", "configured", "collected")
_SLACK_SECONDS = 1.0
"""How much longer a stage waits than the one below it, which has to end the run first."""


class _Process:
    link: Link
    request: Message
    may_pause = True
    exit_code: int | None = None


def serve_from_start() -> None:
    _Process.link = Link(os.dup(0), os.dup(1))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _Process.request = request = _next_request()
    log = os.open(request["log"], os.O_WRONLY | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    atexit.register(_leave_quickly)
    METER.prepare()
    WATCH.install()

    def obstacle() -> str | None:
        if loading.loaded:
            return "the runner itself imports the project"
        return "coverage follows child processes" if METER.follows_children else None

    _serve("start", lambda: True, obstacle)


def serve_configured() -> None:
    if not _can_pause():
        return
    found = conftests()
    swap = swapping.Swap()
    _serve("configured", lambda: conftests() == found, swap.prepare)
    swap.apply()


def serve_collected(is_whole: bool) -> None:
    """What went wrong in collection is reported only once, so such a process is not kept."""
    if not is_whole or not _can_pause():
        return
    wanted = {spec: wanted_functions(spec) for spec, _ in JOB.selection}
    home = home_entries()
    swap = swapping.Swap()

    def is_current() -> bool:
        now = {spec: wanted_functions(spec) for spec, _ in JOB.selection}
        return (
            list(now) == list(wanted)
            and all(not had or set() < now[spec] <= had for spec, had in wanted.items())
            and home_entries() == home
        )

    _serve("collected", is_current, swap.prepare)
    swap.apply()


def will_share() -> bool:
    """Whether work that is done now may serve later runs too."""
    return JOB.warm and _Process.may_pause


def decline() -> None:
    """End this run with no answer, so that it is made cold."""
    record(declined=True)
    os._exit(1)


def note_exit(exit_code: Any) -> None:
    _Process.exit_code = int(exit_code)


def _can_pause() -> bool:
    _Process.may_pause = _Process.may_pause and not JOB.mutant and WATCH.is_shareable(_Process.link)
    return _Process.may_pause


def _serve(stage: str, is_current: Callable[[], bool], obstacle: Callable[[], str | None]) -> None:
    """Answer requests for ever. Only a fork that has one to run returns."""
    WATCH.pause()
    METER.stop()
    swapping.index_functions()
    gc.freeze()  # Or every collection in a fork would walk, and so copy, the whole heap.
    slack = _SLACK_SECONDS * (len(_STAGES) - 1 - _STAGES.index(stage))
    kept: Child | None = None
    while True:
        request = _Process.request
        deadline = request["deadline"] + slack
        answer: Message = {"refused": "no later stage"}
        if not (WATCH.is_current() and is_current()):
            answer = {"stale": True}
        elif kept:
            answer = kept.ask(request, deadline)
            if "stale" in answer or kept.has_ended:
                kept.end()
                kept, answer = None, {"refused": "the later stage is gone"}
        if "refused" in answer:
            if reason := obstacle():
                answer = {"refused": reason}
            else:
                child = Child()
                if child.is_this_process:
                    _begin(stage, child, kept)
                    return
                answer = {"after": stage, **child.answer(deadline)}
                kept = kept if child.has_ended else child
        _Process.link.send(answer)
        _Process.request = _next_request()


def _begin(stage: str, child: Child, kept: Child | None) -> None:
    for link in (_Process.link, *([kept.link] if kept else [])):
        link.close()
    _Process.link = child.link
    _Process.may_pause = stage != _STAGES[-1] and kept is None and not JOB.mutant
    if stage != _STAGES[-1]:
        importlib.invalidate_caches()
    WATCH.resume(recording=_Process.may_pause)
    # What ran before a pause counts towards later coverage, and tells which mutants can be swapped.
    if _Process.may_pause or JOB.measure:
        METER.start()


def _next_request() -> Message:
    request = _Process.link.receive()
    if request is None:
        os._exit(0)
    JOB.load(request["job"])
    return {"deadline": time.monotonic() + JOB.timeout, **request}


def _leave_quickly() -> None:
    """Runs after the project's own exit handlers, and skips tearing the interpreter down."""
    if _Process.exit_code is not None:
        sys.stdout.flush()
        os._exit(_Process.exit_code)
