"""A language's part in `probe`: signatures, literals, a way to call, and a way to assert.

The search for inputs is covergen's own, and is the same for every language.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Protocol

Scalar = bool | int | float | str | None


@dataclass(frozen=True)
class Shape:
    """What a parameter takes.

    - `list`: any number of `parts[0]`. `map`: pairs of `parts[0]` and `parts[1]`.
    - `record`: one of each part, under `fields`: a struct, a tuple, or a constructor's arguments.
    - `either`: any one part. `code`: any one of `options`, such as an enum's members.
    - `null`: the language's nothing. One named `absent` stands for a field that is left out.
    - `unknown`: no type is declared, so every kind of plain value is tried.
    """

    kind: Literal[
        "unknown",
        "null",
        "bool",
        "int",
        "float",
        "char",
        "text",
        "list",
        "map",
        "record",
        "either",
        "code",
    ]
    name: str = ""
    """Whatever the language needs in order to write such a value, such as its type."""
    parts: tuple[Shape, ...] = ()
    fields: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None
    """The least and the greatest `int`; for a `list`, of its length."""
    unusual: bool = False
    """Whether it is of the wrong type on purpose: only for lines that nothing else reaches."""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.name, self.parts, self.options))


@dataclass(frozen=True)
class Value:
    """An argument. Its shape is never `unknown`.

    A `map` has keys and values in turn as its parts, and an `either` has the one that was chosen.
    """

    shape: Shape
    data: Scalar = None
    """A plain value, or for `code` its text."""
    parts: tuple[Value, ...] = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.shape, self.data, self.parts))


Call = tuple[Value | None, ...]
"""One argument a parameter. None leaves an optional one out."""


@dataclass(frozen=True)
class Parameter:
    name: str
    shape: Shape
    optional: bool = False


@dataclass(frozen=True, kw_only=True)
class Signature:
    parameters: tuple[Parameter, ...]
    """A method's receiver comes first, as a `record`."""
    literals: tuple[Scalar, ...] = ()
    """Numbers and text that the code compares with or looks for, the most telling first."""
    examples: tuple[Call, ...] = ()
    """Calls found in documentation and existing tests."""
    helpers: frozenset[int] | None = None
    """The lines of other functions in the source that are best tested through this one, such as
    private ones. None for any that it runs."""
    through: str | None = None
    """The symbol that is called, where the target is reached through another in its source."""
    contained: frozenset[str] = frozenset()
    """Kinds of effect that are safe in these calls, such as `files` where each has a temporary
    folder, or `database` in a test database. Code with any other is left alone."""


@dataclass(frozen=True, kw_only=True)
class Observation:
    """What one call did. Two that are equal showed the same behaviour."""

    kind: Literal["returned", "raised", "unusable"]
    """`raised` is for an error that the code means to raise. A crash, a hang, and a result that
    cannot be written down are `unusable`."""
    expected: str = ""
    """The result or the error, in whatever form `Probing.write` needs."""
    lines: frozenset[int] = frozenset()
    """The lines of the target's source that ran. A number that is no line of it, such as a
    negative one, marks anything else that is worth an example: a branch, or a place elsewhere."""
    call: str = field(default="", compare=False)
    """The call as a reader would write it, such as `parse("1.")`."""
    gist: str = field(default="", compare=False)
    """The result or the error as a reader would write it. For an `unusable` call it is the error
    of a crash, or `hang`; it is empty if the call was stopped, or its result cannot be written."""


class CannotProbe(Exception):
    """A prober may raise this in place of returning None. The run counts targets by its message,
    which completes "targets that ...", such as "take an argument that cannot be built"."""


@dataclass(frozen=True)
class Example:
    call: Call
    observation: Observation
    new_lines: frozenset[int]
    """The lines that no earlier example ran. None, where it is kept for a bug that it catches."""


class Probing(Protocol):
    """One function, ready to be called."""

    @property
    def signature(self) -> Signature: ...

    @property
    def compiles(self) -> bool:
        """Whether each mutated `source` costs a build, so that only those asked for are tried."""

    @property
    def shifts_clock(self) -> bool:
        """Whether `afresh` moves the clock. If not, code that reads it is left alone."""

    def observe(
        self, calls: Sequence[Call], *, source: str | None = None, afresh: bool = False
    ) -> list[Observation]:
        """Make each call, in a child process with limits on time and memory.

        `source` is a mutated text to use in place of the target's; lines are not needed then.
        `afresh` asks for a new process, in another order, time zone and hash seed.
        """

    def write(self, examples: Sequence[Example]) -> str:
        """A test file, in the runner's natural form, that pins these examples."""

    def close(self) -> None: ...
