"""What a model is shown of the tests that the project has: one for style, and the fixtures."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from covergen_core.api import Case, Document, Target
from covergen_core.index.store import Snapshot
from covergen_core.index.traces import bits
from covergen_core.prompts.excerpts import GAP, Section, excerpt, lines_of
from covergen_core.prompts.library import Library
from covergen_core.prompts.outline import code_in, headers_around, references_in
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import is_test_support, specs_of
from covergen_core.syntax.text import words

_HEAD_LINES = 45
_OWN_HEAD_LINES = 110
_SHORT_HELPER_LINES = 15
_CASE_LINES = 35
_USUAL_CASE_LINES = 10
_HELPER_LINES = 40
_SPECS_SEARCHED = 200
_SPECS_SAMPLED = 25
_MOST_IMPORTS = 15
_MOST_HELPERS = 3
_LISTED = re.compile(r'^\s+((?:\S+ )?"[^"]+")$', re.MULTILINE)
"""A module in a statement that imports several, one a line."""


def nearby_test(
    repo: Codebase, library: Library, target: Target, whole: range, run: Snapshot | None
) -> Iterator[Section]:
    """The case that comes closest to the target, with the head of its spec and its helpers."""
    names, closest = target.symbol.split("."), _closest_case(target, whole, run)
    for spec in (*closest[:1], *_nearest_specs(repo, library, target, run)):
        document = repo.document(spec) if library.may_show(spec) else None
        cases = repo.language.cases(document) if document else ()
        if not (document and cases):
            continue
        inline = repo.language.test_code(document) if spec in repo.sources else ()
        start = next((document.lines_of(node).start for node in inline), 1)
        head = code_in(document, range(start, cases[0].lines.start))
        # A group that opens at the end of the head may not be the one that holds the case shown.
        head = sorted(set(head) - headers_around(document, cases[0].lines.start))
        traced = (case for case in cases if closest and case.is_reported_as(closest[1]))
        best = next(traced, None) or max(cases, key=lambda case: _fitness(document, case, names))
        around = headers_around(document, best.lines.start)
        if spec == target.spec:
            head += _later_helpers(library, document, cases)
        head = head[: _OWN_HEAD_LINES if spec == target.spec else _HEAD_LINES]
        code = excerpt(document, [*head, *around, *best.lines[:_CASE_LINES]])
        note = "; your cases join it, and can use its helpers" if spec == target.spec else ""
        yield Section(f"For style, part of `{spec}`{note}", f"{code}\n{GAP}")
        shown = {*head, *best.lines}
        names_used = [r for r in references_in(document, best.lines) if r.name not in best.titles]
        helpers = (
            each
            for each in library.used_by(spec, names_used)
            if each.path == spec or is_test_support(each.path)
            if not (each.path == spec and shown.issuperset(each.definition.lines))
        )
        for each in islice(helpers, _MOST_HELPERS):
            title = f"That case uses `{each.definition.symbol}`, from `{each.path}`"
            yield Section(title, library.code_of(each, _HELPER_LINES), each)
        return


def nearby_specs(
    repo: Codebase, library: Library, target: Target, run: Snapshot | None
) -> list[str]:
    return [*islice(filter(library.may_show, _specs_that_run(repo, target, run)), _SPECS_SAMPLED)]


def usual_imports(repo: Codebase, specs: Sequence[str]) -> Iterator[Section]:
    """They show where the helpers and fakes are."""
    documents = [repo.document(spec) for spec in specs]
    statements = (d.text_of(node) for d in documents for node in repo.language.imports(d))
    found = Counter(
        " ".join(part.split()) for text in statements for part in _LISTED.findall(text) or [text]
    )
    common = [
        text for text, count in found.most_common(_MOST_IMPORTS) if count > 1 and len(text) < 200
    ]
    if common:
        yield Section("What the specs near it import", "\n".join(common))


def _later_helpers(library: Library, document: Document, cases: Sequence[Case]) -> list[int]:
    """Those that stand among the cases, so that a model does not write them again."""
    in_cases = {line for case in cases for line in case.lines}
    return [
        line
        for each in library.defined_in(document.path)
        if document.path in library.specs
        if each.lines.start > cases[0].lines.start and in_cases.isdisjoint(each.lines)
        for line in each.lines[: None if len(each.lines) <= _SHORT_HELPER_LINES else 1]
    ]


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
    repo: Codebase, library: Library, target: Target, run: Snapshot | None
) -> Iterator[str]:
    yield target.spec
    name, needed = target.symbol.rpartition(".")[2], library.imported_by(target.source)
    specs = _specs_that_run(repo, target, run)
    related = [
        each for each in specs_of(repo, [target.source]) if each in specs or each in repo.sources
    ]
    searched = [*dict.fromkeys([*related, *specs])][:_SPECS_SEARCHED]
    yield from islice((spec for spec in searched if name in words(repo.text(spec))), 2)
    if run and run.traces:
        # A spec that runs what the source imports shows how to set that up.
        traces = run.traces.specs
        ran = {s: sum(p in traces[s].lines for p in needed) for s in searched if s in traces}
        searched.sort(key=lambda spec: -ran.get(spec, 0))
    yield from searched[:6]


def _fitness(document: Document, case: Case, names: list[str]) -> tuple[bool, list[bool], int]:
    said = words("\n".join(lines_of(document, case.lines)))
    mentions = [name in said for name in reversed(names)]
    return len(case.lines) <= _CASE_LINES, mentions, -abs(len(case.lines) - _USUAL_CASE_LINES)
