"""The tests of a file, as pytest and unittest would collect them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from covergen_adapters.languages.python import nodes
from covergen_core.api import Case, Document, Node

_FIXTURE = re.compile(r"@[\w.]*(fixture|property)\b")
_TEST_CLASS = re.compile(r"^Test|Tests?$|TestCase$")
_TEST_BASE = re.compile(r"Test|Case$")
_CONDITIONAL = {"if_statement", "elif_clause", "else_clause", "try_statement", "block"}


def cases_in(document: Document) -> list[Case]:
    classes = [node for node in _definitions(document.root) if nodes.is_class(node)]
    lineage = {name_of(document, node): _bases(document, node) for node in classes}
    found = []
    for node, titles in written_tests(document):
        groups = _collected_as(titles[:-1], lineage)
        if not groups:
            continue
        names = "|".join(re.escape(" > ".join((*group, titles[-1]))) for group in groups)
        start, end = nodes.extent(document, node)
        found.append(
            Case(
                titles=titles,
                lines=document.lines_of(node),
                start=start,
                end=end,
                pattern=rf"(?:{names})(?:\[.*\])?",
            )
        )
    return found


def written_tests(
    document: Document, scope: Node | None = None, groups: tuple[str, ...] = ()
) -> Iterator[tuple[Node, tuple[str, ...]]]:
    """Each function that is named like a test, with its titles."""
    for node in _definitions(scope or document.root):
        titles = (*groups, name_of(document, node))
        if nodes.is_class(node):
            if body := nodes.undecorated(node).child_by_field_name("body"):
                yield from written_tests(document, body, titles)
        elif is_test(document, node):
            yield node, titles


def is_test(document: Document, node: Node) -> bool:
    return (
        nodes.undecorated(node).type == "function_definition"
        and name_of(document, node).startswith("test")
        and not any(_FIXTURE.match(text) for text in nodes.decorators(document, node))
    )


def holds_tests(document: Document, node: Node) -> bool:
    """Whether the statement is a test, or a class with one."""
    if nodes.is_class(node):
        return any(holds_tests(document, member) for member in nodes.members(node))
    return is_test(document, node)


def name_of(document: Document, definition: Node) -> str:
    return nodes.field(document, nodes.undecorated(definition), "name")


def _definitions(scope: Node) -> Iterator[Node]:
    for node in nodes.parts(scope):
        if nodes.is_definition(node):
            yield node
        elif node.type in _CONDITIONAL:
            yield from _definitions(node)


def _bases(document: Document, node: Node) -> list[str]:
    listed = nodes.undecorated(node).child_by_field_name("superclasses")
    return [document.text_of(base) for base in nodes.parts(listed)]


def _collected_as(groups: tuple[str, ...], lineage: dict[str, list[str]]) -> list[tuple[str, ...]]:
    """The groups that a method is reported under: its own class, and those that inherit it."""
    if not groups:
        return [()]
    heirs = [name for name in lineage if groups[0] in _ancestry(name, lineage)]
    return [
        (name, *groups[1:])
        for name in dict.fromkeys([groups[0], *heirs])
        if _TEST_CLASS.search(name) or any(map(_TEST_BASE.search, _ancestry(name, lineage)))
    ]


def _ancestry(name: str, lineage: dict[str, list[str]]) -> list[str]:
    found = list(lineage.get(name, ()))
    for base in found:
        found.extend(older for older in lineage.get(base, ()) if older not in found)
    return found
