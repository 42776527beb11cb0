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
from contextlib import contextmanager, redirect_stdout
from types import FrameType
from typing import Any

from . import views
from .guard import Guard
from .names import marked, name_of, run
from .reading import Sources
from .spelling import is_portable, spelled

_MOST_STEPS = 20_000
_CPU_SECONDS = (0.2, 2.0)
_LARGE_NUMBER = re.compile(r"\d{4}|\de\+\d")
_RAISE = dis.opmap["RAISE_VARARGS"]
_NEVER_MEANT = (AssertionError, NotImplementedError, MemoryError, RecursionError, ImportError)
_COLLECT = f"{marked('asyncio')}.run(collect({{}}))"


class Watcher:
    def __init__(self, guard: Guard, sources: Sources, *, patient: bool) -> None:
        """A `patient` one tells a hang from a call that is only slow."""
        self._guard, self._sources, self._patient = guard, sources, patient
        self._crash = ""
        self._lines: set[int] = set()
        self._steps = 0
        self._loop: Any = None
        self._taking = "{}"
        self._chance = random.getstate()
        if asyncio := sys.modules.get("asyncio"):
            self._loop = asyncio.new_event_loop()  # Under the guard, its sockets would be refused.
            vars(self._loop)["call_at"] = lambda *_, **__: guard.stop("sleep")

    def watch(self, call: dict[str, Any]) -> dict[str, Any]:
        """The answer has no `shown` where there is nothing that a test should pin."""
        self._lines, self._steps, self._crash = set(), 0, ""
        seconds = _CPU_SECONDS[self._patient]
        try:
            with self._guard.calling(seconds), warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always")
                with redirect_stdout(io.StringIO()) as printed:
                    shown = self._shown(call, warned, printed)
        except BaseException:
            shown = None
        chance, self._chance = self._chance, random.getstate()
        if self._guard.stopped or chance != self._chance:
            shown, self._crash = None, ""
        if self._guard.stopped in ("time", "steps") and not _LARGE_NUMBER.search(str(call)):
            self._crash = "hang"
        lines = sorted({self._sources.statement_at(line) for line in self._lines})
        slow = self._guard.stopped == "time"
        return {"shown": shown, "lines": lines, "slow": slow, "crash": self._crash}

    def _shown(self, call: dict[str, Any], warned: list[Any], printed: io.StringIO) -> Any:
        with self._tracing():
            given = _prepared(call)
        if warned or printed.getvalue():
            return None
        before = {name: views.state(value) for name, value in given.items()}
        try:
            with self._tracing():
                taking, result = self._settled(run(call["act"], given))
        except (Exception, SystemExit) as error:
            meant = self._is_meant(error) and not warned
            if not isinstance(error, MemoryError):
                self._crash = f"{type(error).__name__}: {_described(error)['message']}".strip(": ")
            return meant and {**_described(error), "taking": self._taking}
        warning = name_of(warned[0].category) if warned else None
        if len({each.category for each in warned}) > bool(warning):
            return None
        output, count = printed.getvalue(), len(warned)
        changed = [name for name in given if views.state(given[name]) != before[name]]
        fresh = _prepared(call) if changed else {}
        checks = [
            (name, *view) for name in changed for view in views.of_change(fresh[name], given[name])
        ]
        if output:
            checks.append(("printed", "{}", spelled(output) or ""))
        is_shown = any(result is given[name] for name, _, _ in checks if name in given)
        if not is_shown and (result is not None or (call["answers"] and not checks)):
            seen = views.of_result(result, constructed=call["constructs"])
            checks[:0] = [("result", *view) for view in seen]
        if not checks or not all(code for _, _, code in checks) or len(warned) > count:
            return None
        used_up = [name for name, value in given.items() if isinstance(value, Iterator)]
        return {"checks": checks, "taking": taking, "warns": warning, "spent": changed + used_up}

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
        """Whether a `raise` in the project's own code is where it began."""
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        if trace is None or isinstance(error, _NEVER_MEANT) or not name_of(type(error)):
            return False
        code = trace.tb_frame.f_code
        return self._sources.owns(code.co_filename) and code.co_code[trace.tb_lasti] == _RAISE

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
        if event == "line":
            self._lines.add(frame.f_lineno)
            self._steps += 1
            if self._steps > _MOST_STEPS and not self._patient:
                self._guard.stop("steps")
        return self._stepped


def _prepared(call: dict[str, Any]) -> dict[str, Any]:
    given = {name: run(code) for name, code in call["given"].items()}
    for step in call["steps"]:
        run(step, given)
    return given


def _described(error: BaseException) -> dict[str, str | None]:
    text = str(error).strip().partition("\n")[0]
    return {"error": name_of(type(error)), "message": text if is_portable(text) else ""}


async def _collect(stream: Any) -> list[Any]:
    return [item async for item in stream]
