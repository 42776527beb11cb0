"""Cases and groups, as vitest, jest, bun, mocha and node:test all write them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from covergen_adapters.languages.javascript.imports import DEFAULT, bindings_of
from covergen_adapters.languages.javascript.layout import extent
from covergen_adapters.languages.javascript.nodes import (
    FUNCTIONS,
    arguments,
    chain,
    field,
    kind,
    parts,
    string_value,
    unescape,
)
from covergen_core.api import Case, Document, Edit, Node, ancestors

ANYTHING = r"[\s\S]*"
_IS_GROUP = {
    **dict.fromkeys(("it", "test", "specify", "xit", "xtest", "xspecify", "fit"), False),
    **dict.fromkeys(("describe", "suite", "context", "xdescribe", "xcontext", "fdescribe"), True),
}
_TABLES = frozenset({"each", "for"})
_FACTORIES = _TABLES | {"if", "skipIf", "runIf", "todoIf", "failingIf", "prop"}
_MODIFIERS = _FACTORIES | {"only", "skip", "todo", "fails", "failing"}
_MODIFIERS |= {"concurrent", "sequential", "serial", "shuffle"}
_PLACEHOLDER = re.compile(r"%[sdifjoOpc#$%]|\$[\w#]+(?:\.\w+)*")


@dataclass(frozen=True)
class Block:
    """A call that declares a case or a group."""

    call: Node
    is_group: bool
    modifiers: tuple[str, ...]
    title: str
    title_node: Node | None
    pattern: str | None
    """Set where the title is only known at run time."""
    callback: Node | None
    groups: tuple[Block, ...]

    @property
    def titles(self) -> tuple[str, ...]:
        return (*(group.title for group in self.groups), self.title)

    @property
    def statement(self) -> Node:
        """The statement that is this call, or else the call, as in `(row) => it(...)`."""
        outer = self.call.parent
        if outer is not None and outer.type == "await_expression":
            outer = outer.parent
        return outer if outer is not None and outer.type == "expression_statement" else self.call


def cases_of(document: Document) -> list[Case]:
    found, stray = [], _has_stray_groups(document)
    for block in blocks_of(document):
        if not block.is_group:
            start, end = extent(document, block.statement)
            lines = document.lines_of(block.statement)
            pattern = _full_pattern(block, stray)
            found.append(
                Case(titles=block.titles, lines=lines, start=start, end=end, pattern=pattern)
            )
    return found


def blocks_of(document: Document) -> list[Block]:
    """Every case and group, in order. Subtests are part of their case."""
    return list(_blocks(document, document.root, _declarers(document), ()))


def literal_pattern(text: str) -> str:
    """Escape only what Python and JavaScript both allow to be escaped."""
    return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text).replace("\n", r"\n")


def retitled(document: Document, block: Block, suffix: str) -> Edit | None:
    """An edit that lengthens the block's title."""
    node = block.title_node
    if node is None:
        return None
    if node.type in ("string", "template_string"):
        return Edit(node.end_byte - 1, node.end_byte - 1, suffix)
    return Edit(node.start_byte, node.end_byte, f"`${{{document.text_of(node)}}}{suffix}`")


def _declarers(document: Document) -> dict[str, bool]:
    """The usual names, and those that the file makes of them by import, alias or `extend`."""
    known = dict(_IS_GROUP)
    for binding in bindings_of(document):
        if binding.imported in _IS_GROUP:
            known[binding.local] = _IS_GROUP[binding.imported]
        elif (binding.module, binding.imported) == ("node:test", DEFAULT):
            known.setdefault(binding.local, False)
    for statement in document.root.named_children:
        if statement.type in ("lexical_declaration", "variable_declaration"):
            for declarator in parts(statement):
                value = field(declarator, "value")
                head, *rest = chain(document, field(value, "consequence") or value)
                if head in known and set(rest) <= _MODIFIERS | {"extend"}:
                    known[document.text_of(field(declarator, "name"))] = known[head]
    return known


