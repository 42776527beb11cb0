"""Python."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from covergen_adapters.languages.orphans import without_orphans
from covergen_adapters.languages.python import assertions, cases, merging, nudging, tidying
from covergen_adapters.languages.python.conftests import (
    conftests,
    copied_fixtures,
    without_overrides,
)
from covergen_adapters.languages.python.intercepting import intercepted
from covergen_adapters.languages.python.logic import LOGIC_OPERATORS
from covergen_adapters.languages.python.outputs import OUTPUT_OPERATORS
from covergen_adapters.languages.python.packages import missing_inits
from covergen_core.api import Assertion, Case, Document, Edit, Language, Mutant, Prober


class Python(Language):
    name = "python"
    extensions = (".py",)
    index_names = ("__init__",)
    fences = ("py", "python3", "pytest")
    crash = "int('')"
    queries = Path(__file__).with_name("queries")
    operators = (*OUTPUT_OPERATORS, *LOGIC_OPERATORS)

    def grammar(self, path: str) -> object:
        import tree_sitter_python

        return tree_sitter_python.language()

    def cases(self, document: Document) -> list[Case]:
        return cases.cases_in(document)

    def assertions(self, document: Document) -> list[Assertion]:
        document = document.without_comments()
        return assertions.classify(document, self.query(document, "assertions"))

    def traps(self, document: Document) -> list[tuple[range, Edit]]:
        document = document.without_comments()
        checks = self.query(document, "assertions")
        return [
            *assertions.quantifier_traps(document, checks, self.crash),
            *super().traps(document),
        ]

    def merge(self, spec: Document, candidate: Document) -> str:
        return merging.merge(spec, candidate)

    def tidy(self, candidate: Document, source: Document, import_hint: str) -> str:
        return tidying.tidy(candidate, source, import_hint)

    def without_cases(self, document: Document, cases: Sequence[Case]) -> str:
        return tidying.without_cases(document, cases)

    def neighbours(self, spec: str, files: Collection[str]) -> list[str]:
        return conftests(spec, files)

    def merge_among(
        self, spec: Document, candidate: Document, neighbours: Sequence[Document]
    ) -> str:
        if copied := copied_fixtures(candidate, [spec, *neighbours]):
            rest = candidate.reparse(tidying.without_statements(candidate, *copied))
            rest = rest.reparse(self.without_orphans(rest, candidate))
            candidate = rest.reparse(tidying.without_freed_imports(rest, candidate))
        return super().merge_among(spec, without_overrides(candidate, spec, neighbours), neighbours)

    def package_files(self, spec: str, files: Collection[str]) -> list[str]:
        return missing_inits(spec, files)

    def without_orphans(self, rest: Document, whole: Document) -> str:
        return without_orphans(self, rest, whole, tidying.without_statements)

    def intercepted(self, document: Document, functions: Mapping[range, int], folder: str) -> str:
        return intercepted(document, functions, folder)

    def prober(self) -> Prober:
        return self._prober

    @cached_property
    def _prober(self) -> Prober:
        from covergen_adapters.languages.python.probing.prober import PythonProber

        return PythonProber()

    def plant(self, document: Document, mutant: Mutant) -> str:
        return document.edited(nudging.edits_for(document, mutant))

    def control(self, mutant: Mutant) -> str:
        is_a_value = mutant.role == "output"
        return f"(lambda: ({mutant.original}))()" if is_a_value else f"{mutant.original}  "


LANGUAGE = Python()
