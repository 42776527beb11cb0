"""Work ahead in threads, and hand results over in order."""

from __future__ import annotations

import threading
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
    is_due: Callable[[T], bool] = lambda item: True,
) -> Generator[R]:
    """Yield `work(item)` for each item. Once `abandon()` holds, only finished work is yielded.

    An item waits, and later ones pass it, until the work on earlier ones has made it due.
    The threads are daemons, so that a request that never answers cannot hold up the exit.
    """
    futures: list[Future[R]] = [Future() for _ in items]
    waiting, changed = dict(enumerate(items)), threading.Condition()

    def serve() -> None:
        while waiting and not abandon():
            with changed:
                index = next((at for at, item in waiting.items() if is_due(item)), None)
                if index is None:
                    changed.wait(_POLL_SECONDS)
                    continue
                item = waiting.pop(index)
            try:
                futures[index].set_result(work(item))
            except BaseException as error:
                futures[index].set_exception(error)
            with changed:
                changed.notify_all()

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
        with changed:
            waiting.clear()
        for server in servers:
            while server.is_alive() and not abandon():
                server.join(_POLL_SECONDS)
