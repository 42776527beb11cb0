"""Two ways to write a mutation operator as data. Each changes what its query names `@target`.

`refine` sees each change before it is proposed, and gives it back, gives another, or gives None.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from covergen_core.api.mutants import Change, Operator, Role
from covergen_core.api.syntax import Document, Match

Refine = Callable[[Document, Change], Change | None]


def swapping(
    name: str,
    query: str,
    swaps: Mapping[str, str],
    *,
    example: tuple[str, str],
    role: Role = "logic",
    refine: Refine | None = None,
    more_examples: Sequence[tuple[str, str]] = (),
) -> Operator:
    """Looks the target's text up in `swaps`, and leaves any other target alone."""

    def swapped(document: Document, match: Match) -> str | None:
        return swaps.get(" ".join(document.text_of(match["target"]).split()))

    return _operator(name, query, swapped, role, refine, (example, *more_examples))


def rewriting(
    name: str,
    query: str,
    template: str,
    *,
    example: tuple[str, str],
    role: Role = "logic",
    refine: Refine | None = None,
    more_examples: Sequence[tuple[str, str]] = (),
) -> Operator:
    """Puts `template` in the target's place. In it, `@capture` stands for that capture's text."""

    def filled(document: Document, match: Match) -> str:
        def text(capture: re.Match[str]) -> str:
            return document.text_of(match[capture[1]]) if capture[1] in match else capture[0]

        return re.sub(r"@(\w+)", text, template)

    return _operator(name, query, filled, role, refine, (example, *more_examples))


def _operator(
    name: str,
    query: str,
    replacement: Callable[[Document, Match], str | None],
    role: Role,
    refine: Refine | None,
    examples: tuple[tuple[str, str], ...],
) -> Operator:
    def rewrite(document: Document, match: Match) -> Iterator[Change]:
        if "target" in match and (text := replacement(document, match)) is not None:
            change = Change(match["target"], text, role)
            if refined := refine(document, change) if refine else change:
                yield refined

    return Operator(name=name, query=query, rewrite=rewrite, examples=examples)
