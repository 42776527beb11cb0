"""What is known of a value without running the code, and how paths combine."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

NAME, TEXT = "name", "text"
TEMPORARY, SYSTEM_TEMPORARY = "temporary", "$TMPDIR"
HOME, WORKING, PROJECT = "$HOME", "$PWD", "project"
RELATIVE, ABSOLUTE = ".", "/"

_MOST_ALTERNATIVES = 64


@dataclass(frozen=True)
class Value:
    root: str
    """`NAME`, `TEXT`, or where a path starts. `$X` is the folder in a variable."""
    text: str = ""
    """The qualified name, the text, or the rest of the path. `*` stands for an unknown piece."""
    line: int = 0
    """Where it was written."""

    @property
    def is_path(self) -> bool:
        return self.root not in (NAME, TEXT)

    def as_path(self) -> Value:
        if self.root != TEXT:
            return self
        if self.text.startswith("~"):
            return replace(self, root=HOME, text=self.text[1:])
        absolute = self.text.startswith("/") or self.text[1:2] == ":"
        return replace(self, root=ABSOLUTE if absolute else RELATIVE)


Values = tuple[Value, ...]
"""All that an expression may be, or the items of a list in order."""

UNKNOWN = Value(NAME, "?")


def either(groups: Iterable[Iterable[Value]]) -> Values:
    distinct = dict.fromkeys(value for group in groups for value in group)
    return tuple(islice(distinct, _MOST_ALTERNATIVES))


def concatenated(parts: Sequence[Values], line: int) -> Values:
    found: Values = (Value(TEXT, "", line),)
    for part in parts:
        found = either([[_appended(a, b, "") for a, b in product(found, part or [UNKNOWN])]])
    return found


def joined(parts: Sequence[Values], line: int) -> Values:
    """A part that has a root of its own starts the path again."""
    found: Values = (Value(TEXT, "", line),)
    for part in parts:
        found = either(
            [b if b.root not in (NAME, TEXT, RELATIVE, ABSOLUTE) else _appended(a, b, "/")]
            for a, b in product(found, part or [UNKNOWN])
        )
    return tuple(each.as_path() for each in found)


def _appended(first: Value, second: Value, separator: str) -> Value:
    if first.root == TEXT and not first.text:
        return second
    if first.root == NAME:
        return UNKNOWN
    rest = second.text if second.root in (TEXT, RELATIVE, ABSOLUTE) else "*"
    # The cut keeps text that doubles at each step from growing without end.
    return replace(first, text=f"{first.text}{separator}{rest}"[:1000])
