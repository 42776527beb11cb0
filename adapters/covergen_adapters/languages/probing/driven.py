"""Talks to a probe driver: a process that loads a source once, and then makes calls in batches.

It is sent `{"open": ...}` and answers `{"ready": true}`. It is then sent `{"calls": [...],
"source": ...}`, and answers `{"results": [{"kind", "expected", "marks"}]}`. Before each call it
writes `probing N` to standard error, which tells which call ended it. An `unusable` result has a
`gist` if the call crashed (the error) or did not end (`hang`).

A driver may give up on a call after so many steps. Where `COVERGEN_DAYS_LATER` is set it goes by
time alone, so that a call that was only long is not taken twice for a hang.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from covergen_core.api import CannotProbe, Channel

log = logging.getLogger(__name__)

Result = Mapping[str, Any]

UNUSABLE: Result = {"kind": "unusable"}
# What a source reads from the clock while it loads is a year, a month and a day later.
_ELSEWHERE = {"TZ": "Pacific/Chatham", "LC_ALL": "de_DE.UTF-8", "COVERGEN_DAYS_LATER": "398"}
_SECONDS = 90
_MOST_DEATHS = 3


class Driven:
    """`spawn` starts the driver with some further variables."""

    def __init__(
        self, spawn: Callable[[Mapping[str, str]], Channel], opening: Mapping[str, Any]
    ) -> None:
        self._spawn = spawn
        self._opening = opening
        self._channel: Channel | None = None
        self._env: Mapping[str, str] = {}
        self._deaths = 0
        self.problem = ""

    def start(self) -> None:
        if self._started() is None:
            raise CannotProbe("are in a module that does not import")

    def ask(self, message: Mapping[str, Any]) -> Result:
        """Empty if the source does not load, or the driver dies."""
        channel = self._started()
        return (channel.ask(message, _SECONDS) if channel else None) or {}

    def call(self, calls: Sequence[Any], source: str | None, *, afresh: bool) -> list[Result]:
        """A result for each call. None stands for a call that is not to be made."""
        if afresh:
            self.close()
            self._env = _ELSEWHERE
        pending = [index for index, call in enumerate(calls) if call is not None]
        pending = pending[::-1] if afresh else pending
        results: dict[int, Result] = {}
        while pending and (channel := self._started()):
            message = {"calls": [calls[index] for index in pending], "source": source}
            if reply := channel.ask(message, _SECONDS):
                results = dict(zip(pending, reply.get("results", ()), strict=False))
                break
            begun = re.findall(r"probing (\d+)", channel.errors)
            self.close()
            if source is not None or not begun or int(begun[-1]) >= len(pending):
                break
            self._deaths += 1
            del pending[int(begun[-1])]
        return [results.get(index, UNUSABLE) for index in range(len(calls))]

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = None

    def _started(self) -> Channel | None:
        if self._channel is None and self._deaths < _MOST_DEATHS:
            self._channel = self._spawn(self._env)
            reply = self._channel.ask({"open": self._opening}, _SECONDS) or {}
            if not reply.get("ready"):
                self.problem = reply.get("problem") or self._channel.errors
                log.debug("probe cannot load %s: %s", self._opening.get("file"), self.problem)
                self._deaths = _MOST_DEATHS
                self.close()
        return self._channel
