"""Names the work that is under way, for the progress display and the account of time."""

from __future__ import annotations

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

_running: dict[int, list[tuple[str, float]]] = {}
"""By thread: the steps that it is in, outermost first, and when each began."""
_milliseconds = Counter[str]()


@contextmanager
def step(name: str) -> Iterator[None]:
    started = time.monotonic()
    stack = _running.setdefault(threading.get_ident(), [])
    stack.append((name, started))
    try:
        yield
    finally:
        stack.pop()
        spent = round(1000 * (time.monotonic() - started))
        _milliseconds[name] += spent
        if stack:
            _milliseconds[stack[-1][0]] -= spent


def under_way() -> str:
    """The step that has been running longest, and for how long. Empty if there is none."""
    innermost = [each for stack in list(_running.values()) for each in stack[-1:]]
    name, started = min(innermost, key=lambda each: each[1], default=("", 0))
    return name and f"{name} ({time.monotonic() - started:.0f} s)"


def log_time_spent() -> None:
    """Steps that ran at once each count in full."""
    rows = "".join(
        f"\n{spent / 1000:9.2f} s  {name}" for name, spent in _milliseconds.most_common()
    )
    if rows:
        log.debug("Where the time went:%s", rows)
    _milliseconds.clear()
