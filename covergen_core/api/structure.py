"""What a language finds in a file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Definition:
    """A function, class, type or constant, with its decorators or attributes."""

    name: str
    kind: Literal["function", "class", "constant"]
    lines: range
    owner: str | None = None
    """The class or type that a method belongs to."""
    constructor: bool = False

    @property
    def symbol(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


@dataclass(frozen=True, kw_only=True)
class Case:
    """One test as it is written. A table or a loop may make several results of it."""

    titles: tuple[str, ...]
    """The titles of the groups around it, outermost first, and then its own."""
    lines: range
    start: int
    end: int
    """With `start`, the bytes that go when the case is removed."""
    pattern: str | None = None
    """A regular expression for the whole of each reported name, where it differs from `name`."""

    @property
    def name(self) -> str:
        return " > ".join(self.titles)

    def is_reported_as(self, name: str) -> bool:
        if name == self.name:
            return True
        return self.pattern is not None and re.fullmatch(self.pattern, name, re.DOTALL) is not None


@dataclass(frozen=True, kw_only=True)
class Assertion:
    """A check in a spec. Its shape only names a rejection that mutants decided."""

    name: str
    """What a reviewer would call it, such as `==` or `toEqual`."""
    line: int
    shape: Literal["value", "vague", "constant", "snapshot"] = "value"
    """`vague` is not-null, truthy, a type, "no error" or any error. `constant` cannot fail."""
    truth_of: str | None = None
    """The function whose result it only tests for truth: all of a predicate, little of others."""


@dataclass(frozen=True)
class Finding:
    """A place where a spec breaks a static rule, or a source reaches the outside world."""

    kind: str
    line: int
    text: str
