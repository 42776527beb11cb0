"""Imports one module, then answers each request from a fork, so that no call leaves a trace."""

from __future__ import annotations

import gc
import importlib
import json
import os
import re
import select
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from .clock import OFFSETS, Clock
from .entries import describe
from .examples import Examples
from .guard import Guard, limit_memory
from .names import compiled
from .reading import Sources, read
from .watching import Watcher

Message = dict[str, Any]

_SILENT_SECONDS = 10
_SLOW_BEFORE_CAUTION = 2
_MOST_SLOW = 6
_LARGE_NUMBER = re.compile(r"\d{5}|\de\+\d")
_SKIPPED: Message = {"shown": None, "lines": [], "slow": False}


class Server:
    def __init__(self, request: Message) -> None:
        self._clock = Clock() if request["shifted"] else None
        self._guard = Guard()
        file, depth = os.path.abspath(request["file"]), request["module"].count(".") + 1
        top = file.rsplit(os.sep, depth + file.endswith("__init__.py"))[0]
        if top not in sys.path:
            sys.path.insert(0, top)
        with self._guard.loading():
            module = importlib.import_module(request["module"])
        if not os.path.samefile(str(module.__file__), file):
            raise ImportError(f"that name belongs to {module.__file__}")
        self._sources = Sources(module, request["root"])
        self._examples = None if request["shifted"] else Examples(self._sources, request["texts"])
        if "async def " in self._sources.text:
            importlib.import_module("asyncio")
        if not request["shifted"]:
            exec(read(request["nudge"]), {})
        gc.freeze()

    def answer(self, request: Message) -> Message:
        if "calls" in request:
            return {"seen": self._observe(request)}
        return next(_forked(lambda: [self._describe(request)]), {})

    def _describe(self, request: Message) -> Any:
        assert self._examples
        with self._guard.loading():
            return describe(self._sources, self._examples, request["line"], request["elsewhere"])

    def _observe(self, request: Message) -> list[Message]:
        seen: list[Message] = []
        for call in request["calls"] if "mutated" in request else ():
            for code in (*call["given"].values(), *call["steps"], call["act"]):
                with suppress(BaseException), self._guard.loading():
                    compiled(code)  # Here it is done once, for all of the mutants.
        while len(seen) < len(request["calls"]):
            seen += _forked(partial(self._watch, request, seen))
            if len(seen) < len(request["calls"]):
                seen.append({**_SKIPPED, "slow": True})  # It hung, or took its process down.
        return seen

    def _watch(self, request: Message, earlier: list[Message]) -> Iterator[Message]:
        calls, slow = request["calls"][len(earlier) :], sum(each["slow"] for each in earlier)
        watcher, most_slow = Watcher(self._guard, self._sources), _MOST_SLOW
        if "mutated" in request:
            most_slow = 1
            try:
                self._sources.swap(request["line"], request["mutated"])
            except (SyntaxError, ValueError, StopIteration):
                slow = most_slow
        limit_memory()
        for call in calls:
            risky = slow >= _SLOW_BEFORE_CAUTION and _LARGE_NUMBER.search(str(call["given"]))
            seen = _SKIPPED if risky or slow >= most_slow else self._steadily(watcher, call)
            slow += seen["slow"]
            yield seen

    def _steadily(self, watcher: Watcher, call: Message) -> Message:
        """With a clock that moves, a call must do the same twice, and at any time."""
        if self._clock is None:
            return watcher.watch(call)
        self._clock.was_read, self._clock.offset = False, OFFSETS[0]
        first = watcher.watch(call)
        for offset in OFFSETS[1 : None if self._clock.was_read else 2]:
            self._clock.offset = offset
            if watcher.watch(call)["shown"] != first["shown"]:
                return _SKIPPED
        return first


def _forked(work: Callable[[], Iterable[Message]]) -> Iterator[Message]:
    """What a child yields, up to the point where it ends or falls silent."""
    reader, writer = os.pipe()
    child = os.fork()
    if not child:
        try:
            for message in work():
                os.write(writer, json.dumps(message).encode() + b"\n")
        except BaseException:
            traceback.print_exc()
        finally:
            os.kill(os.getpid(), signal.SIGKILL)
    os.close(writer)
    data = b""
    while select.select([reader], [], [], _SILENT_SECONDS)[0] and (more := os.read(reader, 2**16)):
        data += more
    os.close(reader)
    with suppress(OSError):
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    return map(json.loads, data.split(b"\n")[:-1])


def serve() -> None:
    """The first request names the module. The project's code gets neither end of the channel."""
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    del sys.argv[1:]
    server = None
    for request in map(json.loads, requests):
        answer: Message = {}
        if server:
            answer = server.answer(request)
        else:
            try:
                server = Server(request)
            except BaseException as error:
                answer = {"fault": f"{type(error).__name__}: {error}"}
        print(json.dumps(answer), file=answers, flush=True)
