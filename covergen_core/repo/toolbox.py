"""The readers that plugins are handed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from covergen_core.api import Case, CovergenError, Document, JUnitCase, Language
from covergen_core.config.globs import matches
from covergen_core.syntax.document import ParsedDocument, parse


class Toolbox:
    """Where languages share an extension, the earlier one has it."""

    def __init__(self, languages: Iterable[Language]) -> None:
        self._languages = tuple(languages)

    def language_of(self, path: str) -> Language | None:
        return next((each for each in self._languages if path.endswith(each.extensions)), None)

    def parse(self, path: str, text: str | bytes) -> ParsedDocument:
        language = self.language_of(path)
        if language is None:
            raise CovergenError(f"No installed language reads {path}.", "Add it to `exclude`.")
        return parse(language, path, text)

    def cases(self, document: Document) -> Sequence[Case]:
        language = self.language_of(document.path)
        return language.cases(document) if language else ()

    def to_lcov(self, report: Path) -> str:
        from covergen_core.coverage.formats import read_report
        from covergen_core.coverage.lcov import write_lcov

        return write_lcov(read_report(report))

    def junit(self, report: Path) -> list[JUnitCase]:
        from covergen_core.coverage.junit import read_junit

        return read_junit(report)

    def matches(self, path: str, globs: Sequence[str]) -> bool:
        return matches(path, globs)
