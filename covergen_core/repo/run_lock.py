"""Lets one run have the machine to itself, so that a time-out can be confirmed."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class RunLock:
    def __init__(self) -> None:
        self.have_overlapped = False
        """Whether runs have competed for the machine."""
        self._running = 0
        self._alone = False
        self._changed = threading.Condition()

    @contextmanager
    def take(self, *, alone: bool) -> Iterator[None]:
        """Hold this around a run. One that is `alone` waits for the others, and they for it."""
        with self._changed:
            self._changed.wait_for(lambda: not self._alone)
            if alone:
                self._alone = True
                self._changed.wait_for(lambda: not self._running)
            self._running += 1
            self.have_overlapped = self.have_overlapped or self._running > 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._alone = self._alone and not alone
                self._changed.notify_all()
