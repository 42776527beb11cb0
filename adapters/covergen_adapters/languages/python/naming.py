"""Gives things in a spec names that nothing else there has."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import count

from covergen_adapters.languages.fingerprints import Fingerprint, fingerprint
from covergen_adapters.languages.python import nodes
from covergen_adapters.languages.python.cases import holds_tests, name_of
from covergen_core.api import Document, Edit, Node, ancestors

_NAMES_IN_STRINGS = """
(call
  function: (attribute attribute: (identifier) @_by)
  arguments: (argument_list) @arguments
  (#match? @_by "^(usefixtures|getfixturevalue|parametrize)$"))
"""


def is_fixture(document: Document, node: Node) -> bool:
    return any(re.match(r"@(\w+\.)?fixture\b", each) for each in nodes.decorators(document, node))


def code_of(document: Document, statement: Node) -> Fingerprint:
    """Less docstrings and, for a fixture, less what pytest does not read."""
    if not is_fixture(document, statement):
        return fingerprint(document, statement, nodes.is_docstring)
    fixture = nodes.undecorated(statement)
    # `@fixture` is `@fixture()`, and a parameter is known by its name alone.
    marks = (mark.removesuffix("()") for mark in nodes.decorators(document, statement))
    parameters = nodes.parts(fixture.child_by_field_name("parameters"))
    return (
        *(word for mark in marks for word in re.findall(r"\w+|\W", mark.replace("'", '"'))),
        document.text_of(fixture.children[0]),
        nodes.field(document, fixture, "name"),
        *(re.sub(r":[^=]*", "", document.code_of(each)) for each in parameters),
        *fingerprint(document, fixture.child_by_field_name("body") or fixture, nodes.is_docstring),
    )


def unique(name: str, taken: set[str]) -> str:
    """`name`, numbered if it is taken. The result is taken from then on."""
    joint = "" if name[:1].isupper() and not name.isupper() else "_"
    numbered = (f"{name}{joint}{number}" for number in count(2))
    free = name if name not in taken else next(n for n in numbered if n not in taken)
    taken.add(free)
    return free


def renamed(document: Document, names: Mapping[str, str]) -> Document:
    """Rename module-level names, and the parameters and strings that ask for them as fixtures."""
    if not names:
        return document
    edits = [
        Edit(node.start_byte, node.end_byte, names[document.text_of(node)])
        for node in nodes.references(document)
        if document.text_of(node) in names and not _names_a_member(node)
    ]
    for match in document.matches(_NAMES_IN_STRINGS):
        given = nodes.parts(match["arguments"])
        for argument in given[:1] if document.text_of(match["_by"]) == "parametrize" else given:
            for text in document.matches("(string_content) @text", argument):
                edits.append(_renamed_list(document, text["text"], names))
    return document.reparse(document.edited(edits))


def with_unique_tests(document: Document) -> Document:
    """Number the tests that a later namesake would silently replace."""
    edits = _numbered(document, nodes.parts(document.root))
    return document.reparse(document.edited(edits)) if edits else document


def _numbered(document: Document, scope: list[Node]) -> list[Edit]:
    taken = {name for node in scope for name in nodes.defined_names(document, node)}
    seen, edits = set(), []
    for node in scope:
        title = nodes.undecorated(node).child_by_field_name("name")
        if title is None or not holds_tests(document, node):
            continue
        if (name := name_of(document, node)) in seen:
            edits.append(Edit(title.start_byte, title.end_byte, unique(name, taken)))
        seen.add(name)
        if nodes.is_class(node):
            edits += _numbered(document, nodes.members(node))
    return edits


def _renamed_list(document: Document, text: Node, names: Mapping[str, str]) -> Edit:
    words = document.text_of(text).split(",")
    changed = (word.replace(word.strip(), names.get(word.strip(), word.strip())) for word in words)
    return Edit(text.start_byte, text.end_byte, ",".join(changed))


def _names_a_member(node: Node) -> bool:
    """Whether this declares a method or class attribute, which is reached through a dot."""
    declared = nodes.is_field(node, "name") or nodes.is_field(node, "left")
    if not declared or node.parent is None or not node.parent.type.endswith(("definition", "ment")):
        return False
    scopes = (a.type for a in ancestors(node.parent) if a.type != "decorated_definition")
    return next((s for s in scopes if s.endswith("_definition")), "") == "class_definition"
