"""Puts marks in a source that tell which lines ran, whatever compiles it afterwards."""

from __future__ import annotations

import re
from dataclasses import dataclass

from covergen_adapters.languages.javascript.nodes import (
    FUNCTIONS,
    bare,
    field,
    function_around,
    kind,
    parts,
)
from covergen_core.api import Document, Edit, Node

_MARK = "__covergenMark"
_LISTS = ("statement_block", "switch_case", "switch_default")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_UNMARKED = ("comment", "function_signature", "type_alias_declaration", "interface_declaration")


@dataclass
class Mark:
    line: int
    condition: str
    """When it is reached, in words that can end a title; empty if that is not known."""
    lines: set[int]
    """A branch within a line has a number past the file's end."""


def marked(document: Document) -> tuple[str, list[Mark]]:
    marks: list[Mark] = []
    owners: dict[int, Mark] = {}
    edits: list[Edit] = []
    past_end = document.text.count("\n") + 2
    pending: list[Node | Edit] = [document.root]
    while pending:
        node = pending.pop()
        if isinstance(node, Edit):
            edits.append(node)
            continue
        if form := _form(document, node):
            opening, closing = form.replace("@", f"{_MARK}({len(marks)})").split("_code_")
            edits.append(Edit(node.start_byte, node.start_byte, opening))
            pending.append(Edit(node.end_byte, node.end_byte, closing))
            mark = Mark(document.line_at(node.start_byte), _condition(document, node), set())
            own = _lines(document, node)
            owners.update(dict.fromkeys(own, mark))
            if mark.line not in own:
                mark.lines.add(past_end + len(marks))
            marks.append(mark)
        pending += reversed(node.named_children)
    for line, mark in owners.items():
        mark.lines.add(line)
    return document.edited(edits), marks


def _form(document: Document, node: Node) -> str:
    outer = node.parent
    if outer is None or node.type in _UNMARKED:
        return ""
    if outer.type in _LISTS:
        must_lead = document.text_of(node).startswith(("super(", "'use ", '"use '))
        if must_lead:
            return "_code_;@;"
        return "" if field(outer, "value") == node else "@;_code_"
    if node.type == "statement_block":
        return ""
    is_body = field(outer, "body") == node
    if outer.type == "else_clause" or (outer.type in _LOOPS and is_body):
        return "{@;_code_}"
    is_branch = node in (field(outer, "consequence"), field(outer, "alternative"))
    if outer.type == "if_statement":
        return "{@;_code_}" if is_branch and node.type != "else_clause" else ""
    is_lazy = field(outer, "right") == node and outer.type == "binary_expression"
    is_lazy = is_lazy and document.text_of(field(outer, "operator")) in ("&&", "||", "??")
    is_branch = is_branch and outer.type == "ternary_expression"
    return (
        " (@, _code_)"
        if is_branch or is_lazy or (is_body and outer.type == "arrow_function")
        else ""
    )


def _lines(document: Document, node: Node) -> list[int]:
    """A block's first statement also stands for the block's end, and for a function's head."""
    outer = node.parent
    whole = node
    if outer and outer.type == "statement_block" and parts(outer)[0] == node:
        whole = outer
    lines = list(document.lines_of(whole))
    if (function := whole.parent) and function.type in FUNCTIONS:
        return list(document.lines_of(function))[bool(function_around(function)) :]
    before = document.data[document.data.rfind(b"\n", 0, whole.start_byte) + 1 : whole.start_byte]
    return lines[1:] if before.strip(b" \t?:|&") else lines


def _condition(document: Document, node: Node) -> str:
    outer = node.parent
    if outer and outer.type == "statement_block" and parts(outer)[0] == node:
        node, outer = outer, outer.parent
    if outer and outer.type == "else_clause" and node.type != "if_statement":
        node, outer = outer, outer.parent
    if kind(outer) in ("if_statement", "ternary_expression") and (
        test := field(outer, "condition")
    ):
        text, holds = (
            " ".join(document.text_of(bare(test)).split()),
            field(outer, "consequence") == node,
        )
        if lone := re.fullmatch(r"(!?)([\w$.?]+)", text):
            return f"when {lone[2]} is {'truthy' if holds != bool(lone[1]) else 'falsy'}"
        return f"{'when' if holds else 'unless'} {text}"
    return ""
