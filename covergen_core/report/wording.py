"""Small phrases that every form of a report shares."""

from __future__ import annotations

from collections.abc import Sequence

from covergen_core.coverage.model import Coverage, totals
from covergen_core.gate.effects.model import KINDS
from covergen_core.report.model import Spending

ON_OLD_CODE = {
    "fails": "It fails on the old code, so it has caught a real bug.",
    "passes": "It passes on the old code too, so it does not show what the change does.",
    "absent": "It needs a name that the old code lacks.",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s"


def percent(coverage: Coverage) -> str:
    return f"{totals(coverage).pct:.1f}%"


def spent(spending: Spending) -> str:
    usage = spending.usage
    if not usage.total:
        return "no tokens"
    thinking = f" of which {usage.thinking:,} thinking" if usage.thinking else ""
    text = (
        f"{counted(usage.total, 'token')} ({usage.input:,} in, {usage.output:,} out{thinking}, "
        f"{usage.cache_read:,} read from the cache, {usage.cache_write:,} written to it)"
    )
    if spending.unpriced:
        return f"{text}; unpriced: {', '.join(spending.unpriced)}"
    return text if spending.usd is None else f"{text}, ${spending.usd:,.2f}"


def effects(kinds: Sequence[str]) -> str:
    return " and ".join(KINDS.get(kind, kind) for kind in kinds)
