"""Notices a repair that only bends an expected value to what the code returned."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

_LITERAL = re.compile(
    r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|-?\b\d[\d_.]*\b|\b(?:true|false|none|null|nil)\b""",
    re.IGNORECASE,
)


def changed_expectations(before: str, after: str, failure: str) -> tuple[str, ...]:
    """Lines that differ in literals alone, where the failure had shown the new ones."""
    old, new = ([line.strip() for line in text.splitlines()] for text in (before, after))
    old_shape, new_shape = ([_LITERAL.sub("_", line) for line in lines] for lines in (old, new))
    doubts = []
    for a, b, size in SequenceMatcher(
        None, old_shape, new_shape, autojunk=False
    ).get_matching_blocks():
        for was, now in zip(old[a : a + size], new[b : b + size], strict=True):
            pairs = zip(_LITERAL.findall(was), _LITERAL.findall(now), strict=True)
            changed = [(first, second) for first, second in pairs if first != second]
            if changed and all(second.strip("\"'") in failure for _, second in changed):
                expected, got = (", ".join(side) for side in zip(*changed, strict=True))
                doubts.append(
                    f"the test first expected `{expected}`, but the code gives `{got}`, "
                    f"which it now pins: `{now}`"
                )
    return tuple(doubts)
