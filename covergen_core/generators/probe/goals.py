"""What the examples of one target should reach."""

from __future__ import annotations

from dataclasses import dataclass

from covergen_core.api import Document, Observation, Signature, Target


@dataclass(frozen=True)
class Goals:
    own: frozenset[int]
    helpers: frozenset[int]
    """The uncovered lines of other functions that are tested through the target."""
    file: range
    others: frozenset[int]
    """Uncovered lines that are worth an example if the search comes upon them."""

    @classmethod
    def of(cls, target: Target, signature: Signature, source: Document) -> Goals:
        own = frozenset([*target.uncovered, *(line for line, _ in target.untaken)])
        helpers = (signature.helpers or frozenset()).intersection(target.elsewhere)
        others = frozenset(target.elsewhere) if signature.helpers is None else frozenset()
        return cls(own, helpers, range(1, source.text.count("\n") + 2), others)

    def wanted(self, seen: Observation) -> frozenset[int]:
        return seen.lines & (self.own | self.helpers)

    def further(self, seen: Observation) -> frozenset[int]:
        return frozenset(n for n in seen.lines if n in self.others or n not in self.file)
