"""What a generator is asked to test."""

from __future__ import annotations

from dataclasses import dataclass

from covergen_core.api.mutants import Mutant


@dataclass(frozen=True, kw_only=True)
class Target:
    """A definition that needs a test."""

    source: str
    symbol: str
    spec: str
    lines: range
    """The lines to show: the definition, or a part of a long one."""
    uncovered: tuple[int, ...]
    untaken: tuple[tuple[int, str], ...] = ()
    """Untaken branches: a line, and lcov's name for the branch."""
    survivors: tuple[Mutant, ...] = ()
    """When hardening, the planted bugs that the suite misses."""
    elsewhere: tuple[int, ...] = ()
    """The uncovered lines of the source's other targets."""
    changed: tuple[int, ...] = ()
    """Under `--changed-since`, its edited lines. The code as it was is then a bug to catch."""
