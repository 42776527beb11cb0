"""Turns a test that is written inside a package into one that imports it."""

from __future__ import annotations

from covergen_adapters.languages.go.probing.entries import Index
from covergen_core.api import Document, Edit, Node, descendants


def qualified(document: Document, package: str, index: Index) -> Document:
    """With `package.` before each exported name that the package declares."""
    edits = [
        Edit(node.start_byte, node.start_byte, f"{package}.")
        for node in descendants(document.root)
        if node.type in ("identifier", "type_identifier")
        and (name := document.text_of(node))[0].isupper()
        and _refers(node, {declaration.type for _, declaration in index.get(name, ())})
    ]
    return document.reparse(document.edited(edits))


def _refers(node: Node, kinds: set[str]) -> bool:
    """`kinds` are those of the package's declarations that have this node's name."""
    parent = node.parent
    assert parent is not None
    pair = parent.parent
    if pair and pair.type == "keyed_element" and pair.start_byte == node.start_byte:
        # A field is often named after its type, but a map's key can only be a constant.
        return "const_spec" in kinds
    is_foreign = parent.type in ("qualified_type", "function_declaration")
    return bool(kinds - {"method_declaration"}) and not is_foreign
