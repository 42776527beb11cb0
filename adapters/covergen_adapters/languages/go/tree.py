"""Small questions about Go syntax trees."""

from __future__ import annotations

import re
from collections.abc import Iterator

from covergen_core.api import Document, Node, ancestors, descendants

FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
STRINGS = ("interpreted_string_literal", "raw_string_literal")

_GENERATED = re.compile(r"^// Code generated .* DO NOT EDIT\.\r?$", re.MULTILINE)
_PACKAGE = re.compile(r"^package\s+(\w+)", re.MULTILINE)
_CONSTRAINT = re.compile(r"^//go:build\s+(.*\S)", re.MULTILINE)
_BINDERS = {
    "parameter_declaration": "name",
    "variadic_parameter_declaration": "name",
    "var_spec": "name",
    "const_spec": "name",
    "type_spec": "name",
    "short_var_declaration": "left",
    "range_clause": "left",
    "receive_statement": "left",
    "type_switch_statement": "alias",
}


def is_generated(text: str) -> bool:
    return _GENERATED.search(_header(text)) is not None


def constraint_of(text: str) -> str:
    """The expression of the file's `//go:build` line, if it has one."""
    found = _CONSTRAINT.search(_header(text))
    return found[1] if found else ""


def package_of(text: str) -> str:
    found = _PACKAGE.search(re.sub(r"\A(?>(\s+|//.*|/\*(?s:.*?)\*/)*)", "", text))
    return found[1] if found else ""


def _header(text: str) -> str:
    found = _PACKAGE.search(text)
    return text[: found.start()] if found else text


def field(document: Document, node: Node, name: str) -> str:
    return document.text_of(node.child_by_field_name(name))


def items(node: Node | None) -> list[Node]:
    """The members of a list of expressions, arguments or parameters."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def enclosing_function(node: Node) -> Node | None:
    return next((outer for outer in ancestors(node) if outer.type in FUNCTIONS), None)


def uses_of(document: Document, variable: Node) -> list[Node]:
    """Every identifier of the same name in its function."""
    name, function = document.text_of(variable), enclosing_function(variable)
    found = (node for node in descendants(function or variable) if node.type == "identifier")
    return [node for node in found if document.text_of(node) == name]


def parameters(document: Document, node: Node | None) -> list[tuple[str, str]]:
    """The name and type of each parameter or result. An unnamed one has an empty name."""
    if node is None:
        return []
    if node.type not in ("parameter_list", "type_parameter_list"):
        return [("", document.text_of(node))]
    return [
        (name, "..." * entry.type.startswith("variadic") + field(document, entry, "type"))
        for entry in items(node)
        for name in [document.text_of(n) for n in entry.children_by_field_name("name")] or [""]
    ]


def receiver_type(document: Document, method: Node) -> str:
    receiver = parameters(document, method.child_by_field_name("receiver"))
    return receiver[0][1].lstrip("*").partition("[")[0] if receiver else ""


def qualifiers(document: Document) -> Iterator[Node]:
    """Each `x` of an `x.Y` that is no local name, and so may be a package."""
    for declaration in document.root.named_children:
        for node in descendants(declaration):
            if node.type == "qualified_type":
                yield node.named_children[0]
            elif node.type == "selector_expression":
                operand = node.named_children[0]
                if operand.type == "identifier" and not is_local(document, operand):
                    yield operand


def is_local(document: Document, identifier: Node) -> bool:
    """Whether a parameter or a local declaration of this name is in scope here."""
    return is_bound_at(document, identifier, document.text_of(identifier))


def is_bound_at(document: Document, place: Node, name: str) -> bool:
    return binder_of(document, place, name) is not None


def binder_of(document: Document, place: Node, name: str) -> Node | None:
    """The statement or parameter list that declares this local name, as seen from `place`."""
    inner = place
    for outer in ancestors(place):
        if outer.type == "source_file":
            break
        for earlier in outer.named_children:
            if earlier.end_byte > inner.start_byte:
                break
            if name in _declared_by(document, earlier):
                return earlier
        if outer.type == "type_switch_statement" and field(document, outer, "alias") == name:
            return outer
        inner = outer
    return None


def _declared_by(document: Document, node: Node) -> list[str]:
    if node.type in ("var_declaration", "const_declaration", "type_declaration") or (
        node.type in ("parameter_list", "var_spec_list", "for_clause")
    ):
        return [name for child in node.named_children for name in _declared_by(document, child)]
    if node.type not in _BINDERS or node.type == "type_switch_statement":
        return []
    targets = node.children_by_field_name(_BINDERS[node.type])
    return [document.text_of(name) for target in targets for name in (items(target) or [target])]


def with_comments(document: Document, node: Node) -> tuple[int, int]:
    """The span of a declaration with the comments above it and at the end of its last line."""
    first = node
    while (above := first.prev_named_sibling) is not None and above.type == "comment":
        line_start = document.data.rfind(b"\n", 0, above.start_byte) + 1
        touches = document.lines_of(above).stop == document.line_at(first.start_byte)
        if not touches or document.data[line_start : above.start_byte].strip():
            break
        first = above
    last, after = node, node.next_named_sibling
    if after and after.type == "comment":
        last = after if document.line_at(after.start_byte) in document.lines_of(node) else node
    return first.start_byte, last.end_byte
