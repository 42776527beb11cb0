"""Two ways to write a mutation operator as data. Each changes what its query names `@target`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from covergen_core.api.mutants import Change, Operator, Role
from covergen_core.api.syntax import Document, Match


def swapping(
    name: str,
    query: str,
    swaps: Mapping[str, str],
    *,
    example: tuple[str, str],
    role: Role = "logic",
) -> Operator:
    """Looks the target's text up in `swaps`, and leaves any other target alone."""

    def rewrite(document: Document, match: Match) -> Iterator[Change]:
        if (text := document.text_of(match["target"])) in swaps:
            yield Change(match["target"], swaps[text], role)

    return Operator(name=name, query=query, rewrite=rewrite, examples=(example,))


def rewriting(
    name: str, query: str, template: str, *, example: tuple[str, str], role: Role = "logic"
) -> Operator:
    """Puts `template` in the target's place. In it, `@capture` stands for that capture's text."""

    def rewrite(document: Document, match: Match) -> Iterator[Change]:
        def filled(capture: re.Match[str]) -> str:
            return document.text_of(match[capture[1]]) if capture[1] in match else capture[0]

        yield Change(match["target"], re.sub(r"@(\w+)", filled, template), role)

    return Operator(name=name, query=query, rewrite=rewrite, examples=(example,))
