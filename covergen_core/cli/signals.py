"""The first SIGINT or SIGTERM winds the work down; a second ends it at once."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from covergen_core.execution.process.spawn import end_all_children

INTERRUPTED = 130


@contextmanager
def winding_down(on_signal: Callable[[str], None] = lambda name: None) -> Iterator[None]:
    """Runs under way raise `Interrupted` after `on_signal` has been told the signal's name."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    seen: list[int] = []

    def handle(number: int, frame: object) -> None:
        seen.append(number)
        if len(seen) == 1:
            on_signal(signal.Signals(number).name)
        end_all_children()
        if len(seen) > 1:
            os._exit(INTERRUPTED)

    previous = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
