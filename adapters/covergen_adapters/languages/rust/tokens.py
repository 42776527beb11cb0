"""Macro calls, whose arguments the grammar leaves as bare tokens."""

from __future__ import annotations

from covergen_adapters.languages.rust.items import COMMENTS
from covergen_core.api import Document, Node


def macro_name(document: Document, call: Node) -> str:
    return document.text_of(call.child_by_field_name("macro")).rpartition("::")[2]


def macro_arguments(call: Node) -> list[list[Node]]:
    """The tokens between the commas."""
    arguments: list[list[Node]] = [[]]
    for token in call.named_children[-1].children[1:-1]:
        if token.type == ",":
            arguments.append([])
        elif token.type not in COMMENTS:
            arguments[-1].append(token)
    return [tokens for tokens in arguments if tokens]


def spanned(document: Document, first: Node, last: Node) -> str:
    return document.data[first.start_byte : last.end_byte].decode()
