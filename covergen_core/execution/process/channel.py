"""A long-lived process that answers one line of JSON with another."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

from covergen_core.api import Command
from covergen_core.execution.process.limits import Limits
from covergen_core.execution.process.spawn import Child, Interrupted, decode, raise_if_stopped

_KEPT_ERRORS = 16 * 1024
_TIME_TO_LEAVE = 0.2


class ProcessChannel:
    """`prepare` rewrites each message for the sandbox, and `in_use` wraps each exchange."""

    def __init__(
        self,
        command: Command,
        limits: Limits,
        prepare: Callable[[Mapping[str, Any]], Any] = dict,
        in_use: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self._limits, self._prepare, self._in_use = limits, prepare, in_use
        self._child: Child | None = None
        self._notes = ""
        self._turn = threading.RLock()
        self.closed = threading.Event()
        started = threading.Event()
        threading.Thread(target=self._parent, args=(command, started), daemon=True).start()
        started.wait()

    def _parent(self, command: Command, started: threading.Event) -> None:
        """A sandbox dies with the thread that started it, so that thread must be our own."""
        try:
            self._child = Child(command, self._limits)
        except (OSError, ValueError) as error:
            self._notes = f"Cannot start {command.argv[0]}: {error}"
            self.closed.set()
        finally:
            started.set()
        self.closed.wait()

    def ask(self, message: Mapping[str, Any], timeout: float) -> dict[str, Any] | None:
        with self._turn, self._in_use():
            raise_if_stopped()
            if (child := self._child) is None or self.closed.is_set():
                return None
            answer = None
            try:
                child.send(json.dumps(self._prepare(message)).encode() + b"\n")
                answer = _next_object(child, time.monotonic() + timeout)
            finally:
                if answer is None or child.interrupted:
                    self._end(child)
            if child.interrupted:
                raise Interrupted
            del child.stderr[:-_KEPT_ERRORS]
            return answer

    @property
    def errors(self) -> str:
        return (decode(self._child.stderr[-_KEPT_ERRORS:]) if self._child else "") + self._notes

    def close(self) -> None:
        with self._turn:
            if self._child and not self.closed.is_set():
                try:
                    self._child.send(b"", last=True)
                    self._child.wait(_TIME_TO_LEAVE)
                finally:
                    self._end(self._child)

    def _end(self, child: Child) -> None:
        try:
            child.end()
        finally:
            self.closed.set()
        if child.broke_limit:
            self._notes = f"\ncovergen stopped the command: {child.broke_limit}."


def _next_object(child: Child, deadline: float) -> dict[str, Any] | None:
    """Lines that are not JSON objects are what the project's code printed, and are skipped."""
    searched = 0

    def has_line() -> bool:
        nonlocal searched
        found = child.stdout.find(b"\n", searched)
        searched = len(child.stdout) if found < 0 else found
        return found >= 0

    while child.wait(deadline - time.monotonic(), has_line) and has_line():
        line = bytes(child.stdout[:searched]).strip()
        del child.stdout[: searched + 1]
        searched = 0
        if line.startswith(b"{"):
            with suppress(ValueError):
                return dict(json.loads(decode(line)))
    return None
