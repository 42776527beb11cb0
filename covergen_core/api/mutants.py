"""Planted bugs, and the operators that make them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from covergen_core.api.syntax import Document, Match, Node

Role = Literal["logic", "output", "error"]
"""What a change touches. Where lines have an `output` or `error` mutant, a test must kill one.

- `output`: a value where it leaves the code (a return, a write, an argument of a call made for
  its effect), changed to another of the same type that is not empty. A check for not-null,
  truthy, a type or "no error" must survive it; a check of the value must not.
- `error`: the class or the message of an error being raised. It is still an error afterwards.
- `logic`: anything else.
"""


@dataclass(frozen=True)
class Change:
    """An operator's proposal: put `replacement` in place of `node`."""

    node: Node
    replacement: str
    role: Role = "logic"
    tripwire: str | None = None
    """For a change that depends on the value at run time and may leave it as it is: code for the
    same place that raises an error exactly when `replacement` would have made a difference."""
    control: str | None = None
    """Other text that behaves as the original does. Without it, `Language.control` is asked."""
    shown: str | None = None
    """How to show `replacement` to a reader, where it is machinery."""


@dataclass(frozen=True, kw_only=True)
class Operator:
    """One kind of bug."""

    name: str
    query: str
    rewrite: Callable[[Document, Match], Iterable[Change]]
    examples: tuple[tuple[str, str], ...]
    """Pairs of a whole small file and one mutated form of it, with `shown` text if there is any."""


@dataclass(frozen=True, kw_only=True)
class Mutant:
    """One planted bug. `start` and `end` are offsets into the `Document` of `source`."""

    source: str
    line: int
    operator: str
    start: int
    end: int
    original: str
    replacement: str
    id: str = field(default="", compare=False)
    """It stays the same through edits elsewhere in the file."""
    role: Role = "logic"
    tripwire: str | None = None
    control: str | None = None
    shown: str | None = None
    _place: tuple[int, int] | None = field(default=None, compare=False, repr=False)
    """For the core alone: the number of its statement in the file, and its own number there."""
