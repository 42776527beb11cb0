"""What a model needs around a target, the most needed first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from covergen_core.api import Definition, Document, Target
from covergen_core.prompts.excerpts import GAP, lines_of, trimmed
from covergen_core.prompts.library import Found, Library
from covergen_core.repo.related import specs_of
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import words

_CLASS_LINES = 70
_DEFINITION_LINES = 40
_SPEC_HEAD_LINES = 40
_CASE_LINES = 35
_SUPPORT_CHARACTERS = 3500
_MOST_CALLERS = 2


@dataclass(frozen=True)
class Section:
    title: str
    code: str


def sections_for(repo: Repo, library: Library, target: Target, whole: range) -> Iterator[Section]:
    source = repo.document(target.source)
    if imports := _imports(repo, source):
        yield Section(f"The imports of `{target.source}`", imports)
    owner = target.symbol.rpartition(".")[0]
    defined = library.defined_in(target.source)
    around = _class_and_constructors(library, target, owner)
    if around:
        code = "\n\n".join(library.code_of(each, _CLASS_LINES) for each in around)
        yield Section(f"`{owner}`, and how it is made", code)
    yield from _example(repo, library, target)
    for path in repo.spec_context(target.source, target.spec).support_files:
        if library.may_show(path):
            yield Section(
                f"Shared test support in `{path}`", trimmed(repo.text(path), _SUPPORT_CHARACTERS)
            )
    used = words("\n".join(lines_of(source, whole)))
    for found in library.used_by(target.source, used - {owner}):
        own = found.path == target.source
        if (
            found not in around
            and not (own and found.definition.lines.start in whole)
            and (found.definition.owner or owner) in (owner, *used)
        ):
            title = f"It uses `{found.definition.symbol}`" + (
                "" if own else f", from `{found.path}`"
            )
            yield Section(title, library.code_of(found, _DEFINITION_LINES))
    for caller in _callers(source, defined, target)[:_MOST_CALLERS]:
        yield Section(
            f"It is called by `{caller.symbol}`",
            library.code_of(Found(target.source, caller), _DEFINITION_LINES),
        )


def _imports(repo: Repo, source: Document) -> str:
    tests = {line for node in repo.language.test_code(source) for line in source.lines_of(node)}
    nodes = (n for n in repo.language.imports(source) if source.line_at(n.start_byte) not in tests)
    return "\n".join(dict.fromkeys(map(source.text_of, nodes)))


def _class_and_constructors(library: Library, target: Target, owner: str) -> list[Found]:
    """In some languages a type's constructors stand outside it, or in another file."""
    if not owner:
        return []
    types = [f for f in library.used_by(target.source, {owner}) if f.definition.kind == "class"][:1]
    makers = [
        Found(path, each)
        for path in dict.fromkeys([target.source, *(found.path for found in types)])
        for each in library.defined_in(path)
        if each.constructor
        and each.symbol != target.symbol
        and (each.owner == owner or (not each.owner and owner.lower() in each.name.lower()))
        and not any(t.path == path and each.lines.start in t.definition.lines for t in types)
    ]
    return types + makers[:2]


def _example(repo: Repo, library: Library, target: Target) -> Iterator[Section]:
    """The head of the nearest spec, and its case that has most to do with the target."""
    name = target.symbol.rpartition(".")[2]
    related = specs_of(repo, [target.source])
    related.sort(key=lambda spec: name not in repo.text(spec))
    for spec in dict.fromkeys([target.spec, *related[:3], *repo.specs[:3]]):
        if not library.may_show(spec):
            continue
        document = repo.document(spec)
        cases = repo.language.cases(document)
        if not cases:
            continue
        start = (
            next((document.lines_of(n).start for n in repo.language.test_code(document)), 1)
            if spec in repo.sources
            else 1
        )
        head = lines_of(document, range(start, cases[0].lines.start))
        short = [case for case in cases if len(case.lines) <= _CASE_LINES] or cases
        best = max(
            short,
            key=lambda c: (
                name in words("\n".join(lines_of(document, c.lines))),
                -abs(len(c.lines) - 10),
            ),
        )
        whole_head = len(head) <= _SPEC_HEAD_LINES and best is cases[0]
        rows = [
            *head[:_SPEC_HEAD_LINES],
            *([] if whole_head else [GAP]),
            *lines_of(document, best.lines)[:_CASE_LINES],
            GAP,
        ]
        note = "; your cases join it, and can use its helpers" if spec == target.spec else ""
        yield Section(f"For style, part of `{spec}`{note}", "\n".join(rows))
        return


def _callers(source: Document, defined: list[Definition], target: Target) -> list[Definition]:
    """A private function is best reached through these."""
    name = target.symbol.rpartition(".")[2]
    return [
        each
        for each in defined
        if each.kind == "function"
        and each.symbol != target.symbol
        and f"{name}(" in "\n".join(lines_of(source, each.lines))
    ]
