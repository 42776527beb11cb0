"""What a model is shown of the tests that the project has: one for style, and the fixtures."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from covergen_core.api import Case, Document, Target
from covergen_core.index.store import Snapshot
from covergen_core.index.traces import bits
from covergen_core.prompts.excerpts import GAP, Section, excerpt, lines_of
from covergen_core.prompts.library import Library
from covergen_core.prompts.outline import headers_around, names_in, prose_lines, rows_of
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
_SPECS_SAMPLED = 25
_MOST_IMPORTS = 15
_MOST_HELPERS = 3


def nearby_test(
    repo: Codebase, library: Library, target: Target, whole: range, run: Snapshot | None
) -> Iterator[Section]:
    """The case that comes closest to the target, with the head of its spec and its helpers."""
    names, closest = target.symbol.split("."), _closest_case(target, whole, run)
    for spec in (*closest[:1], *_nearest_specs(repo, target, names[-1], run)):
        document = repo.document(spec) if library.may_show(spec) else None
        cases = repo.language.cases(document) if document else ()
        if not (document and cases):
            continue
        inline = repo.language.test_code(document) if spec in repo.sources else ()
        start = next((document.lines_of(node).start for node in inline), 1)
        head = _code_in(document, range(start, cases[0].lines.start))
        # A group that opens at the end of the head may not be the one that holds the case shown.
        head = sorted(set(head) - headers_around(document, cases[0].lines.start))
        traced = (case for case in cases if closest and case.is_reported_as(closest[1]))
        best = next(traced, None) or max(cases, key=lambda case: _fitness(document, case, names))
        around = headers_around(document, best.lines.start)
        code = excerpt(document, [*head[:_HEAD_LINES], *around, *best.lines[:_CASE_LINES]])
        note = "; your cases join it, and can use its helpers" if spec == target.spec else ""
        yield Section(f"For style, part of `{spec}`{note}", f"{code}\n{GAP}")
        used = library.used_by(spec, names_in(document, best.lines) - set(best.titles))
        shown = {*head[:_HEAD_LINES], *best.lines}
        helpers = (
            each
            for each in used
            if (each.path == spec or each.path not in repo.sources)
            and not (each.path == spec and shown.issuperset(each.definition.lines))
        )
        for each in islice(helpers, _MOST_HELPERS):
            title = f"That case uses `{each.definition.symbol}`, from `{each.path}`"
            yield Section(title, library.code_of(each, _CASE_LINES))
        return


def usual_imports(
    repo: Codebase, library: Library, target: Target, run: Snapshot | None
) -> Iterator[Section]:
    """They show which test libraries are installed, and where the helpers and fakes are."""
    specs = islice(filter(library.may_show, _specs_that_run(repo, target, run)), _SPECS_SAMPLED)
    documents = [repo.document(spec) for spec in specs]
    found = Counter(
        " ".join(d.text_of(n).split()) for d in documents for n in repo.language.imports(d)
    )
    common = [
        text for text, count in found.most_common(_MOST_IMPORTS) if count > 1 and len(text) < 200
    ]
    if common:
        yield Section("What the specs near it import", "\n".join(common))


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


def _closest_case(target: Target, whole: range, run: Snapshot | None) -> tuple[str, ...]:
    """The spec and name of the case that ran most of the target's function, or else of its file."""
    traces, own = run.traces if run else None, bits(whole)
    ranked = (
        ((mask & own).bit_count(), spec == target.spec, -len(lines), spec, name)
        for spec, trace in (traces.specs.items() if traces else ())
        for name, lines in trace.cases.items()
        if (mask := lines.get(target.source)) and run and (spec, name) in run.baseline.passed
    )
    return max(ranked, default=())[3:]


def _specs_that_run(repo: Codebase, target: Target, run: Snapshot | None) -> list[str]:
    """Nearest first. A browser test that another runner owns is no example."""
    ran = {spec for spec, _ in run.baseline.passed} if run else ()
    specs = [spec for spec in repo.specs if spec in ran] or repo.specs
    return sorted(specs, key=lambda spec: -len(posixpath.commonpath([spec, target.spec])))


def _nearest_specs(
    repo: Codebase, target: Target, name: str, run: Snapshot | None
) -> Iterator[str]:
    yield target.spec
    specs = _specs_that_run(repo, target, run)
    related = [
        each for each in specs_of(repo, [target.source]) if each in specs or each in repo.sources
    ]
    searched = [*dict.fromkeys([*related, *specs])][:_SPECS_SEARCHED]
    yield from islice((spec for spec in searched if name in words(repo.text(spec))), 2)
    yield from searched[:6]


def _fitness(document: Document, case: Case, names: list[str]) -> tuple[bool, list[bool], int]:
    said = words("\n".join(lines_of(document, case.lines)))
    mentions = [name in said for name in reversed(names)]
    return len(case.lines) <= _CASE_LINES, mentions, -abs(len(case.lines) - _USUAL_CASE_LINES)


def _code_in(document: Document, lines: range) -> list[int]:
    rows, prose = rows_of(document), prose_lines(document)
    return [number for number in lines if rows[number].strip() and number not in prose]
