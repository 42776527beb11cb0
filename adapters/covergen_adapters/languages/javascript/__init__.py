"""JavaScript and TypeScript, with or without JSX."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from covergen_adapters.languages.javascript import assertions, cases, merging, support, tidying
from covergen_adapters.languages.javascript.intercepting import intercepted
from covergen_adapters.languages.javascript.logic import LOGIC_OPERATORS
from covergen_adapters.languages.javascript.nodes import wraps_function
from covergen_adapters.languages.javascript.outputs import OUTPUT_OPERATORS, is_print
from covergen_adapters.languages.orphans import without_orphans
from covergen_core.api import Assertion, Case, Document, Edit, Language, Match, Mutant, Node, Prober


class JavaScript(Language):
    name = "javascript"
    extensions = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
    index_names = ("index",)
    fences = ("js", "jsx", "mjs", "cjs", "typescript", "ts", "tsx", "mts", "cts")
    crash = 'JSON.parse("")'
    queries = Path(__file__).with_name("queries")
    operators = (*OUTPUT_OPERATORS, *LOGIC_OPERATORS)

    def grammar(self, path: str) -> object:
        import tree_sitter_typescript

        # TSX is a superset of JavaScript, so one set of queries serves every extension.
        # Only plain TypeScript needs its own grammar, in which `<T>x` is a cast.
        if path.endswith((".ts", ".mts", ".cts")):
            return tree_sitter_typescript.language_typescript()
        return tree_sitter_typescript.language_tsx()

    def query(self, document: Document, name: str) -> list[Match]:
        """A query cannot follow calls to any depth, as in `memo(forwardRef(() => {}))`."""
        found = super().query(document, name)
        if name == "definitions":
            found += [m for m in super().query(document, "wrapped") if wraps_function(m["value"])]
        return found

    def cases(self, document: Document) -> list[Case]:
        return cases.cases_of(document)

    def assertions(self, document: Document) -> list[Assertion]:
        return assertions.assertions_of(document)

    def merge(self, spec: Document, candidate: Document) -> str:
        return merging.merge(spec, candidate)

    def tidy(self, candidate: Document, source: Document, import_hint: str) -> str:
        return tidying.tidy(candidate, source, import_hint)

    def without_cases(self, document: Document, cases: Sequence[Case]) -> str:
        return tidying.without_cases(document, cases)

    def without_orphans(self, rest: Document, whole: Document) -> str:
        return without_orphans(self, rest, whole, tidying.without_statement)

    def intercepted(self, document: Document, functions: Mapping[range, int], folder: str) -> str:
        return intercepted(document, functions, folder)

    def prober(self) -> Prober:
        from covergen_adapters.languages.javascript.probing.prober import prober

        return prober

    def unpinned(self, document: Document) -> list[Node]:
        return [node for node in super().unpinned(document) if not is_print(document, node)]

    def traps(self, document: Document) -> list[tuple[range, Edit]]:
        document = document.without_comments()
        return [*assertions.quantifier_traps(document, self.crash), *super().traps(document)]

    def trap(self, document: Document, body: Node) -> Edit:
        if body.type == "statement_block":
            return super().trap(document, body)
        return Edit(body.start_byte, body.start_byte, f"{self.crash} || ")

    def plant(self, document: Document, mutant: Mutant) -> str:
        return super().plant(document, mutant) + support.needed_by(mutant)


LANGUAGE = JavaScript()
