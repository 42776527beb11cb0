"""How long a request may take, and how large its answer may be."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future

from covergen_core.api import Completed, GeneratorError, Reply
from covergen_core.execution.process.spawn import FLOODED
from covergen_core.generators.faults import ServiceError

_MB = 1 << 20
LARGEST_REPLY = _MB
LARGEST_ANSWER = 32 * _MB
"""A stream wraps every few characters of a reply in an event of a hundred bytes or more."""

_request = threading.local()


def require_readable_size(reply: Reply) -> None:
    if len(reply.text) > LARGEST_REPLY:
        raise too_large("The reply", LARGEST_REPLY)


def too_large(what: str, limit: int) -> ServiceError:
    problem = f"{what} is over the size limit of {limit // _MB} MB."
    return ServiceError(problem, "Check that the generator answers with one test file.")


def raise_if_stopped_by_a_bound(done: Completed, seconds: float, block: str) -> None:
    """For a program that ran with `LARGEST_ANSWER` as its `most_output`."""
    if done.timed_out and done.stderr.endswith(f"{FLOODED}."):
        raise too_large("The program's output", LARGEST_ANSWER)
    if done.timed_out:
        raise too_slow(seconds, block)


def within(seconds: float, send: Callable[[], Reply], block: str) -> Reply:
    """An HTTP client's own time-out starts anew with every byte, and omits fetching credentials."""
    outcome: Future[Reply] = Future()

    def work() -> None:
        _request.outcome = outcome
        try:
            reply = send()
        except BaseException as error:
            if outcome.set_running_or_notify_cancel():
                outcome.set_exception(error)
        else:
            if outcome.set_running_or_notify_cancel():
                outcome.set_result(reply)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(seconds)
    if outcome.cancel():
        raise too_slow(seconds, block)
    return outcome.result()


def is_abandoned() -> bool:
    """Whether the request that this thread serves has passed its deadline."""
    return bool(_request.outcome.cancelled())


def too_slow(seconds: float, block: str) -> GeneratorError:
    problem = f"No whole reply came in {seconds:g} s."
    return GeneratorError(problem, f"Raise {block}.timeout_ms.")
