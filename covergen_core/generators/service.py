"""What the generators that ask a model service share: retries, and when to give up."""

from __future__ import annotations

import logging
import random
import threading
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from covergen_core.api import GeneratorError, Message, PromptTooLongError, Reply, Request, Usage
from covergen_core.execution.process.spawn import raise_if_stopped
from covergen_core.generators.faults import PassingError, ServiceError, UnclearError

log = logging.getLogger(__name__)

_PAUSES = (1, 2, 4, 8)
_PING_TOKENS = 64
_PING_SECONDS = 60


@dataclass(frozen=True)
class Prompt:
    system: str
    messages: tuple[Message, ...]
    round: int = 0
    is_ping: bool = False

    def tokens(self, configured: int) -> int:
        return min(configured, _PING_TOKENS) if self.is_ping else configured

    def seconds(self, timeout_ms: int) -> float:
        return min(timeout_ms / 1000, _PING_SECONDS) if self.is_ping else timeout_ms / 1000


PING = Prompt("Be brief.", (Message("user", "Reply with the word OK."),), is_ping=True)


class ModelService(ABC):
    """A server that has never answered gets little patience."""

    converses = True

    def __init__(self, concurrency: int) -> None:
        self.concurrency = concurrency
        self._answered = False
        self._failed_in_a_row = 0
        self._uncounted = Usage()
        self._warned: set[str] = set()
        self._lock = threading.Lock()

    @abstractmethod
    def send(self, prompt: Prompt) -> Reply:
        """One request, with no retry."""

    def reply(self, request: Request) -> Reply:
        """A fault is taken to be one of every request once several have had it with no reply."""
        try:
            reply = self._persist(Prompt(request.system, request.messages, request.round))
        except UnclearError as error:
            raise self._clarified(error, request.round) from None
        except GeneratorError as error:
            self._failed_in_a_row += not isinstance(error, PromptTooLongError)
            if error.fatal or self._failed_in_a_row <= 2 * self.concurrency:
                raise
            problem = f"{self._failed_in_a_row} requests in a row failed. {error.problem}"
            raise GeneratorError(problem, error.fix, fatal=True) from None
        if reply.stop == "truncated" and 2 * reply.usage.thinking > reply.usage.output:
            self.warn_once(
                "A reply was cut off, and most of its tokens had gone to thinking. "
                "Raise the generator's `max_tokens`, or lower its `effort`."
            )
        with self._lock:
            self._answered, self._failed_in_a_row = True, 0
            wasted, self._uncounted = self._uncounted, Usage()
        return replace(reply, usage=reply.usage + wasted)

    def warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            log.warning("%s", text)

    def _clarified(self, error: UnclearError, round: int) -> GeneratorError:
        """Asks for one word, with the same model and settings."""
        try:
            self._count_later(self._persist(replace(PING, round=round, is_ping=False)).usage)
        except GeneratorError as again:
            fatal = again.fatal or not isinstance(again, PassingError)
            return GeneratorError(error.problem, error.fix, fatal=fatal)
        fix = "A tiny request works, so it objects to this prompt, perhaps for its length."
        return PromptTooLongError(error.problem, fix)

    def _persist(self, prompt: Prompt) -> Reply:
        pauses = list(_PAUSES)
        while True:
            try:
                return self.send(prompt)
            except ServiceError as error:
                self._count_later(error.spent)
                hopeless = error.fatal and not self._answered and len(pauses) < len(_PAUSES)
                if not isinstance(error, PassingError) or hopeless or not pauses:
                    raise
                # The spread keeps concurrent requests from all coming back at once.
                pause = pauses.pop(0) * random.uniform(0.75, 1.25)
                pause = pause if error.wait is None else error.wait
                log.warning("%s Trying again in %.0f s.", error.problem.rstrip(".") + ".", pause)
                time.sleep(pause)
                raise_if_stopped()

    def _count_later(self, usage: Usage) -> None:
        """Only a reply carries tokens to the budget, so these go with the next one."""
        with self._lock:
            self._uncounted += usage