def _blocks(
    document: Document, top: Node, known: Mapping[str, bool], groups: tuple[Block, ...]
) -> Iterator[Block]:
    pending = [top]
    while pending:
        node = pending.pop()
        block = _block(document, node, known, groups) if node.type == "call_expression" else None
        if block is None:
            pending += reversed(node.named_children)
            continue
        yield block
        if block.is_group and block.callback is not None:
            yield from _blocks(document, block.callback, known, (*groups, block))


def _block(
    document: Document, call: Node, known: Mapping[str, bool], groups: tuple[Block, ...]
) -> Block | None:
    callee = field(call, "function")
    head, *rest = chain(document, callee)
    if head not in known:
        return None
    if rest and rest[0] in _IS_GROUP:  # test.describe(...)
        head, *rest = rest
    given = arguments(call)
    unfinished = bool(rest) and rest[-1] in _FACTORIES and kind(callee) != "call_expression"
    if not given or unfinished or not set(rest) <= _MODIFIERS:
        return None
    callback = next((node for node in reversed(given) if node.type in FUNCTIONS), None)
    if given[0].type in FUNCTIONS or given[0].type == "object":
        name = document.text_of(field(callback, "name")) or "<anonymous>"
        return Block(call, known[head], tuple(rest), name, None, None, callback, groups)
    if len(given) == 1 and given[0].type not in ("string", "template_string"):
        return None
    title, pattern = _title(document, given[0], is_table=not _TABLES.isdisjoint(rest))
    return Block(call, known[head], tuple(rest), title, given[0], pattern, callback, groups)


def _title(document: Document, node: Node, *, is_table: bool) -> tuple[str, str | None]:
    pieces = _pieces(document, node)
    if is_table:
        pieces = [part for piece in pieces for part in _around_placeholders(piece)]
    value = string_value(document, node)
    written = document.text_of(node)
    if value is None:
        value = written[1:-1] if node.type == "template_string" else written
    if None not in pieces:
        return value, None
    pattern = "".join(ANYTHING if piece is None else literal_pattern(piece) for piece in pieces)
    return value, re.sub(f"(?:{re.escape(ANYTHING)})+", lambda _: ANYTHING, pattern)


def _pieces(document: Document, node: Node) -> list[str | None]:
    """A title's fixed stretches, with None for each computed one."""
    if node.type == "string":
        return [string_value(document, node)]
    if node.type == "template_string":
        return [
            None if part.type == "template_substitution" else unescape(document.text_of(part))
            for part in node.named_children
        ]
    if node.type == "binary_expression" and kind(field(node, "operator")) == "+":
        return [piece for side in parts(node) for piece in _pieces(document, side)]
    return [None]


def _around_placeholders(piece: str | None) -> list[str | None]:
    if piece is None:
        return [None]
    return [part for fixed in _PLACEHOLDER.split(piece) for part in (None, fixed)][1:]


def _has_stray_groups(document: Document) -> bool:
    """Editors import `describe` from node:test by mistake, and the real runner never sees it."""
    names = {
        "test" if each.imported == DEFAULT else each.imported
        for each in bindings_of(document)
        if each.module == "node:test"
    }
    return {_IS_GROUP[name] for name in names & _IS_GROUP.keys()} == {True}


def _full_pattern(case: Block, stray_groups: bool) -> str | None:
    path = (*case.groups, case)
    shared = [_is_in_helper(block) for block in path]
    is_plain = not any(shared) and all(block.pattern is None for block in path)
    if is_plain and not (stray_groups and case.groups):
        return None
    *groups, own = (
        (f"(?:{ANYTHING} > )?" if in_helper else "")
        + (block.pattern or literal_pattern(block.title))
        for block, in_helper in zip(path, shared, strict=True)
    )
    return "".join(f"(?:{each} > )?" if stray_groups else f"{each} > " for each in groups) + own


def _is_in_helper(block: Block) -> bool:
    """Whether a named function declares it, which any group may call."""
    floor = block.groups[-1].call.start_byte if block.groups else -1
    return any(
        outer.type == "function_declaration"
        or (outer.type in FUNCTIONS and kind(outer.parent) == "variable_declarator")
        for outer in ancestors(block.call)
        if outer.start_byte > floor
    )
