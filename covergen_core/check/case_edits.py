"""Which cases a change brought, and which old ones it may have weakened. Syntax only chooses what
to run: no finding rests on it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from covergen_core.api import Case, Document
from covergen_core.gate.existing.old_code import words_of
from covergen_core.gate.results import case_of
from covergen_core.repo.baseline import CaseId
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.diff import PackageDiff
from covergen_core.syntax.text import words
from covergen_core.syntax.tokens import tokens

Body = tuple[str, ...]

_PUNCTUATION = frozenset(["'", '"', ",", ";", "\n"])
_CLOSERS = frozenset([")", "}", "end"])


def body_of(document: Document, case: Case) -> Body:
    """The same for a case that was moved, renamed or reformatted."""
    title = case.titles[-1]
    return tuple(t for t in tokens(document, case.lines) if t not in _PUNCTUATION and t != title)


def new_cases(repo: Codebase, diff: PackageDiff) -> dict[str, list[Case]]:
    cases = repo.language.cases
    known = {body_of(old, case) for old in map(diff.old, diff.specs) for case in cases(old)}
    documents = (repo.document(s) for s in diff.specs if s in repo.specs or s in repo.sources)
    found = {d.path: [c for c in cases(d) if body_of(d, c) not in known] for d in documents}
    return {spec: own for spec, own in found.items() if own}


def passing(repo: Codebase, document: Document, passed: Collection[CaseId]) -> list[Case]:
    written = repo.language.cases(document)
    ran = {case_of(name, None, written) for spec, name in passed if spec == document.path}
    return [case for case in written if case in ran]


def suspects(repo: Codebase, diff: PackageDiff, passed: Collection[CaseId]) -> set[CaseId]:
    """The old cases that no longer run as they were. `passed` is of the tree as it is now."""
    alive = [
        (document, case)
        for document in map(repo.document, diff.specs)
        for case in passing(repo, document, passed)
    ]
    bodies, helpers = {body_of(*each) for each in alive}, set(_edited_helpers(repo, diff))
    users = (spec for spec in repo.specs if helpers and helpers & words(repo.text(spec)))
    found = set()
    for old in map(diff.old, dict.fromkeys([*diff.specs, *users])):
        all_of_them = old.path in diff.specs and _lost_shared_code(repo, old)
        for case in repo.language.cases(old):
            same = old.path not in diff.specs or body_of(old, case) in bodies
            kept = same or _only_grew(old, case, alive)
            if all_of_them or not kept or helpers & words_of(old, case):
                found.add((old.path, case.name))
    return found


def _only_grew(old: Document, case: Case, now: Iterable[tuple[Document, Case]]) -> bool:
    """Whether a case of its name has the same lines, and then more."""

    def rows(document: Document, case: Case) -> list[list[str]]:
        return [row for line in case.lines if (row := tokens(document, [line]))]

    start = rows(old, case)
    while start and (_CLOSERS | _PUNCTUATION).issuperset(start[-1]):
        start.pop()
    alike = (rows(*each) for each in now if each[1].titles[-1] == case.titles[-1])
    return any(each[: len(start)] == start for each in alike)


def _edited_helpers(repo: Codebase, diff: PackageDiff) -> Iterator[str]:
    def helpers(document: Document) -> dict[str, Sequence[str]]:
        taken = {line for case in repo.language.cases(document) for line in case.lines}
        defined = (d for d in repo.language.definitions(document) if taken.isdisjoint(d.lines))
        return {each.name: tokens(document, each.lines) for each in defined}

    for path in (*diff.specs, *diff.support):
        if path.endswith(repo.language.extensions) and path not in diff.code:
            now = helpers(repo.document(path))
            yield from (
                name for name, code in helpers(diff.old(path)).items() if now.get(name) != code
            )


def _lost_shared_code(repo: Codebase, old: Document) -> bool:
    """Whether the spec lost any set-up, table or other code that is outside its cases."""

    def rest(document: Document) -> list[str]:
        language = repo.language
        regions = language.test_code(document) if document.path in repo.sources else [document.root]
        lines = {line for node in regions for line in document.lines_of(node)}
        lines -= {line for case in language.cases(document) for line in case.lines}
        lines -= {line for node in language.imports(document) for line in document.lines_of(node)}
        return [each for each in tokens(document, lines) if each not in _PUNCTUATION]

    now = iter(rest(repo.document(old.path)))
    return not all(token in now for token in rest(old))
