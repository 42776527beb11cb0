"""What the ways of writing imports have in common between languages."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def is_one_a_line(statements: Iterable[Sequence[object]]) -> bool:
    """Whether a file gives each name a statement. A statement is the module of each of its names.

    Only a module that is named twice shows the habit.
    """
    listed = [statement for statement in statements if statement]
    modules = {statement[0] for statement in listed}
    return all(len(statement) == 1 for statement in listed) and len(modules) < len(listed)


def may_be_one(path: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two module paths, whose roots may differ, name one module or its package."""
    short, long = sorted((tuple(path), tuple(other)), key=len)
    return any(long[at : at + len(short)] == short for at in range(len(long) - len(short) + 1))
