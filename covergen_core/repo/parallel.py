"""Work ahead in threads, and hand results over in order."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_POLL_SECONDS = 0.1


def in_order(
    work: Callable[[T], R],
    items: Sequence[T],
    threads: int,
    abandon: Callable[[], bool] = lambda: False,
) -> Generator[R]:
    """Yield `work(item)` for each item. Once `abandon()` holds, only finished work is yielded.

    The threads are daemons, so that a request that never answers cannot hold up the exit.
    """
    futures: list[Future[R]] = [Future() for _ in items]
    waiting = deque(zip(items, futures, strict=True))

    def serve() -> None:
        while not abandon():
            try:
                item, future = waiting.popleft()
            except IndexError:
                return
            try:
                future.set_result(work(item))
            except BaseException as error:
                future.set_exception(error)

    servers = [threading.Thread(target=serve, daemon=True) for _ in items[:threads]]
    for server in servers:
        server.start()
    try:
        for future in futures:
            while not future.done() and not abandon():
                wait([future], _POLL_SECONDS)
            if future.done() and not (abandon() and future.exception()):
                yield future.result()
    finally:
        waiting.clear()
        for server in servers:
            while server.is_alive() and not abandon():
                server.join(_POLL_SECONDS)
