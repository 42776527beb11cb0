"""Macro calls, whose arguments the grammar leaves as bare tokens."""

from __future__ import annotations

from covergen_adapters.languages.rust.items import COMMENTS
from covergen_core.api import Document, Node


def macro_name(document: Document, call: Node) -> str:
    return document.code_of(call.child_by_field_name("macro")).rpartition("::")[2]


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


def without_parentheses(tokens: list[Node]) -> list[Node]:
    while len(tokens) == 1 and tokens[0].type == "token_tree" and tokens[0].children[0].type == "(":
        inner = [token for token in tokens[0].children[1:-1] if token.type not in COMMENTS]
        if not inner or any(token.type == "," for token in inner):
            break
        tokens = inner
    return tokens


def code_of_tokens(document: Document, tokens: list[Node]) -> str:
    return "".join(map(document.code_of, without_parentheses(tokens)))
