"""Puts a mark before each statement, and a stop before each that reaches outside the process."""

from __future__ import annotations

import re
from collections.abc import Iterator

from covergen_adapters.languages.probing.marks import Mark, own_lines, own_nodes
from covergen_adapters.languages.rust.items import items_in, test_regions
from covergen_core.api import Document, Edit, Language, Node

_NESTED = ("block", "match_block")
_AT_BUILD_TIME = ("const_item", "static_item", "const_block", "array_type", "type_arguments")
_ON_PURPOSE = re.compile(r"(panic|assert|assert_eq|assert_ne)!")
# Besides the language's effects, which are not found among a macro's arguments.
_OUTSIDE = re.compile(
    r"\b(env|fs|process|rand)::\w|\b(File|OpenOptions|Command|TcpStream|UdpSocket)::|::now\("
    r"|\bstd(in|out)\(|\.(elapsed|exists|canonicalize|is_file|is_dir|read_dir)\(\)|available_parallelism"
)


def marked(language: Language, document: Document, marks: list[Mark], *, bold: bool) -> str:
    """The source with no line moved. Its marks are added to `marks`.

    `bold` also marks `const fn`s, as plain ones, and match arms. Some crates do not build so.
    """
    effects = {finding.line for finding in language.effects(document)}
    edits: list[Edit] = []

    def mark(statement: Node) -> str:
        nodes = own_nodes(statement, _NESTED)
        lines = own_lines(document, nodes)
        text = "".join(document.text_of(node) for node in nodes if not node.children)
        raises = _ON_PURPOSE.match(document.text_of(statement)) is not None
        marks.append(Mark(source=document.path, lines=lines, raises=raises))
        stop = "crate::covergen_probe::forbid(); " * bool(lines & effects or _OUTSIDE.search(text))
        return f"crate::covergen_probe::hit({len(marks) - 1}); {stop}"

    for node in _run_time_nodes(document, bold=bold):
        value = node.child_by_field_name("value")
        if node.type == "block":
            items = (i for i in items_in(document, node) if not i.kind.endswith(("_item", "label")))
            edits += (Edit(item.start, item.start, mark(item.node)) for item in items)
        elif node.type == "match_arm" and value and value.type != "block" and bold:
            edits.append(Edit(value.start_byte, value.start_byte, f"{{ {mark(value)}"))
            edits.append(Edit(value.end_byte, value.end_byte, " }"))
        elif node.type == "const" and node.parent and node.parent.type == "function_modifiers":
            edits.append(Edit(node.start_byte, node.end_byte, ""))
    return document.edited(edits)


def _run_time_nodes(document: Document, *, bold: bool) -> Iterator[Node]:
    tests = {(node.start_byte, node.end_byte) for node in test_regions(document)}
    pending = [document.root]
    while pending:
        node = pending.pop()
        left_out = node.type in _AT_BUILD_TIME or (node.start_byte, node.end_byte) in tests
        if not left_out and (bold or not _is_const_function(node)):
            yield node
            pending += reversed(node.children)


def _is_const_function(node: Node) -> bool:
    modifiers = (child for child in node.children if child.type == "function_modifiers")
    return node.type == "function_item" and any(
        word.type == "const" for each in modifiers for word in each.children
    )
