"""Reads, adds and removes the imports at the top of a file, in the order that isort keeps."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from covergen_adapters.languages.import_style import is_one_a_line
from covergen_adapters.languages.python import nodes
from covergen_core.api import Document, Edit, Node

_WIDTH = 88
_TEST_LIBRARIES = re.compile(r"_?pytest.*|hypothesis|freezegun|mock|numpy|pandas|time_machine")


@dataclass(frozen=True)
class Import:
    """One name that an import binds: `import module`, or `from module import name`."""

    module: str
    name: str | None = None
    alias: str | None = None

    @property
    def binds(self) -> str:
        return self.alias or self.name or self.module.partition(".")[0]

    @property
    def item(self) -> str:
        return (self.name or self.module) + (f" as {self.alias}" if self.alias else "")


def imported_by(document: Document, statement: Node) -> list[Import]:
    if not nodes.is_import(statement):
        return []
    origin = nodes.field(document, statement, "module_name")
    if statement.type == "future_import_statement":
        origin = "__future__"
    found = []
    for item in statement.children_by_field_name("name"):
        name = nodes.field(document, item, "name") or document.text_of(item)
        alias = nodes.field(document, item, "alias") or None
        found.append(Import(origin, name, alias) if origin else Import(name, None, alias))
    return found or [Import(origin, "*")]


def imports_of(document: Document) -> list[Import]:
    """What the file imports at its top level."""
    return [one for node in nodes.parts(document.root) for one in imported_by(document, node)]


def leading_imports(document: Document) -> list[Node]:
    """The import statements that come before any other code."""
    found = []
    for node in nodes.parts(document.root):
        if nodes.is_import(node):
            found.append(node)
        elif not nodes.is_docstring(node):
            break
    return found


def keeps_one_a_line(*documents: Document) -> bool:
    """As the first of these files that shows a habit has it. isort sets any `as` apart."""
    for document in documents:
        statements = [
            [one.module for one in imported_by(document, node) if one.name and not one.alias]
            for node in leading_imports(document)
        ]
        if is_one_a_line(statements) or any(len(each) > 1 for each in statements):
            return is_one_a_line(statements)
    return False


def with_imports(
    document: Document, wanted: Iterable[Import], *, one_a_line: bool = False
) -> Document:
    one_a_line = one_a_line or keeps_one_a_line(document)
    for one in wanted:
        if one not in imports_of(document):
            edit = (None if one_a_line else _grown(document, one)) or _inserted(document, one)
            document = document.reparse(document.edited([edit]))
    return document


def without_imports(document: Document, unwanted: Callable[[Import], bool]) -> list[Edit]:
    """Edits that drop imports. One that is marked `noqa` is there for its effect, and stays."""
    edits = []
    for node in nodes.parts(document.root):
        listed = imported_by(document, node)
        kept = [one for one in listed if one.module == "__future__" or not unwanted(one)]
        start = nodes.line_start(document, node.start_byte)
        end = nodes.line_end(document, node.end_byte)
        if kept == listed or re.search(rb"noqa|;", document.data[start:end]):
            continue
        if kept:
            edits.append(_rewritten(document, node, kept))
        else:
            edits.append(Edit(start, end, ""))
    return edits


def _grown(document: Document, one: Import) -> Edit | None:
    """Add the name to a statement that imports from the same module already."""
    if one.name in (None, "*") or one.alias:
        return None
    for node in leading_imports(document):
        listed = imported_by(document, node)
        joins = all(o.module == one.module and o.name not in (None, "*") for o in listed)
        if joins and "#" not in document.text_of(node) and not all(o.alias for o in listed):
            later = (i for i, other in enumerate(listed) if _name_order(other) > _name_order(one))
            listed.insert(next(later, len(listed)), one)
            return _rewritten(document, node, listed)
    return None


def _inserted(document: Document, one: Import) -> Edit:
    line = _render([one]) + "\n"
    placed = [(node, imported_by(document, node)[0]) for node in leading_imports(document)]
    if not placed:
        return _first_import(document, line)
    section = _section(one)
    peers = [(node, other) for node, other in placed if _section(other) == section]
    # With force_sort_within_sections, `import a` and `from a import b` are not kept apart.
    mixed = any(
        a.name and not b.name and _section(a) == _section(b) for (_, a), (_, b) in pairwise(placed)
    )
    if relative := next((node for node, other in peers if _top(other) == _top(one)), None):
        alike = (2, 3) if section in (2, 3) else (section,)
        peers = [
            (node, other)
            for node, other in placed
            if _section(other) in alike and _in_one_block(document, node, relative)
        ]
    if peers:
        earlier = [node for node, other in peers if _order(other, mixed) <= _order(one, mixed)]
        if earlier:
            return _after(document, earlier[-1], line)
        start = nodes.line_start(document, peers[0][0].start_byte)
        return Edit(start, start, line)
    if earlier := [node for node, other in placed if _section(other) < section]:
        return _after(document, earlier[-1], f"\n{line}")
    start = nodes.line_start(document, placed[0][0].start_byte)
    return Edit(start, start, f"{line}\n")


def _in_one_block(document: Document, *statements: Node) -> bool:
    starts = sorted(each.start_byte for each in statements)
    return re.search(rb"\n\s*\n", document.data[starts[0] : starts[-1]]) is None


def _first_import(document: Document, line: str) -> Edit:
    statements = nodes.parts(document.root)
    if statements and nodes.is_docstring(statements[0]):
        return _after(document, statements[0], f"\n{line}")
    if not statements:
        return Edit(len(document.data), len(document.data), line)
    # Comments on the first lines may be a shebang, an encoding or a licence: they stay first.
    start = nodes.extent(document, statements[0])[0]
    start = start or nodes.line_start(document, statements[0].start_byte)
    return Edit(start, start, line + ("\n\n" if nodes.is_definition(statements[0]) else "\n"))


def _after(document: Document, node: Node, text: str) -> Edit:
    end = nodes.line_end(document, node.end_byte)
    return Edit(end, end, text if document.data[:end].endswith(b"\n") else f"\n{text}")


def _rewritten(document: Document, node: Node, listed: Sequence[Import]) -> Edit:
    return Edit(node.start_byte, node.end_byte, _render(listed, "\n" in document.text_of(node)))


def _render(listed: Sequence[Import], exploded: bool = False) -> str:
    items = [one.item for one in listed]
    if listed[0].name is None:
        return f"import {', '.join(items)}"
    head = f"from {listed[0].module} import "
    if not exploded and len(line := head + ", ".join(items)) <= _WIDTH:
        return line
    return head + "(\n" + "".join(f"    {item},\n" for item in items) + ")"


def _top(one: Import) -> str:
    return one.module.partition(".")[0]


def _section(one: Import) -> int:
    if one.module == "__future__":
        return 0
    if _top(one) in sys.stdlib_module_names:
        return 1
    if _TEST_LIBRARIES.fullmatch(_top(one)):
        return 2
    return 3 if _top(one) else 4


def _order(one: Import, mixed: bool) -> tuple[bool, str, bool, tuple[int, str]]:
    is_from = one.name is not None
    return is_from and not mixed, one.module.lower(), is_from, _name_order(one)


def _name_order(one: Import) -> tuple[int, str]:
    """Constants, then classes, then functions."""
    name = one.name or ""
    return 0 if name.isupper() and len(name) > 1 else 1 if name[:1].isupper() else 2, name.lower()
