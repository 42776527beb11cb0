"""Texts that a regular expression matches, so that `probe` gets past a check of format."""

from __future__ import annotations

import re
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any

_FOREIGN = {
    r"\(\?<(?![=!])\w+>": "(",
    r"\\z": r"\\Z",
    r"\\h": r"\\d",
    r"\\p\{Lu\}|\[\[:upper:\]\]": "A",
    r"\\p\{N\w*\}|\[\[:digit:\]\]": "1",
    r"\\p\{\w+\}|\[\[:(alpha|alnum|lower|word):\]\]": "a",
    r"\[\[:(space|blank):\]\]": " ",
    r"\[\^\]": ".",
}
_PLAIN = "a1A -./:_#"
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_MOST_VARIANTS = 24


def samples_of(pattern: str) -> list[str]:
    """The shortest match, the fullest, and one for each alternative.

    The syntax may be JavaScript's or Ruby's. Look-arounds are ignored, so a text may not match.
    """
    for foreign, own in _FOREIGN.items():
        pattern = re.sub(foreign, own, pattern)
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = _parser.parse(pattern)
    except (re.error, OverflowError, RecursionError):
        return []
    variants = range(min(_MOST_VARIANTS, max(3, pattern.count("|") + 2)))
    texts = (_Sampler(variant).text(parsed) for variant in variants)
    return [text for text in dict.fromkeys(texts) if text]


class _Sampler:
    """Variant 0 leaves out all that is optional. The others take each choice in turn."""

    def __init__(self, variant: int) -> None:
        self._variant = variant
        self._digits = 0

    def text(self, items: Any) -> str:
        return "".join(self._item(str(operation), argument) for operation, argument in items)

    def _item(self, operation: str, argument: Any) -> str:
        match operation:
            case "LITERAL":
                return chr(argument)
            case "ANY" | "NOT_LITERAL":
                return "b" if argument == ord("a") else "a"
            case "IN":
                return self._member(argument)
            case "BRANCH":
                return self.text(argument[1][max(0, self._variant - 1) % len(argument[1])])
            case "SUBPATTERN":
                return self.text(argument[-1])
            case "ATOMIC_GROUP":
                return self.text(argument)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, body = argument
                wanted = most if self._variant == 2 and most <= 8 else min(1, self._variant)
                return "".join(self.text(body) for _ in range(min(64, max(least, wanted))))
        return ""

    def _member(self, items: Any) -> str:
        negated = str(items[0][0]) == "NEGATE"
        listed = [chr(argument) for operation, argument in items if str(operation) == "LITERAL"]
        starts = [chr(argument[0]) for operation, argument in items if str(operation) == "RANGE"]
        options = [c for c in (*_PLAIN, *listed, *starts) if _holds(items, c) != negated]
        if not options:
            return ""
        if options[0] == "1":
            self._digits += 1
            digit = str(self._digits % 10)
            return digit if _holds(items, digit) != negated else "1"
        only_listed = len(listed) == len(items)
        return listed[self._variant % len(listed)] if only_listed else options[0]


def _holds(items: Any, char: str) -> bool:
    for operation, argument in items:
        name = str(operation)
        if name == "CATEGORY":
            category = str(argument)
            found = bool(re.match(_CATEGORIES[category.rpartition("_")[2]], char))
            if found != ("NOT" in category):
                return True
        elif name in ("LITERAL", "RANGE"):
            low, high = argument if name == "RANGE" else (argument, argument)
            if low <= ord(char) <= high:
                return True
    return False
