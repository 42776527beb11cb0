"""Mends a generated spec, and takes cases out of one."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count

from covergen_adapters.languages.javascript import imports, layout, names
from covergen_adapters.languages.javascript.cases import Block, blocks_of, retitled
from covergen_adapters.languages.javascript.imports import DEFAULT, Binding
from covergen_adapters.languages.javascript.nodes import contains, field, kind, parts
from covergen_core.api import Case, Document, Edit, Node, ancestors

_COMMON = ("describe", "it", "test", "beforeEach", "afterEach")
_EXPECTING = (*_COMMON, "expect", "beforeAll", "afterAll")
_FRAMEWORK_NAMES = {
    "vitest": (*_EXPECTING, "vi", "expectTypeOf", "onTestFinished"),
    "@jest/globals": (*_EXPECTING, "jest"),
    "bun:test": (*_EXPECTING, "mock", "spyOn", "jest", "setSystemTime"),
    "node:test": (*_COMMON, "suite", "before", "after", "mock"),
    "mocha": (*_COMMON, "suite", "context", "before", "after"),
}
_STANDARD = (
    Binding("node:assert/strict", DEFAULT, "assert"),
    *(Binding(f"node:{name}", DEFAULT, name) for name in ("fs", "os", "path", "util")),
    *(
        Binding("node:fs", name, name)
        for name in ("existsSync", "mkdirSync", "mkdtempSync", "readFileSync", "writeFileSync")
    ),
    Binding("node:fs", "rmSync", "rmSync"),
    Binding("node:os", "tmpdir", "tmpdir"),
    Binding("node:events", "EventEmitter", "EventEmitter"),
)
_TYPES = ("interface_declaration", "type_alias_declaration")


def tidy(candidate: Document, source: Document, import_hint: str) -> str:
    if candidate.root.has_error:
        return candidate.text
    used, present = imports.names_in_use(candidate), imports.bindings_of(candidate)
    imported = {binding.local for binding in present}
    missing = used - imported - names.declared_in(candidate, candidate.root)
    hinted = imports.bindings_of(candidate.reparse(import_hint))
    offers: dict[str, Binding] = {}
    for offer in _offers(source, present, hinted, missing):
        if offer.local in missing:
            offers.setdefault(offer.local, offer)
    candidate = imports.with_imports(candidate, list(offers.values()))
    candidate = imports.without_imports(candidate, sorted(imported - used))
    return with_unique_titles(candidate, ()).text.strip("\n") + "\n"


def with_unique_titles(document: Document, taken: Collection[tuple[str, ...]]) -> Document:
    """Number each case whose name is taken, or repeats an earlier one."""
    seen = {" > ".join(titles) for titles in taken}
    edits = []
    for case in blocks_of(document):
        if case.is_group:
            continue
        name = " > ".join(case.titles)
        suffixes = (f" ({number})" if number > 1 else "" for number in count(1))
        suffix = next(suffix for suffix in suffixes if name + suffix not in seen)
        seen.add(name + suffix)
        if suffix and (edit := retitled(document, case, suffix)):
            edits.append(edit)
    if not edits:
        return document
    # A computed title is now a template, whose name may be taken in its turn.
    return with_unique_titles(document.reparse(document.edited(edits)), taken)


def without_cases(document: Document, cases: Sequence[Case]) -> str:
    starts = {case.start for case in cases}
    written = [block for block in blocks_of(document) if not block.is_group]
    going = [case for case in written if layout.extent(document, case.statement)[0] in starts]
    staying = [case for case in written if case not in going]
    units = [_emptied(document, case, staying) for case in going]
    # Where a statement or a value must stand, leave an empty one of the same length.
    fillers = {
        Edit(unit.start_byte, unit.end_byte, "{}".ljust(unit.end_byte - unit.start_byte))
        for unit in units
        if not _is_listed(unit) and not any(o != unit and contains(o, unit) for o in units)
    }
    spans = [layout.extent(document, unit) for unit in units if _is_listed(unit)]
    spans += [(filler.start + 2, filler.end) for filler in fillers]
    rest = document.reparse(layout.removed(document.reparse(document.edited(fillers)), spans))
    orphans = imports.names_in_use(document) - imports.names_in_use(rest)
    return imports.without_imports(rest, sorted(orphans)).text


def without_statement(document: Document, statement: Node) -> str:
    return layout.removed(document, [layout.extent(document, statement)])


def _is_listed(node: Node) -> bool:
    return kind(node.parent) in ("program", "statement_block")


def _emptied(document: Document, case: Block, staying: Sequence[Block]) -> Node:
    """The outermost group or loop that goes with the case, or else the case."""
    unit = case.statement
    for outer in ancestors(unit):
        if outer.type == "program" or names.declared_by(document, outer):
            break
        if any(contains(outer, other.call) for other in staying) or _calls_helper(document, outer):
            break
        if _is_listed(outer):
            unit = outer
    return unit


def _calls_helper(document: Document, node: Node) -> bool:
    """Whether a block calls a function that may declare cases of its own."""
    if node.type != "statement_block":
        return False
    known = r"(?:await\s+)?(?:[xf]?(?:it|test|describe)|suite|context|before\w*|after\w*|vi|jest)\b"
    return any(
        statement.type == "expression_statement"
        and re.match(r"\w+\(", text := document.text_of(statement))
        and not re.match(known, text)
        for statement in parts(node)
    )


def _offers(
    source: Document, present: Sequence[Binding], hinted: Sequence[Binding], missing: set[str]
) -> Iterator[Binding]:
    """Where a missing name could come from, the likeliest first."""
    known = [*present, *hinted]
    framework = next((b for b in known if b.module in imports.FRAMEWORKS), None)
    if framework is None and "vi" in missing:
        framework = Binding("vitest", "", "")
    own = [binding for binding in hinted if binding.module not in imports.FRAMEWORKS]
    yield from own
    # The hint ends with the source's import.
    for name, is_type in _exports(source) if own else ():
        if not (is_type and own[-1].is_required):
            yield replace(own[-1], imported=name, local=name, is_type=is_type)
    if framework is not None:
        for name in _FRAMEWORK_NAMES[framework.module]:
            yield replace(framework, imported=name, local=name, is_type=False)
    required = bool(known) and all(binding.is_required for binding in known)
    yield from (replace(binding, is_required=required) for binding in _STANDARD)


def _exports(source: Document) -> Iterator[tuple[str, bool]]:
    for statement in parts(source.root):
        if statement.type != "export_statement" or kind(statement.children[1]) == "default":
            continue
        if declaration := field(statement, "declaration"):
            for name in names.declared_by(source, declaration):
                yield name, declaration.type in _TYPES
        for clause in parts(statement):
            for specifier in parts(clause) if clause.type == "export_clause" else ():
                yield source.text_of(parts(specifier)[-1]), kind(statement.children[1]) == "type"
