"""The Go language."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from covergen_adapters.languages.go import merging, tidying
from covergen_adapters.languages.go.assertions import assertions_of, quantifier_traps
from covergen_adapters.languages.go.cases import cases_of, sets_up_suite
from covergen_adapters.languages.go.hazards import map_loops
from covergen_adapters.languages.go.intercepting import intercepted
from covergen_adapters.languages.go.neighbours import merge_among, neighbours
from covergen_adapters.languages.go.operators import OPERATORS
from covergen_adapters.languages.go.support import needs_support, with_support
from covergen_adapters.languages.go.tree import is_generated
from covergen_adapters.languages.orphans import without_orphans
from covergen_core.api import (
    Assertion,
    Case,
    Document,
    Edit,
    Finding,
    Language,
    Mutant,
    Node,
    Prober,
)


class Go(Language):
    name = "go"
    extensions = (".go",)
    index_names = ("main",)
    fences = ("golang",)
    crash = 'func() { panic("") }()'
    queries = Path(__file__).with_name("queries")
    operators = OPERATORS

    def grammar(self, path: str) -> object:
        import tree_sitter_go

        return tree_sitter_go.language()

    def cases(self, document: Document) -> list[Case]:
        return cases_of(document)

    def sets_up_suite(self, document: Document) -> bool:
        return sets_up_suite(document)

    def assertions(self, document: Document) -> list[Assertion]:
        return assertions_of(document)

    def traps(self, document: Document) -> list[tuple[range, Edit]]:
        document = document.without_comments()
        return [*quantifier_traps(document, self.crash), *super().traps(document)]

    def merge(self, spec: Document, candidate: Document) -> str:
        return merging.merge(spec, candidate)

    def tidy(self, candidate: Document, source: Document, import_hint: str) -> str:
        return tidying.tidy(candidate, source, import_hint)

    def without_cases(self, document: Document, cases: Sequence[Case]) -> str:
        return tidying.without_cases(document, cases)

    def neighbours(self, spec: str, files: Collection[str]) -> list[str]:
        return neighbours(spec, files)

    def merge_among(
        self, spec: Document, candidate: Document, neighbours: Sequence[Document]
    ) -> str:
        return merge_among(spec, candidate, neighbours)

    def without_orphans(self, rest: Document, whole: Document) -> str:
        return without_orphans(self, rest, whole, tidying.without_declaration)

    def intercepted(self, document: Document, functions: Mapping[range, int], folder: str) -> str:
        return intercepted(document, functions, folder)

    def prober(self) -> Prober:
        from covergen_adapters.languages.go.probing import probe

        return probe

    def unpinned(self, document: Document) -> list[Node]:
        return [document.root] if is_generated(document.text) else super().unpinned(document)

    def hazards(self, document: Document) -> list[Finding]:
        return [*super().hazards(document), *map_loops(document.without_comments())]

    def plant(self, document: Document, mutant: Mutant) -> str:
        edits = [Edit(mutant.start, mutant.end, mutant.replacement)]
        if needs_support(mutant.replacement):
            return with_support(document, edits, mutant.replacement)
        return document.edited(edits)


LANGUAGE = Go()
