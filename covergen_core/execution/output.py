"""Shortens a command's output for a message."""

from __future__ import annotations

import re

_GIST_LENGTH = 240
_TELLING = re.compile(r"error|fail|panic|cannot|undefined|expected", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def plain(output: str) -> str:
    return _COLOUR.sub("", output).strip()


def gist(output: str) -> str:
    """The one line of some output that says most."""
    lines = [line.strip() for line in plain(output).splitlines() if line.strip()]
    telling = (line for line in lines if _TELLING.search(line) and ":" in line.rstrip(":"))
    line = next(telling, lines[0] if lines else "no output")
    return line if len(line) <= _GIST_LENGTH else f"{line[:_GIST_LENGTH]}..."
