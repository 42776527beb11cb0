"""What a test does besides testing."""

from __future__ import annotations

from dataclasses import dataclass

RULE = "no-outside-effects"
KINDS = {
    "process": "starts a process",
    "socket": "opens a socket",
    "eval": "runs code that is not in the spec",
    "files": "touches files",
}


@dataclass(frozen=True)
class Effect:
    kind: str
    """One of `KINDS`."""
    line: int
    harm: str = ""
    """How it breaks the rule, if it does."""
    origin: int = 0
    """The line that names its path or command, which may be in a caller."""
    callers: frozenset[int] = frozenset()
    """The lines that call the helper that it is in, directly or not."""
