"""Lends harnesses to threads, one at a time each."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from covergen_core.execution.steps import step
from covergen_core.execution.workspace.factory import Workspaces
from covergen_core.repo.codebase import Codebase, Files
from covergen_core.repo.harness import Harness
from covergen_core.repo.run_lock import RunLock


class HarnessPool:
    def __init__(self, repo: Codebase, workspaces: Workspaces, size: int, *, cold: bool) -> None:
        self.size = size
        self._repo, self._workspaces, self._cold = repo, workspaces, cold
        self._edits: dict[str, bytes | None] = {}
        self._run_lock = RunLock()
        self._made: list[Harness] = []
        self._idle: list[Harness] = []
        self._unused_workers = list(range(size))
        self._held = threading.local()
        self._changed = threading.Condition()

    def lending_to(self, repo: Codebase) -> HarnessPool:
        """The same harnesses. While borrowed, they go by this repo's files and settings."""
        pool = copy(self)
        pool._repo = repo
        return pool

    def follow(self, edits: Files) -> None:
        self._edits.update(edits)
        for harness in self._made:
            harness.repo = self._repo
            harness.follow(edits)

    @contextmanager
    def borrow(self) -> Iterator[Harness]:
        """A thread that holds a harness already gets the same one."""
        if held := getattr(self._held, "harness", None):
            yield held
            return
        harness = self._held.harness = self._take()
        harness.repo = self._repo
        try:
            yield harness
        finally:
            self._held.harness = None
            with self._changed:
                self._idle.append(harness)
                self._changed.notify_all()

    def wait_until_idle(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: len(self._idle) + len(self._unused_workers) == self.size)

    def close(self) -> None:
        for harness in self._made:
            harness.close()

    def _take(self) -> Harness:
        with self._changed:
            self._changed.wait_for(lambda: self._idle or self._unused_workers)
            if self._idle:
                self._idle.sort(key=lambda each: each.is_warm)
                return self._idle.pop()
            worker = self._unused_workers.pop(0)
        try:
            with step("making a workspace"):
                harness = Harness(
                    self._repo, self._workspaces, worker, self._run_lock, cold=self._cold
                )
            if self._edits:
                harness.follow(self._edits)
        except BaseException:
            with self._changed:
                self._unused_workers.insert(0, worker)
                self._changed.notify_all()
            raise
        self._made.append(harness)
        return harness
