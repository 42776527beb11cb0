"""Lends harnesses to threads, one at a time each."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from covergen_core.repo.harness import Harness


class HarnessPool:
    def __init__(self, size: int, make: Callable[[int], Harness]) -> None:
        self.size = size
        self._make = make
        self._made: list[Harness] = []
        self._idle: list[Harness] = []
        self._unused_workers = list(range(size))
        self._held = threading.local()
        self._running = 0
        self._alone = False
        self._changed = threading.Condition()

    @property
    def is_shared(self) -> bool:
        """Whether runs may have competed for the machine."""
        return len(self._made) > 1

    @property
    def made(self) -> tuple[Harness, ...]:
        return tuple(self._made)

    @contextmanager
    def borrow(self) -> Iterator[Harness]:
        """A thread that holds a harness already gets the same one."""
        if held := getattr(self._held, "harness", None):
            yield held
            return
        harness = self._held.harness = self._take()
        try:
            yield harness
        finally:
            self._held.harness = None
            with self._changed:
                self._idle.append(harness)
                self._changed.notify_all()

    @contextmanager
    def turn(self, *, alone: bool) -> Iterator[None]:
        """Hold this around a run. One that is `alone` waits for the others, and they for it."""
        with self._changed:
            self._changed.wait_for(lambda: not self._alone)
            if alone:
                self._alone = True
                self._changed.wait_for(lambda: not self._running)
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._alone = self._alone and not alone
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
                return self._idle.pop()
            worker = self._unused_workers.pop(0)
        try:
            harness = self._make(worker)
        except BaseException:
            with self._changed:
                self._unused_workers.insert(0, worker)
                self._changed.notify_all()
            raise
        self._made.append(harness)
        return harness
