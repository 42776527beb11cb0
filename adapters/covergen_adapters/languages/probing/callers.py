"""A private function is best tested through a public one, which gives it sensible arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from covergen_core.api import Document, Node, Target


@dataclass(frozen=True)
class Function:
    """One of the target's source."""

    name: str
    lines: range
    mentions: frozenset[str]
    """The names that it calls. A handler that it only registers is not among them."""
    public: bool

    @classmethod
    def at(cls, document: Document, node: Node, *, public: bool) -> Function:
        body = document.text_of(node.child_by_field_name("body"))
        name = document.text_of(node.child_by_field_name("name"))
        return cls(
            name, document.lines_of(node), frozenset(re.findall(r"\w+(?=\(|::<|\[)", body)), public
        )


def waiting_callers(target: Target, functions: Sequence[Function]) -> list[Function]:
    """For a private target, the public functions that lead to it and are targets themselves."""
    reached = [f for f in functions if not f.public and any(n in target.lines for n in f.lines)]
    for callee in reached:
        if not callee.public:
            reached += [f for f in functions if callee.name in f.mentions and f not in reached]
    return [f for f in reached if f.public and not set(f.lines).isdisjoint(target.elsewhere)]
