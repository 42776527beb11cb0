"""Ruby, with RSpec's and minitest's ways of writing cases."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from covergen_adapters.languages.orphans import without_orphans
from covergen_adapters.languages.ruby import assertions, cases, merging, removal, requires
from covergen_adapters.languages.ruby.intercepting import intercepted
from covergen_adapters.languages.ruby.minitest_checks import minitest_assertions
from covergen_adapters.languages.ruby.nodes import parts
from covergen_adapters.languages.ruby.operators import OPERATORS
from covergen_adapters.languages.ruby.outputs import SUPPORT
from covergen_core.api import Assertion, Case, Definition, Document, Edit, Language, Mutant, Prober


class Ruby(Language):
    name = "ruby"
    extensions = (".rb",)
    fences = ("rb", "rspec")
    crash = 'Integer("")'
    queries = Path(__file__).with_name("queries")
    operators = OPERATORS

    def grammar(self, path: str) -> object:
        import tree_sitter_ruby

        return tree_sitter_ruby.language()

    def definitions(self, document: Document) -> list[Definition]:
        """`define_method` takes its name as a symbol or a string."""
        return [replace(d, name=d.name.strip(":'\"")) for d in super().definitions(document)]

    def cases(self, document: Document) -> list[Case]:
        return cases.cases(document)

    def assertions(self, document: Document) -> list[Assertion]:
        found = [*assertions.assertions(document), *minitest_assertions(document)]
        return sorted(found, key=lambda each: each.line)

    def traps(self, document: Document) -> list[tuple[range, Edit]]:
        document = document.without_comments()
        return [*assertions.quantifier_traps(document, self.crash), *super().traps(document)]

    def merge(self, spec: Document, candidate: Document) -> str:
        return merging.merge(spec, candidate)

    def without_cases(self, document: Document, cases: Sequence[Case]) -> str:
        return removal.without_cases(document, cases)

    def tidy(self, candidate: Document, source: Document, import_hint: str) -> str:
        if candidate.root.has_error:
            return candidate.text
        tidied = candidate.reparse(cases.with_unique_titles(candidate))
        needed = [line for line in import_hint.splitlines() if line.startswith("require")]
        needed += requires.missing_standard(tidied)
        tidied = tidied.reparse(requires.with_requires(tidied, needed))
        # The source may lean on a library that only its spec loads.
        unused = requires.unused_requires(tidied, also_read=source)
        return removal.without(tidied, unused).rstrip("\n") + "\n"

    def without_orphans(self, rest: Document, whole: Document) -> str:
        return without_orphans(self, rest, whole, lambda each, node: removal.without(each, [node]))

    def intercepted(self, document: Document, functions: Mapping[range, int], folder: str) -> str:
        return intercepted(document, functions, folder)

    def prober(self) -> Prober:
        from covergen_adapters.languages.ruby.probing.prober import prober

        return prober

    def plant(self, document: Document, mutant: Mutant) -> str:
        edits = [Edit(mutant.start, mutant.end, mutant.replacement)]
        if SUPPORT in mutant.replacement:
            # On the first line of code, which keeps magic comments and line numbers as they are.
            start = parts(document.root)[0].start_byte
            edits.insert(0, Edit(start, start, _support()))
        return document.edited(edits)

    def control(self, mutant: Mutant) -> str:
        """Ruby has no comment that fits inside a line, so only spacing can differ."""
        return mutant.original if mutant.operator == "string" else f"{mutant.original} "


@cache
def _support() -> str:
    code = Path(__file__).with_name("nudge.rb").read_text(encoding="utf-8")
    literal = json.dumps(code).replace("#", r"\#")
    return f'eval({literal}, TOPLEVEL_BINDING.dup, "covergen") unless defined?({SUPPORT}); '


LANGUAGE = Ruby()
