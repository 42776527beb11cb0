"""Which cases a change brought, and which old ones it may have weakened.

Syntax only chooses what to run. No finding rests on it.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from covergen_core.api import Case, Document, Language, Node, descendants
from covergen_core.gate.existing.old_code import words_of
from covergen_core.gate.results import case_of
from covergen_core.repo.baseline import CaseId
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import line_map, words
from covergen_core.syntax.tokens import LAYOUT, Body, body_of, case_tokens, tokens

_CLOSERS = frozenset([")", "}", "end"])
_LISTS = re.compile(r"^(list|tuple|array|object|dictionary|hash|literal_value)(_expression)?$")
_ROW = re.compile(r"""[\w.&]*[({\[].*[,:]|(["']).*\1\s*(:|=>)""", re.DOTALL)
_LEAVES_EARLY = re.compile(r"(?i)\b(return|continue|break|next|skip\w*)\b")


def origins(repo: Codebase, diff: PackageDiff) -> dict[Body, CaseId]:
    """The cases that the changed specs had."""
    cases = repo.language.cases
    return {body_of(d, c): (d.path, c.name) for d in map(diff.old, diff.specs) for c in cases(d)}


def new_cases(repo: Codebase, diff: PackageDiff) -> dict[str, list[Case]]:
    cases, known = repo.language.cases, origins(repo, diff)
    documents = (repo.document(s) for s in diff.specs if s in repo.specs or s in repo.sources)
    found = {d.path: [c for c in cases(d) if body_of(d, c) not in known] for d in documents}
    return {spec: own for spec, own in found.items() if own}


def moved_away(repo: Codebase, diff: PackageDiff) -> set[CaseId]:
    """The old cases that another package has gained."""
    language, known, found = repo.language, origins(repo, diff), set[CaseId]()
    for path in diff.code if known else ():
        if path.endswith(language.extensions) and repo.project.from_cwd(path).startswith("../"):
            old, new = (
                {body_of(each, case) for case in language.cases(each)}
                for each in (diff.old(path), repo.document(path))
            )
            found.update(known[body] for body in new - old if body in known)
    return found


def passing(repo: Codebase, document: Document, passed: Collection[CaseId]) -> list[Case]:
    written = repo.language.cases(document)
    ran = {case_of(name, None, written) for spec, name in passed if spec == document.path}
    return [case for case in written if case in ran]


def suspects(
    repo: Codebase, diff: PackageDiff, passed: Collection[CaseId]
) -> tuple[set[CaseId], set[str]]:
    """The old cases that no longer run as they were, and the specs whose shared code is other.

    `passed` is of the tree as it is now.
    """
    language = repo.language
    alive = [(d, case) for d in map(repo.document, diff.specs) for case in passing(repo, d, passed)]
    bodies = {body_of(*each) for each in alive}
    support = [path for path in diff.support if path.endswith(language.extensions)]
    helpers = _edited_helpers(repo, diff, [*diff.specs, *support])
    wholly = {spec for spec in diff.specs if has_other_set_up(repo, diff, spec)}
    if shared := {path for path in support if has_other_set_up(repo, diff, path)}:
        source = next(iter(repo.project.sources), "")
        used = ((spec, repo.spec_context(source, spec).support_files) for spec in repo.specs)
        wholly.update(spec for spec, files in used if shared.intersection(files))
    users = (spec for spec in repo.specs if helpers and helpers & words(repo.text(spec)))
    found = set()
    for old in map(diff.old, dict.fromkeys([*diff.specs, *users, *sorted(wholly)])):
        names = _with_callers(language, [old], helpers)
        for case in language.cases(old):
            body = body_of(old, case)
            alike = (each for each in alive if each[1].titles[-1] == case.titles[-1])
            same = old.path not in diff.specs or body in bodies
            kept = same or any(_only_grew(language, body, *each) for each in alike)
            if not kept or names & words_of(old, case):
                found.add((old.path, case.name))
    return found, {spec for spec in wholly if diff.old(spec).text}


def without_additions(repo: Repo, diff: PackageDiff) -> Repo:
    """The tree less the rows and assertions that its specs have gained, which weaken nothing."""
    files = {}
    for spec in (spec for spec in diff.specs if repo.read(spec)):
        old, new = diff.old(spec), repo.document(spec)
        known = {old.code_of(node) for node in _rows_and_checks(repo.language, old)}
        added = (n for n in _rows_and_checks(repo.language, new) if new.code_of(n) not in known)
        gone = {line for node in added for line in new.lines_of(node)}
        titles = {case.titles[-1] for case in repo.language.cases(old)}
        fresh = (case for case in repo.language.cases(new) if case.titles[-1] not in titles)
        gone -= {line for case in fresh for line in case.lines}
        rows = (row for line, row in enumerate(new.text.split("\n"), 1) if line not in gone)
        files[spec] = "\n".join(rows).encode()
    return repo.with_files(files)


def _rows_and_checks(language: Language, document: Document) -> Iterator[Node]:
    """Those that start a line. A lone value or a setting is no row: it may name what to skip."""
    checks = {each.line for each in language.assertions(document)}
    starts = {case.lines.start for case in language.cases(document)}
    statements = {(node.start_byte, node.end_byte) for node in language.statements(document)}
    for node in descendants(document.root):
        line_start = document.data.rfind(b"\n", 0, node.start_byte) + 1
        if (
            not (node.is_named and node.parent)
            or document.data[line_start : node.start_byte].strip()
        ):
            continue
        lines, text = document.lines_of(node), document.text_of(node)
        if (node.start_byte, node.end_byte) in statements:
            is_check = not checks.isdisjoint(lines) and starts.isdisjoint(lines)
            if is_check and not _LEAVES_EARLY.search(text):
                yield node
        elif _LISTS.search(node.parent.type) and _ROW.match(text):
            yield node


def _only_grew(language: Language, old: Body, document: Document, case: Case) -> bool:
    """Whether the case has all that it had, and then further statements."""
    while old and old[-1][1] in _CLOSERS:
        old = old[:-1]
    more = (at for _, text, at in case_tokens(document, case)[len(old) :] if text not in _CLOSERS)
    starts = {node.start_byte for node in language.statements(document)}
    return body_of(document, case)[: len(old)] == old and next(more, None) in starts


def _helpers(language: Language, document: Document) -> dict[str, range]:
    taken = {line for case in language.cases(document) for line in case.lines}
    return {d.name: d.lines for d in language.definitions(document) if taken.isdisjoint(d.lines)}


def _edited_helpers(repo: Codebase, diff: PackageDiff, paths: Sequence[str]) -> frozenset[str]:
    language, edited = repo.language, set[str]()
    documents = [diff.old(path) for path in paths if path not in diff.code]
    for old in documents:
        new = repo.document(old.path)
        now = {name: tokens(new, lines) for name, lines in _helpers(language, new).items()}
        edited.update(
            n for n, at in _helpers(language, old).items() if now.get(n) != tokens(old, at)
        )
    return _with_callers(language, documents, frozenset(edited))


def _with_callers(
    language: Language, documents: Sequence[Document], names: frozenset[str]
) -> frozenset[str]:
    helpers = (each for d in documents for each in ((d, *h) for h in _helpers(language, d).items()))
    callers = {name for d, name, lines in helpers if names and names.intersection(tokens(d, lines))}
    return names if callers <= names else _with_callers(language, documents, names | callers)


def has_other_set_up(repo: Codebase, diff: PackageDiff, path: str) -> bool:
    """Whether the code that all of a file's cases share is other than it was."""
    language, old, new = repo.language, diff.old(path), repo.document(path)
    added = set(new.lines_of(new.root)).difference(line_map(old.text, new.text).values())
    own = {line for span in _only_for_new_cases(repo, diff, new, added) for line in span}

    def shared(document: Document, left_out: Collection[int]) -> list[str]:
        regions = language.test_code(document) if path in diff.code else [document.root]
        lines = {line for node in regions for line in document.lines_of(node)}.difference(left_out)
        lines -= {line for case in language.cases(document) for line in case.lines}
        lines -= {line for node in language.imports(document) for line in document.lines_of(node)}
        return [each for each in tokens(document, lines) if each not in LAYOUT | _CLOSERS]

    return shared(old, ()) != shared(new, own)


def _only_for_new_cases(
    repo: Codebase, diff: PackageDiff, new: Document, added: Collection[int]
) -> Iterator[range]:
    """New groups of new cases, and new helpers that are called by name."""
    language, old = repo.language, diff.old(new.path)
    known = {
        case.titles[:depth] for case in language.cases(old) for depth in range(len(case.titles))
    }
    fresh = [case for case in language.cases(new) if case.titles[:-1] not in known]
    older = [case for case in language.cases(new) if case not in fresh]
    for lines in map(new.lines_of, language.statements(new) if fresh else ()):
        holds = any(case.lines.start in lines for case in fresh)
        if holds and not any(case.lines.start in lines for case in older):
            yield lines
    mentions = [token for spec in {new.path, *diff.specs} for token in tokens(repo.document(spec))]
    for name, lines in _helpers(language, new).items():
        if (
            lines.start in added
            and name not in _helpers(language, old)
            and mentions.count(name) > 1
        ):
            yield lines
