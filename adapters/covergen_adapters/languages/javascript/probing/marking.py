"""Puts marks in a source that tell which lines ran, or which calls it got, whatever compiles it."""

from __future__ import annotations

import re
from pathlib import Path

from covergen_adapters.languages.javascript.nodes import FUNCTIONS, field, function_around, parts
from covergen_adapters.languages.javascript.probing.values import quoted
from covergen_adapters.languages.probing.usage import name_of, parameters_of
from covergen_core.api import Document, Edit, Node, descendants

_MARK = "__covergenMark"
_LISTS = ("statement_block", "switch_case", "switch_default")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_UNMARKED = ("comment", "function_signature", "type_alias_declaration", "interface_declaration")


def recording(source: Document, out: str) -> str:
    edits = []
    for node in (each for each in descendants(source.root) if each.type in FUNCTIONS):
        body, named = field(node, "body"), field(node, "name") or field(node.parent, "name")
        named = named or field(node.parent, "key") or field(field(node.parent, "left"), "property")
        name = source.text_of(named)
        if name == "constructor" and node.parent:
            name = f"new {source.text_of(field(node.parent.parent, 'name'))}"
        # An arrow function has no `arguments`, and a destructured parameter no name.
        taken = [source.text_of(name_of(each)) for each in parameters_of(node)]
        given = f"[{', '.join(taken)}]" if node.type == "arrow_function" else "arguments"
        if body and name and (given == "arguments" or not re.search(r"[{\[]", given[1:])):
            note, start = f"__covergenRecord({quoted(name)}, {given})", body.start_byte
            if body.type == "statement_block":
                edits.append(Edit(start + 1, start + 1, f"{note};"))
            else:
                edits += [Edit(start, start, f"({note}, "), Edit(body.end_byte, body.end_byte, ")")]
    recorder = Path(__file__).with_name("recorder.js").read_text(encoding="utf-8")
    text = source.edited(edits) + recorder.replace("(OUT", f"({quoted(out)}")
    return re.sub(r"\A(#!.*\n)?", r"\g<0>// @ts-nocheck\n", text)


def marked(document: Document) -> tuple[str, dict[int, set[int]]]:
    """Each mark's lines, by where it starts. A branch in a line gets one past the file's end."""
    marks: dict[int, set[int]] = {}
    owners: dict[int, int] = {}
    edits: list[Edit] = []
    past_end = document.text.count("\n") + 2
    pending: list[Node | Edit] = [document.root]
    while pending:
        node = pending.pop()
        if isinstance(node, Edit):
            edits.append(node)
            continue
        if form := _form(document, node):
            opening, closing = form.replace("@", f"{_MARK}({node.start_byte})").split("_code_")
            edits.append(Edit(node.start_byte, node.start_byte, opening))
            pending.append(Edit(node.end_byte, node.end_byte, closing))
            own = _lines(document, node)
            owners.update(dict.fromkeys(own, node.start_byte))
            is_inner = document.line_at(node.start_byte) not in own
            marks[node.start_byte] = {past_end + len(marks)} if is_inner else set()
        pending += reversed(node.named_children)
    for line, start in owners.items():
        marks[start].add(line)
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
