"""Tokens and time, shared by every thread and repo of a run."""

from __future__ import annotations

import threading
import time
from collections.abc import Mapping

from covergen_core.api import GeneratorError, Reply, Usage
from covergen_core.config.schema import Price
from covergen_core.report.model import Spending

_CACHE_READ_SHARE = 0.1
_CACHE_WRITE_SHARE = 1.25


class Budget:
    """A ceiling of 0 is none. A ceiling stops new work, and lets what has begun finish."""

    def __init__(self, *, max_tokens: int, max_minutes: float, prices: Mapping[str, Price]) -> None:
        self._max_tokens = max_tokens
        self._deadline = time.monotonic() + max_minutes * 60 if max_minutes else None
        self._prices = prices
        self._spent: list[tuple[str, str | None, Usage]] = []
        self._tokens = 0
        self._lock = threading.Lock()
        self.ceiling_hit: str | None = None
        self.aborted_by: str | None = None
        self.fatal: dict[str, GeneratorError] = {}
        """By generator, a fault that would hit each of its requests."""

    @property
    def counts_tokens(self) -> bool:
        return bool(self._max_tokens)

    def share_among(self, machines: int) -> None:
        """Keep one machine's share of the tokens. They work at once, so each has all the time."""
        self._max_tokens = -(-self._max_tokens // machines)

    def abort(self, signal_name: str) -> None:
        self.aborted_by = signal_name

    def allows_more(self) -> bool:
        """Ask only when there is work to start, since a refusal is reported as a ceiling hit."""
        if self._max_tokens and self._tokens >= self._max_tokens:
            self.ceiling_hit = self.ceiling_hit or "tokens"
        elif self._deadline and time.monotonic() >= self._deadline:
            self.ceiling_hit = self.ceiling_hit or "minutes"
        return not (self.ceiling_hit or self.aborted_by)

    def spend(self, repo: str, reply: Reply) -> None:
        with self._lock:
            self._spent.append((repo, reply.model, reply.usage))
            self._tokens += reply.usage.total

    def spending(self, repo: str | None = None) -> Spending:
        with self._lock:
            spent = [(model, usage) for name, model, usage in self._spent if repo in (None, name)]
        billed = [(model, usage) for model, usage in spent if model and usage.total]
        unpriced = tuple(sorted({model for model, _ in billed} - self._prices.keys()))
        usd = None
        if billed and not unpriced:
            usd = round(sum(_cost(self._prices[model], usage) for model, usage in billed), 6)
        return Spending(sum((usage for _, usage in spent), Usage()), usd, unpriced)


def _cost(price: Price, usage: Usage) -> float:
    read = price.input * _CACHE_READ_SHARE if price.cache_read is None else price.cache_read
    write = price.input * _CACHE_WRITE_SHARE if price.cache_write is None else price.cache_write
    cached = usage.cache_read * read + usage.cache_write * write
    return (usage.input * price.input + usage.output * price.output + cached) / 1e6
