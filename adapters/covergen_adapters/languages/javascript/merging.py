"""Joins a candidate to a spec without changing what the spec's own cases do."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from covergen_adapters.languages.fingerprints import Fingerprint, fingerprint, twin_of
from covergen_adapters.languages.import_style import may_be_one
from covergen_adapters.languages.javascript import imports, layout, names
from covergen_adapters.languages.javascript.cases import Block, blocks_of
from covergen_adapters.languages.javascript.nodes import chain, contains, field, kind, parts
from covergen_adapters.languages.javascript.tidying import with_unique_titles
from covergen_core.api import Document, Edit, MergeError, Node, ancestors

_MODULE_MOCK = re.compile(r"(?:vi|jest)\.(?:mock|unmock|unstable_mockModule)|mock\.module")
_ENVIRONMENT = re.compile(r"@(?:jest|vitest)-environment\s+(\S+)")
_DECLARES_CASES = re.compile(r"(?:describe|it|test)\s*\(")
_FILE_LEVEL = ("import_statement", "export_statement", "ambient_declaration")


def merge(spec: Document, candidate: Document) -> str:
    if not blocks_of(candidate):
        raise MergeError("The candidate has no test case.", "Write at least one `it` or `test`.")
    if not parts(spec.root):
        return spec.text + candidate.text
    _check_file_wide_settings(spec, candidate)
    style = layout.style_of(spec)
    candidate = _without_clashes(spec, layout.restyled(candidate, style))
    candidate = _with_setup_confined(spec, candidate, style)
    candidate = with_unique_titles(candidate, {case.titles for case in _cases(spec)})
    joiner = _Joiner(spec, candidate, style, blocks_of(spec), blocks_of(candidate))
    merged = spec.reparse(spec.edited(joiner.edits(spec.root, candidate.root)))
    promoted = _promoted(spec, candidate)
    merged = imports.without_imports(merged, [binding.local for binding in promoted])
    merged = imports.with_imports(merged, [*promoted, *_missing_imports(spec, candidate)])
    if merged.root.has_error and not spec.root.has_error and not candidate.root.has_error:
        raise MergeError("The candidate does not parse once it is joined to the spec.")
    return merged.text


@dataclass(frozen=True)
class _Joiner:
    spec: Document
    candidate: Document
    style: layout.Style
    old_blocks: Sequence[Block]
    new_blocks: Sequence[Block]

    def edits(self, into: Node, body: Node) -> Iterator[Edit]:
        """Add the statements of `body`, each group to its namesake where that is safe."""
        added = []
        for statement in _novel(self.spec, into, self.candidate, body):
            if pair := self._namesake(into, statement):
                yield from self.edits(*pair)
            else:
                added.append(statement)
        if added:
            yield self._appended(into, added)

    def _namesake(self, into: Node, statement: Node) -> tuple[Node, Node] | None:
        new = next((b for b in self.new_blocks if b.statement == statement), None)
        body = _plain_body(new)
        if new is None or body is None:
            return None
        for old in reversed(self.old_blocks):
            target = _plain_body(old)
            beside = old.statement.parent == into and old.title == new.title
            if target and beside and self._fits(target, body):
                return target, body
        return None

    def _fits(self, target: Node, body: Node) -> bool:
        """Whether the body brings no set-up, and no name of either would hide one of the other."""
        taken = names.used_in(self.spec, target)
        hidden = _declared(self.spec, target) - _declared(self.candidate, body)
        outer = {binding.local for binding in imports.bindings_of(self.candidate)}
        outer = outer.union(*(_declared(self.candidate, scope) for scope in ancestors(body)))
        return hidden.isdisjoint(outer & names.used_in(self.candidate, body)) and all(
            not _is_setup(self.candidate, statement, self.new_blocks)
            and taken.isdisjoint(names.declared_by(self.candidate, statement))
            for statement in _novel(self.spec, target, self.candidate, body)
        )

    def _appended(self, into: Node, statements: Sequence[Node]) -> Edit:
        if into.type == "program":
            end = len(self.spec.data.rstrip())
            return Edit(end, end, "\n\n" + _joined(self.candidate, statements, ""))
        close = into.end_byte - 1
        outer = layout.indent_at(self.spec, close)
        text = _joined(self.candidate, statements, outer + self.style.indent)
        end = len(self.spec.data[:close].rstrip())
        tail = "" if b"\n" in self.spec.data[end:close] else f"\n{outer}"
        return Edit(end, end, ("\n\n" if parts(into) else "\n") + text + tail)


def _declared(document: Document, scope: Node) -> set[str]:
    statements = parts(scope) if scope.type in ("program", "statement_block") else []
    return {name for node in statements for name in names.declared_by(document, node)}


def _cases(document: Document) -> list[Block]:
    return [block for block in blocks_of(document) if not block.is_group]


def _plain_body(block: Block | None) -> Node | None:
    if block is None or not block.is_group or block.modifiers:
        return None
    body = field(block.callback, "body")
    has_options = len(parts(field(block.call, "arguments"))) > 2
    return body if kind(body) == "statement_block" and not has_options else None


def _novel(spec: Document, into: Node, candidate: Document, body: Node) -> list[Node]:
    """The statements of `body` that are neither imports nor set-up that `into` has already."""
    helpers = (node for node in parts(into) if not _DECLARES_CASES.match(spec.text_of(node)))
    known = {fingerprint(spec, node) for node in helpers}
    imported = {entry.statement.start_byte for entry in imports.imports_of(candidate)}
    cases = _cases(candidate)
    return [
        statement
        for statement in parts(body)
        if statement.start_byte not in imported
        and statement.type not in ("empty_statement", "hash_bang_line")
        and [part.type for part in parts(statement)] != ["string"]
        and (
            fingerprint(candidate, statement) not in known
            or (
                any(contains(statement, case.call) for case in cases)
                and not names.declared_by(candidate, statement)
            )
        )
    ]


def _is_setup(document: Document, statement: Node, blocks: Sequence[Block]) -> bool:
    """A hook, or another statement that is run for its effect on the cases around it."""
    holds_cases = any(contains(statement, block.call) for block in blocks)
    return not holds_cases and not _is_declaration(document, statement)


def _joined(document: Document, statements: Sequence[Node], indent: str) -> str:
    text, previous = "", None
    for statement in statements:
        if previous is not None:
            between = document.data[previous.end_byte : statement.start_byte]
            text += "\n\n" if b"\n\n" in between else "\n"
        piece = layout.moved(document, statement, indent)
        if piece.lstrip()[0] in "([`" and not text.rstrip().endswith(";"):
            piece = f"{indent};{piece.lstrip()}"  # It would continue the statement before it.
        text, previous = text + piece, statement
    return text


def _check_file_wide_settings(spec: Document, candidate: Document) -> None:
    wanted, present = _ENVIRONMENT.findall(candidate.text), _ENVIRONMENT.findall(spec.text)
    if wanted and present and wanted[0] != present[0]:
        raise MergeError(f"The spec runs in the {present[0]} environment, not {wanted[0]}.")
    for statement in _novel(spec, spec.root, candidate, candidate.root):
        callee = ".".join(chain(candidate, next(iter(parts(statement)), None)))
        if statement.type == "expression_statement" and _MODULE_MOCK.fullmatch(callee):
            raise MergeError(
                f"`{candidate.text_of(statement).splitlines()[0]}` would replace that module for "
                f"the existing tests of {spec.path} too.",
                "Keep to the spec's own module mocks. Pass in a fake, or spy inside the test.",
            )


def _without_clashes(spec: Document, candidate: Document) -> Document:
    """Rename what the candidate declares or imports under a name that means something else."""
    old_imports = {binding.local: binding for binding in imports.bindings_of(spec)}
    used = names.used_in(spec, spec.root)
    taken = used - names.declared_in(spec, spec.root) | set(old_imports)
    taken |= _declared(spec, spec.root)
    clashes = [
        new.local
        for new in imports.bindings_of(candidate)
        if new.local and new.local in taken
        if not _is_at_hand(spec, new, old_imports.get(new.local))
    ]
    while True:
        for statement in _novel(spec, spec.root, candidate, candidate.root):
            clashes += taken.intersection(names.declared_by(candidate, statement))
        if not clashes:
            return candidate
        # A helper that was the same as the spec's may differ after this, so look again.
        every = used | names.used_in(candidate, candidate.root)
        own, renames = _helpers(candidate), {}
        free = _helpers(spec, names.used_in(candidate, candidate.root))
        for name in clashes:
            renames[name] = twin_of(name, own.get(name, ()), free) or names.fresh(name, every)
        candidate, clashes = candidate.reparse(names.renamed(candidate, renames)), []


def _helpers(document: Document, but: Collection[str] = ()) -> dict[str, Fingerprint]:
    return {
        name: fingerprint(document, statement)
        for statement in parts(document.root)
        for name in names.declared_by(document, statement)
        if name not in but
    }


def _is_at_hand(spec: Document, new: imports.Binding, old: imports.Binding | None) -> bool:
    """Whether the spec, which uses this name, means the same by it."""
    if old is None:
        return new.module in (*imports.FRAMEWORKS, "chai") or new.module.startswith("node:")
    if old.origin == new.origin:
        return True
    ours, theirs = (imports.path_of(spec, each.module) for each in (old, new))
    if old.imported != new.imported or ours is None or theirs is None:
        return False
    # A folder's index passes on named exports, but has a default of its own.
    is_whole = new.origin[1] == imports.DEFAULT
    return may_be_one(ours, theirs) and (not is_whole or ours[-1:] == theirs[-1:])


def _promoted(spec: Document, candidate: Document) -> list[imports.Binding]:
    """What the spec imports only as a type, and the candidate needs as a value."""
    values = {new.local for new in imports.bindings_of(candidate) if not new.is_type}
    types = (old for old in imports.bindings_of(spec) if old.is_type)
    return [replace(old, is_type=False) for old in types if old.local in values]


def _missing_imports(spec: Document, candidate: Document) -> list[imports.Binding]:
    present = imports.bindings_of(spec)
    have = names.used_in(spec, spec.root) - names.declared_in(spec, spec.root)
    have |= {old.local for old in present}
    have |= _declared(spec, spec.root)
    loaded = {imports.module_key(old.module) for old in present}
    wanted = [
        new
        for new in imports.bindings_of(candidate)
        if (new.local not in have if new.local else imports.module_key(new.module) not in loaded)
    ]
    framework = next((old for old in present if old.module in imports.FRAMEWORKS), None)
    have |= {new.local for new in wanted}
    if framework and "describe" not in have and "describe" in imports.names_in_use(candidate):
        wanted.append(replace(framework, imported="describe", local="describe", is_type=False))
    return wanted


def _with_setup_confined(spec: Document, candidate: Document, style: layout.Style) -> Document:
    """Put the candidate in a group of its own, if it has hooks that would reach the whole file."""
    novel, blocks = _novel(spec, spec.root, candidate, candidate.root), blocks_of(candidate)
    if not any(_is_setup(candidate, statement, blocks) for statement in novel):
        return candidate
    inside = [node for node in novel if not _is_declaration(candidate, node)]
    title = re.sub(r"['\"\\]", "", posixpath.basename(spec.path).split(".")[0])
    is_tdd = any(chain(spec, block.call)[0] == "suite" for block in blocks_of(spec))
    group = (
        f"{'suite' if is_tdd else 'describe'}({style.quote}{title}{style.quote}, () => {{\n"
        f"{_joined(candidate, inside, style.indent)}\n}}){style.semicolon}\n"
    )
    rest = layout.removed(candidate, [layout.extent(candidate, node) for node in inside])
    return candidate.reparse(f"{rest.rstrip()}\n\n{group}")


def _is_declaration(document: Document, statement: Node) -> bool:
    return statement.type in _FILE_LEVEL or bool(names.declared_by(document, statement))
