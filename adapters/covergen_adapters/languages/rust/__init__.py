"""Rust. A source may be its own spec: its tests stand in a `#[cfg(test)]` module."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from covergen_adapters.languages.rust import merging, pruning, tidying
from covergen_adapters.languages.rust.assertions import assertion_at, quantifier_traps
from covergen_adapters.languages.rust.cases import cases_in
from covergen_adapters.languages.rust.intercepting import intercepted
from covergen_adapters.languages.rust.items import is_test_file, test_regions
from covergen_adapters.languages.rust.operators import LOGIC
from covergen_adapters.languages.rust.outputs import OUTPUTS
from covergen_core.api import (
    Assertion,
    Case,
    Definition,
    Document,
    Edit,
    Finding,
    Language,
    Node,
    Prober,
    Project,
    Tools,
)

_CHECKS = """[(macro_invocation) (attribute)] @check
((call_expression function: (identifier) @_name) @check (#eq? @_name "Err"))"""


class Rust(Language):
    name = "rust"
    extensions = (".rs",)
    index_names = ("mod", "lib", "main")
    fences = ("rs",)
    crash = 'assert!("".parse::<u8>().is_ok())'
    queries = Path(__file__).with_name("queries")
    operators = (*LOGIC, *OUTPUTS)

    def grammar(self, path: str) -> object:
        import tree_sitter_rust

        return tree_sitter_rust.language()

    def cases(self, document: Document) -> list[Case]:
        return cases_in(document)

    def assertions(self, document: Document) -> list[Assertion]:
        in_tests = _spec_lines(document)
        document = document.without_comments()
        matches = document.matches(_CHECKS)
        checks = (assertion_at(document, match["check"]) for match in matches)
        return [check for check in checks if check and in_tests(check.line)]

    def traps(self, document: Document) -> list[tuple[range, Edit]]:
        document = document.without_comments()
        return [*quantifier_traps(document, self.crash), *super().traps(document)]

    def violations(self, document: Document) -> list[Finding]:
        in_tests = _spec_lines(document)
        return [finding for finding in super().violations(document) if in_tests(finding.line)]

    def definitions(self, document: Document) -> list[Definition]:
        tests = set() if is_test_file(document) else _test_lines(document)
        return [
            replace(found, constructor=found.owner is not None and found.name == "new")
            for found in super().definitions(document)
            if found.lines.start not in tests
        ]

    def intercepted(self, document: Document, functions: Mapping[range, int], folder: str) -> str:
        return intercepted(document, functions, folder)

    def prober(self) -> Prober:
        from covergen_adapters.languages.rust.probing import probe

        return probe

    def test_code(self, document: Document) -> list[Node]:
        return test_regions(document)

    def merge(self, spec: Document, candidate: Document) -> str:
        return merging.merge(spec, candidate)

    def tidy(self, candidate: Document, source: Document, import_hint: str) -> str:
        return tidying.tidy(candidate, source, import_hint)

    def without_cases(self, document: Document, cases: Sequence[Case]) -> str:
        return pruning.without_cases(document, cases)

    def is_declared(self, spec: str, project: Project, tools: Tools) -> bool:
        return pruning.is_declared(spec, project, tools)


def _test_lines(document: Document) -> set[int]:
    return {line for node in test_regions(document) for line in document.lines_of(node)}


def _spec_lines(document: Document) -> Callable[[int], bool]:
    """Tells the lines of a spec from those of the source that holds it."""
    if is_test_file(document):
        return lambda line: True
    return _test_lines(document).__contains__


LANGUAGE = Rust()
