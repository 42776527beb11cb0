"""The types that a package's functions lead to, as its driver finds them through reflection."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    name: str
    """As the spec writes it. It has a question mark in it if the spec cannot."""
    kind: str
    parts: Sequence[str]
    """A function's parameters, or what a pointer or a collection holds."""
    results: Sequence[str]
    members: Sequence[Mapping[str, str]]
    """The `name`, `type` and `tag` of each field or method that the spec can see."""
    size: int
    """An array's length, or how many methods an interface has."""
    ours: bool
    hidden: bool
    """Whether it is or points to a struct with a field that is not exported."""
    variadic: bool
    implementers: Collection[str] = ()

    @property
    def is_behaviour(self) -> bool:
        has_methods = self.kind == "interface" and self.size > 0 and self.name != "error"
        return has_methods or self.kind == "func"

    @property
    def is_scalar(self) -> bool:
        return bool(re.fullmatch(r"string|bool|(u?int|float)\d*", self.kind))


Types = Mapping[str, Type]
