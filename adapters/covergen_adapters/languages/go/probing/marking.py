"""Puts a mark before each statement, and a stop before each that reaches outside the process."""

from __future__ import annotations

import re

from covergen_adapters.languages.go.tree import items
from covergen_adapters.languages.probing.marks import Mark, own_lines, own_nodes
from covergen_core.api import Document, Edit, Language, Node, descendants

_NESTED = ("block", "expression_case", "default_case", "type_case", "communication_case")
# Besides the language's effects: whatever tells of this machine, and so differs on another.
_OF_THE_MACHINE = re.compile(
    r"(os|syscall|unix|user|signal|exec|ioutil)\.(?!Is[A-Z]|NopCloser|ReadAll)\w+\("
    r"|filepath\.(Abs|EvalSymlinks)\(|runtime\.(GO\w+|Num\w+|Callers?|Version|Stack)\b"
    r"|rand\.Reader|time\.Local\b|\w+\.(Dial|Listen|Connect)\w*\("
    # These are slow on purpose, and the search makes thousands of calls.
    r"|(bcrypt|scrypt|argon2|pbkdf2)\.\w+\("
)
_CLOCK = re.compile(r"time\.(Now|Since|Until)")
# These differ in each repeat of a call, so the driver sees what depends on them.
_VARIED = re.compile(rf"{_CLOCK.pattern}|uuid\.")
_UNORDERED = re.compile(r"(range|select|go|MapKeys|MapRange|Range|maps)$")
_FORK = re.compile(rb"\bgo $|\.Go\($")


def marked(language: Language, document: Document, driver: str, marks: list[Mark] | None) -> str:
    """The source, with no line moved. Its marks are added to `marks`.

    With None it gets only its stops, and is empty if it needs none.
    """
    effects = {each.line for each in language.effects(document) if not _VARIED.match(each.text)}
    edits = []

    def insert(at: int, code: str) -> None:
        edits.append(Edit(at, at, code))

    for node in descendants(document.root):
        if node.type == "block" and not items(node) and marks is not None:
            insert(node.start_byte + 1, _hit(len(marks)))
            marks.append(Mark(source=document.path, lines=frozenset()))
        elif node.type == "selector_expression" and _CLOCK.fullmatch(document.text_of(node)):
            insert(node.start_byte, "covergenprobe.Clock(")
            insert(node.named_children[0].end_byte, ".UTC)")
        elif node.type == "func_literal" and _FORK.search(document.data[: node.start_byte][-4:]):
            insert(node.children[-1].start_byte + 1, "defer covergenprobe.Rescue(); ")
        for statement in items(node) if node.type == "statement_list" else ():
            nodes = own_nodes(statement, _NESTED)
            lines, code = own_lines(document, nodes), ""
            if marks is not None:
                is_panic = document.data.startswith(b"panic(", statement.start_byte)
                code = _hit(len(marks)) + "covergenprobe.Raise(); " * is_panic
                marks.append(Mark(source=document.path, lines=lines))
            if lines & effects or any(_asks_the_machine(document, each) for each in nodes):
                code += "covergenprobe.Forbid(); "
            if any(_UNORDERED.match(document.text_of(each)) for each in nodes if not each.children):
                code += "covergenprobe.Unordered(); "
            if code:
                insert(statement.start_byte, code)
    if not edits and marks is None:
        return ""
    end = next(node for node in document.root.children if node.type == "package_clause").end_byte
    insert(end, f'; import covergenprobe "{driver}"')
    return f"{document.edited(edits)}\nvar _ = covergenprobe.Hit\n"


def _hit(number: int) -> str:
    return f"covergenprobe.Hit({number}); "


def _asks_the_machine(document: Document, node: Node) -> bool:
    named = node.type in ("call_expression", "selector_expression")
    return named and _OF_THE_MACHINE.match(document.text_of(node)) is not None
