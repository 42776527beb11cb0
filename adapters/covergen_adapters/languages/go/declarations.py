"""A file's top-level declarations, and renaming them."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from covergen_adapters.languages.fingerprints import Fingerprint, fingerprint
from covergen_adapters.languages.go.cases import titles_of
from covergen_adapters.languages.go.imports import Import, dot_imports, imports_of
from covergen_adapters.languages.go.tree import field, is_local, receiver_type, with_comments
from covergen_core.api import Document, Edit, Node, descendants

_GROUPS = ("type_declaration", "var_declaration", "const_declaration")


@dataclass(frozen=True)
class Declaration:
    document: Document
    node: Node
    names: tuple[str, ...]
    """What it declares. A method is `Type.Name`."""
    is_case: bool
    span: tuple[int, int]

    @cached_property
    def tokens(self) -> Fingerprint:
        return fingerprint(self.document, self.node)


def declarations_of(document: Document) -> list[Declaration]:
    return [
        Declaration(
            document,
            node,
            _names(document, node),
            bool(titles_of(document, node)),
            with_comments(document, node),
        )
        for node in document.root.named_children
        if node.type not in ("package_clause", "import_declaration", "comment")
    ]


def declared_names(document: Document) -> set[str]:
    return {name for node in document.root.named_children for name in _names(document, node)}


def _names(document: Document, node: Node) -> tuple[str, ...]:
    if node.type == "method_declaration":
        return (f"{receiver_type(document, node)}.{field(document, node, 'name')}",)
    if node.type in (*_GROUPS, "var_spec_list"):
        return tuple(name for child in node.named_children for name in _names(document, child))
    names = (document.text_of(n) for n in node.children_by_field_name("name") if n.is_named)
    return tuple(name for name in names if name not in ("_", "init"))


def unique_name(name: str, taken: Collection[str]) -> str:
    # vet reads an example's name as a symbol, unless it ends in a lower-case suffix.
    stem = f"{name}_case" if re.fullmatch(r"Example(?!.*_[a-z]).*", name) else name
    stem += "_" * stem[-1].isdigit()
    return next(f"{stem}{n}" for n in range(2, len(taken) + 3) if f"{stem}{n}" not in taken)


def name_edits(document: Document, declaration: Declaration, new: str) -> list[Edit]:
    """Rename a function or method where it is declared, and in its comment's first word."""
    name = declaration.node.child_by_field_name("name")
    assert name is not None
    new = new.rpartition(".")[2]
    edits = [Edit(name.start_byte, name.end_byte, new)]
    start, opening = declaration.span[0], f"// {document.text_of(name)} ".encode()
    if document.data.startswith(opening, start):
        edits.append(Edit(start, start + len(opening), f"// {new} "))
    return edits


def references(document: Document) -> list[Node]:
    """The identifiers that may name something at package level."""
    return [
        node
        for node in descendants(document.root)
        if node.type in ("identifier", "type_identifier") and not _is_member(node)
    ]


def _is_member(node: Node) -> bool:
    parent = node.parent
    if parent is None or parent.type != "literal_element":
        return parent is not None and parent.type == "qualified_type"
    pair = parent.parent
    if pair is None or pair.type != "keyed_element" or pair.start_byte != node.start_byte:
        return False
    literal = pair.parent.parent if pair.parent else None
    kind = literal.child_by_field_name("type") if literal else None
    return kind is None or kind.type != "map_type"


def renamed(document: Document, names: Mapping[str, str]) -> Document:
    """Rename package-level names throughout. Locals of the same name follow, which is harmless."""
    edits = [
        Edit(node.start_byte, node.end_byte, names[document.text_of(node)])
        for node in references(document)
        if document.text_of(node) in names
    ]
    for declaration in declarations_of(document):
        start = declaration.span[0]
        opening = re.match(rb"// (\w+) ", document.data[start : declaration.node.start_byte])
        if opening and opening[1].decode() in names:
            edits.append(Edit(start + 3, start + opening.end(1), names[opening[1].decode()]))
    return document.reparse(document.edited(edits))


def idle_dot_imports(document: Document) -> list[Import]:
    used = {document.text_of(node) for node in references(document)} - declared_names(document)
    return [e for e in imports_of(document) if e in dot_imports() and not used & dot_imports()[e]]


def free_exported(document: Document, known: Collection[str]) -> list[Node]:
    """The capitalised names in use that come from neither the file, `known` nor Ginkgo's kin."""
    dotted = (dot_imports().get(entry, ()) for entry in imports_of(document))
    own = declared_names(document).union(*dotted)
    return [
        node
        for node in references(document)
        if (name := document.text_of(node))[0].isupper()
        and len(name) > 1
        and name not in own
        and name not in known
        and not is_local(document, node)
    ]
