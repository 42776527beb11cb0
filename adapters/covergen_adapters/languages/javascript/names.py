"""Which names a file declares and uses. Scopes are not told apart, which errs towards keeping."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from itertools import count

from covergen_adapters.languages.javascript.nodes import field, kind, parts
from covergen_core.api import Document, Edit, Node, descendants

_SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")
_NAMES = frozenset({"identifier", "type_identifier", *_SHORTHANDS})
_BINDS = {
    "variable_declarator": "name",
    "function_declaration": "name",
    "generator_function_declaration": "name",
    "function_signature": "name",
    "class_declaration": "name",
    "abstract_class_declaration": "name",
    "interface_declaration": "name",
    "type_alias_declaration": "name",
    "enum_declaration": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
    "arrow_function": "parameter",
    "catch_clause": "parameter",
    "for_in_statement": "left",
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}
_LISTS = frozenset(
    {
        "lexical_declaration",
        "variable_declaration",
        "export_statement",
        "object_pattern",
        "array_pattern",
        "rest_pattern",
    }
)


def declared_by(document: Document, statement: Node) -> list[str]:
    """The names that a statement adds to its scope."""
    if statement.type in ("for_in_statement", "arrow_function"):
        return []
    return [document.text_of(name) for name in _bound(statement)]


def declared_in(document: Document, node: Node) -> set[str]:
    """Every name declared anywhere in the node, except by `import`."""
    binders = (inner for inner in descendants(node) if inner.type in _BINDS)
    return {document.text_of(name) for binder in binders for name in _bound(binder)}


def used_in(document: Document, node: Node) -> set[str]:
    return {document.text_of(inner) for inner in descendants(node) if inner.type in _NAMES}


def fresh(name: str, taken: Container[str]) -> str:
    return next(new for number in count(2) if (new := f"{name}{number}") not in taken)


def renamed(document: Document, names: Mapping[str, str]) -> str:
    """The file with variables renamed. Property names and imported names stay."""
    edits = []
    for node in descendants(document.root):
        if node.type not in _NAMES or (old := document.text_of(node)) not in names:
            continue
        new = names[old]
        if node.type in _SHORTHANDS:
            new = f"{old}: {new}"
        elif kind(node.parent) == "import_specifier":
            alias = field(node.parent, "alias")
            if alias is None:
                new = f"{old} as {new}"
            elif alias.start_byte != node.start_byte:
                continue
        edits.append(Edit(node.start_byte, node.end_byte, new))
    return document.edited(edits)


def _bound(node: Node | None) -> Iterator[Node]:
    if node is None:
        return
    if node.type in _NAMES:
        yield node
    elif node.type in _BINDS:
        yield from _bound(field(node, _BINDS[node.type]))
    elif node.type in _LISTS:
        for part in parts(node):
            yield from _bound(part)
