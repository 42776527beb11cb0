"""Writes each result as it comes, so that a run which dies still says how far it got."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any

from .job import JOB

_WORST_FIRST = ("failed", "wrong_error", "crashed", "skipped", "passed")
# Tests patch these, and the patches are still on when a result is written.
_open, _write, _close, _dumps = os.open, os.write, os.close, json.dumps


def record(**fields: Any) -> None:
    descriptor = _open(f"{JOB.out}/results.jsonl", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
    _write(descriptor, _dumps(fields).encode() + b"\n")
    _close(descriptor)


def worst(verdicts: Iterable[tuple[str, str]]) -> tuple[str, str]:
    """The outcome and message that stand for a case with several parts."""
    return min(verdicts, key=lambda verdict: _WORST_FIRST.index(verdict[0]))
