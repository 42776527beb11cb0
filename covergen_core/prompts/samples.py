"""What a model is shown of the tests that the project has: one for style, and the fixtures."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from covergen_core.api import Case, Document, Target
from covergen_core.prompts.excerpts import GAP, Section, excerpt, lines_of
from covergen_core.prompts.library import Library
from covergen_core.prompts.outline import headers_around, prose_lines, rows_of
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import specs_of
from covergen_core.syntax.text import words

_HEAD_LINES = 30
_CASE_LINES = 35
_USUAL_CASE_LINES = 10
_SUPPORT_LINES = 70
_HELPER_LINES = 12
_SUPPORT_FILES = 3
_SPECS_SEARCHED = 200


def nearby_test(repo: Codebase, library: Library, target: Target) -> Iterator[Section]:
    """The head of the nearest spec, and its case that has most to do with the target."""
    names = target.symbol.split(".")
    for spec in _nearest_specs(repo, target, names[-1]):
        document = repo.document(spec) if library.may_show(spec) else None
        cases = repo.language.cases(document) if document else ()
        if not (document and cases):
            continue
        inline = repo.language.test_code(document) if spec in repo.sources else ()
        start = next((document.lines_of(node).start for node in inline), 1)
        head = _code_in(document, range(start, cases[0].lines.start))
        # A group that opens at the end of the head may not be the one that holds the case shown.
        head = sorted(set(head) - headers_around(document, cases[0].lines.start))
        best = max(cases, key=lambda case: _fitness(document, case, names))
        around = headers_around(document, best.lines.start)
        code = excerpt(document, [*head[:_HEAD_LINES], *around, *best.lines[:_CASE_LINES]])
        note = "; your cases join it, and can use its helpers" if spec == target.spec else ""
        yield Section(f"For style, part of `{spec}`{note}", f"{code}\n{GAP}")
        return


def shared_support(repo: Codebase, library: Library, target: Target) -> Iterator[Section]:
    """Fixtures and helpers, without any cases. In a long file each keeps only its start."""
    files = repo.spec_context(target.source, target.spec).support_files
    for path in islice(filter(library.may_show, files), _SUPPORT_FILES):
        document, language = repo.document(path), repo.language
        left_out = {line for case in language.cases(document) for line in case.lines}
        left_out.update(n for node in language.imports(document) for n in document.lines_of(node))
        code = _code_in(document, range(1, len(rows_of(document))))
        lines = [number for number in code if number not in left_out]
        if len(lines) > _SUPPORT_LINES:
            functions = [each for each in language.definitions(document) if each.kind == "function"]
            kept = max(2, min(_HELPER_LINES, _SUPPORT_LINES // max(1, len(functions))))
            for each in functions:
                left_out.update([number for number in lines if number in each.lines][kept:])
            lines = [number for number in lines if number not in left_out]
        if len(lines) > 1:
            shown = excerpt(document, lines[:_SUPPORT_LINES])
            yield Section(f"Shared test support in `{path}`", shown)


def _nearest_specs(repo: Codebase, target: Target, name: str) -> Iterator[str]:
    yield target.spec
    related = specs_of(repo, [target.source])
    searched = [*dict.fromkeys([*related, *repo.specs])][:_SPECS_SEARCHED]
    yield from islice((spec for spec in searched if name in words(repo.text(spec))), 2)
    yield from searched[:6]


def _fitness(document: Document, case: Case, names: list[str]) -> tuple[bool, list[bool], int]:
    said = words("\n".join(lines_of(document, case.lines)))
    mentions = [name in said for name in reversed(names)]
    return len(case.lines) <= _CASE_LINES, mentions, -abs(len(case.lines) - _USUAL_CASE_LINES)


def _code_in(document: Document, lines: range) -> list[int]:
    rows, prose = rows_of(document), prose_lines(document)
    return [number for number in lines if rows[number].strip() and number not in prose]
