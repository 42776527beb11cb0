"""Makes text from a model or a repo do nothing but show, in a terminal, a page or a forge."""

from __future__ import annotations

import re

# Control characters but the tab, line separators, and those that reorder or hide text.
_CONTROLS = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\U000e0000-\U000e007f]"
)
_ISSUE = r"#(?=\d)|\b(?i:gh)-(?=\d)|/(?=(?:issues|pull|merge_requests|work_items)/\d)"
_ISSUES = re.compile(_ISSUE)
_LINKS = re.compile(
    rf"{_ISSUE}|[@#!](?=\w)|[&%](?=\d)|:(?=//)|\b(?i:www)(?=\.)|\b[A-Z][A-Z\d_]*+-(?=\d)"
)
_BREAK = "\\g<0>\N{ZERO WIDTH SPACE}"


def printable(text: str) -> str:
    """One line that cannot move the cursor, reorder what is around it, or start another line."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.replace("\r\n", "\n").split("\n")))


def unlinked(text: str) -> str:
    """One line in which a forge finds no mention, no address, and no issue to link or close."""
    return _LINKS.sub(_BREAK, printable(" ".join(text.split())))


def unlinked_code(text: str) -> str:
    """A code span links nothing, but a squash merge copies it into a commit, which can close."""
    return _ISSUES.sub(_BREAK, printable(" ".join(text.split())))
