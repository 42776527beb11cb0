"""Makes one call, and notes the lines that it ran and all that a test could check."""

from __future__ import annotations

import dis
import inspect
import io
import random
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any

from . import views
from .folder import Folder
from .guard import Guard
from .names import compiled, marked, name_of, run
from .reading import Sources
from .spelling import is_portable, spelled

_MOST_STEPS = 20_000
_CPU_SECONDS = (0.2, 2.0)
_LARGE_NUMBER = re.compile(r"\d{4}|\de\+\d")
_FAKED = re.compile("unittest.mock|SimpleNamespace")
_RAISE = dis.opmap["RAISE_VARARGS"]
_NEVER_MEANT = (AssertionError, NotImplementedError, MemoryError, RecursionError, ImportError)
_COLLECT = f"{marked('asyncio')}.run(collect({{}}))"


class Watcher:
    def __init__(self, guard: Guard, sources: Sources, folder: Folder, *, patient: bool) -> None:
        """A `patient` one tells a hang from a call that is only slow."""
        self._guard, self._sources, self._patient = guard, sources, patient
        self._folder = guard.folder = folder
        self._moves: set[tuple[int, int]] = set()
        self._lines: dict[FrameType, int] = {}
        self._steps = 0
        self._loop: Any = None
        self._taking, self._gist = "{}", ""
        self._spent: list[str] = []
        self._chance = random.getstate()
        if asyncio := sys.modules.get("asyncio"):
            self._loop = asyncio.new_event_loop()  # Under the guard, its sockets would be refused.
            vars(self._loop)["call_at"] = lambda *_, **__: guard.stop("sleep")

    def watch(self, call: dict[str, Any]) -> dict[str, Any]:
        """The answer has no `shown` where there is nothing that a test should pin."""
        self._moves, self._lines, self._steps, self._gist, self._spent = set(), {}, 0, "", []
        try:
            self._folder.reset(run(call["content"]))
            compiled(call["act"])  # If this fails, it is no crash of the code.
            with self._guard.calling(_CPU_SECONDS[self._patient]), _captured() as (warned, *output):
                shown = self._shown(call, warned, output)
            if shown:
                shown["checks"] += self._folder.changes()
        except BaseException:
            shown = None
        chance, self._chance = self._chance, random.getstate()
        if self._guard.stopped or chance != self._chance:
            shown, self._gist = None, ""
        if self._guard.stopped in ("time", "steps") and not _LARGE_NUMBER.search(str(call)):
            self._gist = "hang"
        return {
            "shown": shown and _checked(shown, call),
            "marks": self._marks(),
            "slow": self._guard.stopped == "time",
            "gist": self._gist,
            "notes": {"spent": self._spent, "files": self._folder.set_up()},
        }

    def _shown(self, call: dict[str, Any], warned: list[Any], output: list[io.StringIO]) -> Any:
        with self._tracing():
            given = self._prepared(call)
        if warned or any(stream.getvalue() for stream in output):
            return None
        before = {name: views.state(value) for name, value in given.items()}
        try:
            with self._tracing():
                scope = dict(given)
                value = run(call["act"], scope)
                taking, result = self._settled(scope.get("result", value))
        except (Exception, SystemExit) as error:
            return self._failed(error, call, output) if not warned else None
        warning = name_of(warned[0].category) if warned else None
        if len({each.category for each in warned}) > bool(warning):
            return None
        printed, count = _printed(output), len(warned)
        changed = [name for name in given if views.state(given[name]) != before[name]]
        self._spent = changed + [name for name in given if isinstance(given[name], Iterator)]
        fresh = self._prepared(call) if changed else {}
        checks = [
            (name, *view) for name in changed for view in views.of_change(fresh[name], given[name])
        ]
        if result is not None and not any(result is given[name] for name, _, _ in checks):
            is_new = call["constructs"]
            seen = views.of_new(result, [*given.values()]) if is_new else views.of_result(result)
            checks[:0] = [("result", *view) for view in seen or [("{}", "")]]
        shown = {"checks": checks + printed, "taking": taking, "warns": warning}
        return shown if len(warned) == count else None

    def _failed(self, error: BaseException, call: dict[str, Any], output: list[io.StringIO]) -> Any:
        message = str(error) if is_portable(str(error)) else ""
        is_meant = self._is_meant(error)
        # A fake has only what one version of the code asks of it.
        if is_meant or not (isinstance(error, MemoryError) or _FAKED.search(str(call))):
            self._gist = f"{type(error).__name__}: {message}".partition("\n")[0].strip(": ")
        checks = [check for check in _printed(output) if check[2]]
        if isinstance(error, SystemExit):
            checks, message = [("error", "{}.code", spelled(error.code) or ""), *checks], ""
        shown = {"error": name_of(type(error)), "message": message, "taking": self._taking}
        return {**shown, "checks": checks, "warns": None} if is_meant else None

    def _prepared(self, call: dict[str, Any]) -> dict[str, Any]:
        """An object may get a random id. A result that shows it will not be steady."""
        given: dict[str, Any] = {}
        self._guard.allowed = "urandom"
        try:
            for name, code in call["given"].items():
                given[name] = run(code, given)
            for step in call["steps"]:
                run(step, given)
        finally:
            self._guard.allowed = ""
        return given

    def _marks(self) -> list[int]:
        """The lines, and a negative number for each way that a branch went."""
        moves = {tuple(map(self._sources.statement_at, move)) for move in self._moves}
        ways = (-(a * 10**5 + b) for a, b in moves if a in self._sources.forks and a != b)
        return sorted({*(line for _, line in moves if line), *ways})

    def _settled(self, result: Any) -> tuple[str, Any]:
        """Lazy results run, and may raise, only as they are taken."""
        outer = "{}"
        if inspect.isasyncgen(result):
            outer, result = _COLLECT, _collect(result)
        elif inspect.iscoroutine(result):
            outer = f"{marked('asyncio')}.run({{}})"
        self._taking = "list({})" if isinstance(result, Iterator) else outer
        if outer != "{}":
            result = self._loop.run_until_complete(result)
        inner, result = views.drained(result)
        return inner.format(outer), result

    def _is_meant(self, error: BaseException) -> bool:
        """Whether it is an exit, or began at a `raise` in the project's own code."""
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        if trace is None or isinstance(error, _NEVER_MEANT) or not name_of(type(error)):
            return False
        code = trace.tb_frame.f_code
        is_own = self._sources.owns(code.co_filename) or code.co_filename == "<probe>"
        return isinstance(error, SystemExit) or (is_own and code.co_code[trace.tb_lasti] == _RAISE)

    @contextmanager
    def _tracing(self) -> Iterator[None]:
        self._taking = "{}"
        sys.settrace(self._entered)
        try:
            yield
        finally:
            sys.settrace(None)

    def _entered(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._stepped if frame.f_code.co_filename == self._sources.file else None

    def _stepped(self, frame: FrameType, event: str, argument: object) -> Any:
        last = self._lines.pop(frame, 0)
        if event == "return":
            self._moves.add((last, 0))
        elif event == "line":
            self._moves.add((last, frame.f_lineno))
            self._lines[frame] = frame.f_lineno
            self._steps += 1
            if self._steps > _MOST_STEPS and not self._patient:
                self._guard.stop("steps")
        return self._stepped


@contextmanager
def _captured() -> Iterator[tuple[Any, io.StringIO, io.StringIO]]:
    out, err = io.StringIO(), io.StringIO()
    with warnings.catch_warnings(record=True) as warned, redirect_stdout(out), redirect_stderr(err):
        warnings.simplefilter("always")
        yield warned, out, err


def _printed(output: list[io.StringIO]) -> list[tuple[str, str, str]]:
    texts = zip(("out", "err"), (stream.getvalue() for stream in output))  # noqa: B905
    return [(name, *view) for name, text in texts if text for view in views.of_text(text)]


def _checked(shown: dict[str, Any], call: dict[str, Any]) -> dict[str, Any] | None:
    if not shown["checks"] and "error" not in shown:
        idle = [(name, "{}.mock_calls", "[]") for name in call["given"] if name[0] != "_"]
        shown["checks"] = idle or [("result", "{}", "None" if call["answers"] else "")]
    return shown if all(code for _, _, code in shown["checks"]) else None


async def _collect(stream: Any) -> list[Any]:
    return [item async for item in stream]
