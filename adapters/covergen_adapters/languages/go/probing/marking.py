"""Puts a mark before each statement, and a stop before each that reaches outside the process."""

from __future__ import annotations

import re

from covergen_adapters.languages.compiled.marks import Mark, negated, own_lines, own_nodes
from covergen_adapters.languages.go.tree import field, items
from covergen_core.api import Document, Edit, Language, Node, descendants

_CASES = ("expression_case", "default_case", "type_case", "communication_case")
_NESTED = ("block", *_CASES)
# Besides the language's effects: whatever tells of this machine, and so differs on another.
_OF_THE_MACHINE = re.compile(
    r"(os|syscall|unix|user|signal|exec|ioutil)\.(?!Is[A-Z]|NopCloser|ReadAll)\w+\("
    r"|filepath\.(Abs|EvalSymlinks)\(|runtime\.(GO\w+|Num\w+|Callers?|Version|Stack)\b"
    r"|rand\.Reader|time\.Local\b"
)


def marked(language: Language, document: Document, driver: str, marks: list[Mark] | None) -> str:
    """The source, with no line moved. Its marks are added to `marks`; with None it gets none."""
    effects = {finding.line for finding in language.effects(document)}
    edits = []
    for body in descendants(document.root):
        if body.type == "block" and not items(body) and marks is not None:
            edits.append(Edit(body.start_byte + 1, body.start_byte + 1, _hit(len(marks))))
            marks.append(Mark(source=document.path, lines=frozenset()))
        for place, statement in enumerate(items(body) if body.type == "statement_list" else ()):
            nodes = own_nodes(statement, _NESTED)
            lines, code = own_lines(document, nodes), ""
            if marks is not None:
                code = _hit(len(marks))
                marks.append(
                    Mark(
                        source=document.path,
                        lines=lines,
                        condition="" if place else _condition(document, body.parent),
                        raises=document.data.startswith(b"panic(", statement.start_byte),
                    )
                )
            if lines & effects or any(_asks_the_machine(document, node) for node in nodes):
                code += "covergenprobe.Forbid(); "
            edits += [Edit(statement.start_byte, statement.start_byte, code)] * bool(code)
    if not edits:
        return document.text
    end = next(node for node in document.root.children if node.type == "package_clause").end_byte
    return document.edited([Edit(end, end, f'; import covergenprobe "{driver}"'), *edits])


def _hit(number: int) -> str:
    return f"covergenprobe.Hit({number}); "


def _asks_the_machine(document: Document, node: Node) -> bool:
    named = node.type in ("call_expression", "selector_expression")
    return named and _OF_THE_MACHINE.match(document.text_of(node)) is not None


def _condition(document: Document, branch: Node | None) -> str:
    choice = branch.parent if branch else None
    if branch is None or choice is None:
        return ""
    if choice.type == "if_statement":
        condition = field(document, choice, "condition")
        first = choice.child_by_field_name("consequence")
        return condition if first and first.start_byte == branch.start_byte else negated(condition)
    subject = field(document, choice, "value")
    if branch.type == "default_case":
        return f"{subject} == anything else" if subject else ""
    if branch.type in _CASES:
        value = field(document, branch, "value") or field(document, branch, "type")
        return f"{subject} == {value.split(', ')[0]}" if subject else value
    return ""
