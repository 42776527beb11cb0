"""Imports one module, then answers each request from a child, so that no call leaves a trace."""

from __future__ import annotations

import gc
import importlib
import json
import logging
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, NoReturn

from . import for_django, setting_up, spelling
from .clock import OFFSETS, Clock
from .entries import describe, looked_up
from .examples import Examples
from .folder import Folder
from .guard import Guard, limit_memory
from .names import compiled
from .reading import Sources, read
from .watching import Watcher

Message = dict[str, Any]

_WORK_ONCE = (
    "import sys; sys.path.append(sys.argv[1]); import covergen_probe.server as s; s.work_once()"
)
_SILENT_SECONDS = 10
_SLOW_BEFORE_CAUTION = 2
_MOST_SLOW = 6
_LARGE_NUMBER = re.compile(r"\d{5}|\de\+\d")
_SKIPPED: Message = {"shown": None, "slow": False}
_READY = {"ready": True}


class Server:
    def __init__(self, request: Message) -> None:
        # Noted before the import, which may change them.
        self._opening, self._folder, self._variables = request, os.getcwd(), dict(os.environ)
        self._clock = Clock() if request["shifted"] else None
        self._guard = Guard()
        spelling.has_approx = not request["dialect"]
        sys.path[:] = map(os.path.abspath, sys.path)
        setting_up.close_databases(self._refuse_database)
        if request["dialect"] == "django":
            setting_up.set_up_django(request["program"])
            setting_up.close_connections()
        file, depth = os.path.abspath(request["file"]), request["module"].count(".") + 1
        top = file.rsplit(os.sep, depth + file.endswith("__init__.py"))[0]
        with self._guard.loading():
            if not request["dialect"] and (request["conftests"] or find_spec("pytest_django")):
                setting_up.set_up_pytest([*request["program"][2:], *request["conftests"]])
            if top not in sys.path:
                sys.path.insert(0, top)
            module = importlib.import_module(request["module"])
            for_django.warm_up()
        if not os.path.samefile(str(module.__file__), file):
            raise ImportError(f"that name belongs to {module.__file__}")
        sys.argv[:] = [spelling.PROGRAM]
        logging.root.addHandler(logging.NullHandler())  # Under pytest, no log is printed.
        self._home = tempfile.mkdtemp(prefix=spelling.PROGRAM, dir=request["scratch"])
        self._sources = Sources(module, request["root"])
        if "async def " in self._sources.text:
            importlib.import_module("asyncio")
        if not request["shifted"]:
            self._examples = Examples(self._sources, request["texts"], request["recorded"])
            exec(read(request["nudge"]), {})
        gc.freeze()

    def answer(self, request: Message) -> Message:
        if "calls" in request:
            return {"results": self._observe(request)}
        return next(self._in_child(request, []), {}) if request else _READY

    def work(self, request: Message, earlier: list[Message], writer: int) -> None:
        """A child's whole life. Its first line says that the module is loaded."""
        try:
            os.write(writer, b"\n")
            found = (
                self._watch(request, earlier) if "calls" in request else [self._describe(request)]
            )
            for message in found:
                os.write(writer, json.dumps(message).encode() + b"\n")
        except BaseException:
            traceback.print_exc()
        finally:
            os.kill(os.getpid(), signal.SIGKILL)

    def _in_child(self, request: Message, earlier: list[Message]) -> Iterator[Message]:
        """What a child finds, up to the point where it ends or falls silent."""
        reader, writer = os.pipe()
        if not self._opening["fork"]:
            with self._new_process([self._opening, request, earlier, writer], writer) as process:
                found = _lines_from(reader, writer)
                process.kill()
            return map(json.loads, found)
        child = os.fork()
        if not child:
            self.work(request, earlier, writer)
        found = _lines_from(reader, writer)
        with suppress(OSError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        return map(json.loads, found)

    def _new_process(self, job: list[Any], writer: int) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-c", _WORK_ONCE, os.path.dirname(os.path.dirname(__file__))],
            stdin=subprocess.PIPE,
            pass_fds=[writer],
            cwd=self._folder,
            env=self._variables,
        )
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(json.dumps(job).encode())
        return process

    def _refuse_database(self, *_: object, **__: object) -> NoReturn:
        self._guard.stop_call("database")
        error = getattr(sys.modules.get("django.db"), "OperationalError", ConnectionError)
        raise error("probe opens no database")

    def _describe(self, request: Message) -> Any:
        with self._guard.loading():
            if "line" not in request:
                return {"shape": looked_up(self._sources, self._examples, request)}
            return describe(self._sources, self._examples, request)

    def _observe(self, request: Message) -> list[Message]:
        seen: list[Message] = []
        for call in request["calls"]:
            for code in (*call["given"].values(), *call["steps"], call["act"]):
                with suppress(BaseException), self._guard.loading():
                    compiled(code)  # Here it is done once, for all of the mutants.
        while len(seen) < len(request["calls"]):
            seen += self._in_child(request, seen)
            if len(seen) < len(request["calls"]):
                seen.append({**_SKIPPED, "slow": True})  # It hung, or took its process down.
        return seen

    def _watch(self, request: Message, earlier: list[Message]) -> Iterator[Message]:
        calls, slow = request["calls"][len(earlier) :], sum(each["slow"] for each in earlier)
        folder = Folder(os.path.realpath(self._home), self._sources.root)
        watcher = Watcher(self._guard, self._sources, folder, patient=self._clock is not None)
        most_slow = _MOST_SLOW
        if request["source"]:
            most_slow = 1
            try:
                self._sources.swap(request["source"])
            except (SyntaxError, ValueError, StopIteration):
                slow = most_slow
        limit_memory()
        for call in calls:
            risky = slow >= _SLOW_BEFORE_CAUTION and _LARGE_NUMBER.search(str(call["given"]))
            seen = _SKIPPED if risky or slow >= most_slow else self._steadily(watcher, call)
            slow += seen["slow"]
            yield seen

    def _steadily(self, watcher: Watcher, call: Message) -> Message:
        """With a clock that moves, a call must do the same at any time."""
        if self._clock is None:
            return watcher.watch(call)
        self._clock.was_read, self._clock.offset = False, OFFSETS[0]
        first = watcher.watch(call)
        for offset in OFFSETS[1:] if self._clock.was_read and not first["slow"] else ():
            self._clock.offset = offset
            if watcher.watch(call)["shown"] != first["shown"]:
                return _SKIPPED
        return first


def _lines_from(reader: int, writer: int) -> list[bytes]:
    """The limit on silence begins once the child has loaded the module."""
    os.close(writer)
    data = os.read(reader, 1)
    while select.select([reader], [], [], _SILENT_SECONDS)[0] and (more := os.read(reader, 2**16)):
        data += more
    os.close(reader)
    return data.split(b"\n")[1:-1]


def work_once() -> None:
    """Stands in for a fork, where one is not safe."""
    del sys.argv[1:]
    opening, request, earlier, writer = json.load(sys.stdin)
    Server(opening).work(request, earlier, writer)


def serve() -> None:
    """Speaks the protocol of `driven.py`. The project's code gets neither end of the channel."""
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    del sys.argv[1:]
    server = None
    for request in map(json.loads, requests):
        answer: Message = _READY
        if server:
            answer = server.answer(request)
        else:
            try:
                server = Server(request["open"])
            except BaseException as error:
                answer = {"problem": f"{type(error).__name__}: {error}"}
        print(json.dumps(answer), file=answers, flush=True)
