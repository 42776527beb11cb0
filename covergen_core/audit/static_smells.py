"""What can be told of a case by reading it. It only ever names what mutants decided."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from covergen_core.api import Assertion, Case, Definition
from covergen_core.gate.policy import AUDIT
from covergen_core.gate.shapes import shape_fault
from covergen_core.repo.codebase import Codebase
from covergen_core.syntax.text import words
from covergen_core.syntax.tokens import tokens

_CHECKING_WORD = re.compile(r"assert|check|ensure|expect|must|require|should|verif", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Smells:
    assertions: tuple[Assertion, ...]
    """Its own, and those of the spec's helpers that it names."""
    words: frozenset[str]
    fault: str | None
    body: str
    """Its text, less its title."""

    def is_vague(self, functions: Collection[str] | None = None) -> bool:
        """Whether it has assertions in sight, and none that must pin a value.

        `functions` are the sources' own that it calls. Without them, any may be one.
        """
        pinning = [each for each in self.assertions if each.shape in ("value", "snapshot")]
        return bool(self.assertions) and all(
            each.truth_of and (functions is None or each.truth_of in functions) for each in pinning
        )

    @property
    def cannot_fail(self) -> bool:
        return bool(self.fault) and all(each.shape == "constant" for each in self.assertions)

    @property
    def may_check_elsewhere(self) -> bool:
        """Whether a helper in another file may assert for it."""
        inside = self.body.partition("\n")[2] or self.body
        return not self.assertions and any(map(_CHECKING_WORD.search, words(inside)))


class SmellReader:
    def __init__(self, repo: Codebase, spec: str) -> None:
        self._document = document = repo.document(spec)
        self._assertions = repo.language.assertions(document)
        self._disabled = repo.settings.disable_rules
        self.cases = repo.language.cases(document)
        case_lines = {line for case in self.cases for line in case.lines}
        tests = {at for node in repo.language.test_code(document) for at in document.lines_of(node)}
        self._helpers: dict[str, list[Definition]] = {}
        for each in repo.language.definitions(document):
            is_test_code = spec not in repo.sources or each.lines.start in tests
            if is_test_code and case_lines.isdisjoint(each.lines):
                self._helpers.setdefault(each.name, []).append(each)

    def smells_of(self, *cases: Case) -> Smells:
        spans = [case.lines for case in cases]
        named: set[str] = set()
        for span in spans:
            found = set(tokens(self._document, span)) - named
            named |= found
            spans += [helper.lines for word in found for helper in self._helpers.get(word, ())]
        own = [each for each in self._assertions if any(each.line in span for span in spans)]
        fault = shape_fault(own, AUDIT, self._disabled)
        texts = (
            self._document.data[case.start : case.end].decode("utf-8", "replace") for case in cases
        )
        return Smells(
            assertions=tuple(own),
            words=frozenset(named),
            fault=fault.reason if fault else None,
            body="\n".join(texts).replace(cases[0].titles[-1], "", 1).strip(),
        )
