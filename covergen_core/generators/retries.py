"""Sorts a service's failures into those to retry, those of one request, and those of all."""

from __future__ import annotations

import logging
import random
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime

from covergen_core.api import GeneratorError, PromptTooLongError, Reply, Usage
from covergen_core.execution.process.spawn import raise_if_stopped

log = logging.getLogger(__name__)

_PAUSES = (1, 2, 4, 8)
_LONGEST_WAIT = 90
_TOO_LONG = re.compile(
    r"(prompt|input) (is )?too long|context[ _](length|size|window|limit)|too many (input )?tokens",
    re.IGNORECASE,
)
_NO_MONEY = re.compile(r"credit balance|insufficient_quota|billing|usage limit", re.IGNORECASE)
_BAD_SETTING = re.compile(r"\bmodel\b|max_\w*tokens", re.IGNORECASE)
_LATER = "Run again later. Accepted tests are kept, and a new run goes on from them."


class PassingError(GeneratorError):
    """The same request may well work if it is sent again."""

    def __init__(
        self,
        problem: str,
        fix: str = _LATER,
        *,
        fatal: bool = False,
        wait: float | None = None,
        spent: Usage | None = None,
    ) -> None:
        """`fatal` counts once the retries are used up. `spent` was billed for nothing."""
        super().__init__(problem, fix, fatal=fatal)
        self.wait = wait
        self.spent = spent or Usage()


def http_fault(
    status: int, said: str, retry_after: str | None, *, key_fix: str, block: str
) -> GeneratorError:
    """`block` is the generator's block in the config."""
    problem = f"The server answered {status}: {one_line(said)}"
    if status in (401, 403):
        return GeneratorError(problem, key_fix, fatal=True)
    if status == 402 or (status < 500 and _NO_MONEY.search(said)):
        return GeneratorError(problem, "Add credit to the account, or raise its limit.", fatal=True)
    if status == 413 or (status != 429 and is_too_long(said)):
        return too_long(problem)
    if status in (408, 409, 429) or (status >= 500 and status != 501):
        wait = _seconds(retry_after)
        if wait is not None and wait > _LONGEST_WAIT:
            fix = f"It asks for a wait of {wait / 60:,.0f} minutes. {_LATER}"
            return GeneratorError(problem, fix, fatal=True)
        return PassingError(problem, wait=wait)
    every_request = status not in (400, 422) or bool(_BAD_SETTING.search(said))
    fix = f"Check the address, the model and max_tokens under `{block}` in covergen.yaml."
    return GeneratorError(problem, fix, fatal=every_request)


def is_too_long(said: str) -> bool:
    return _TOO_LONG.search(said) is not None


def too_long(problem: str) -> PromptTooLongError:
    fix = "Lower segments.max_lines, or give the model a larger context."
    return PromptTooLongError(problem, fix)


def unreachable(address: str, cause: object, block: str) -> PassingError:
    fix = f"Check the network, that the server is up, and {block}.base_url."
    return PassingError(f"Cannot reach {address}: {cause}.", fix, fatal=True)


def one_line(said: str) -> str:
    words = " ".join(said.split()) or "(nothing)"
    return words if len(words) <= 400 else f"{words[:400]}..."


class Retries:
    """One generator's patience. A server that has never answered gets little of it."""

    def __init__(self, concurrency: int) -> None:
        self._answered = False
        self._failed_in_a_row = 0
        self._most_in_a_row = 2 * concurrency

    def __call__(self, send: Callable[[], Reply]) -> Reply:
        """A fault is taken to be one of every request once several have had it with no reply."""
        try:
            reply = self._persist(send)
        except GeneratorError as error:
            self._failed_in_a_row += not isinstance(error, PromptTooLongError)
            if error.fatal or self._failed_in_a_row <= self._most_in_a_row:
                raise
            problem = f"{self._failed_in_a_row} requests in a row failed. {error.problem}"
            raise GeneratorError(problem, error.fix, fatal=True) from None
        self._answered, self._failed_in_a_row = True, 0
        return reply

    def _persist(self, send: Callable[[], Reply]) -> Reply:
        pauses, wasted = list(_PAUSES), Usage()
        while True:
            try:
                reply = send()
            except PassingError as error:
                hopeless = error.fatal and not self._answered and len(pauses) < len(_PAUSES)
                if hopeless or not pauses:
                    raise
                # The spread keeps concurrent requests from all coming back at once.
                pause = pauses.pop(0) * random.uniform(0.75, 1.25)
                pause = pause if error.wait is None else error.wait
                wasted += error.spent
                log.warning("%s Trying again in %.0f s.", error.problem.rstrip(".") + ".", pause)
                time.sleep(pause)
                raise_if_stopped()
            else:
                return replace(reply, usage=reply.usage + wasted)


def _seconds(retry_after: str | None) -> float | None:
    """The header holds seconds or a date."""
    if retry_after and re.fullmatch(r"\d+(\.\d*)?", retry_after.strip()):
        return float(retry_after)
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(retry_after or "").timestamp() - time.time())
    return None
