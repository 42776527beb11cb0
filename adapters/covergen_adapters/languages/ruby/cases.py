"""Finds groups and cases: `describe` and `it`, and test classes with `def test_` or `test`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from covergen_adapters.languages.ruby.nodes import (
    METHODS,
    SCOPES,
    arguments,
    body,
    line_span,
    method_name,
    parts,
    receiver,
)
from covergen_core.api import Case, Document, Edit, Node, ancestors, descendants

_GROUP = re.compile(r"[xf]?(describe|context|feature)|example_group")
_EXAMPLE = re.compile(r"[xf]?(it|its|specify|example|scenario)|focus")
_INCLUSION = re.compile(r"include_examples|it_\w+")
_SHARED = ("shared_examples", "shared_examples_for", "shared_context")
_RUN_LATER = (
    "let",
    "let!",
    "subject",
    "subject!",
    "before",
    "after",
    "around",
    "define",
    "matcher",
    "setup",
    "teardown",
)


def is_group(document: Document, node: Node) -> bool:
    return (
        _GROUP.fullmatch(method_name(document, node)) is not None
        and node.child_by_field_name("block") is not None
        and document.text_of(receiver(node)) in ("", "RSpec", "::RSpec")
    )


def class_name(document: Document, node: Node) -> str:
    """A class or module's full name, however it is nested."""
    scopes = [each for each in (node, *ancestors(node)) if each.type in SCOPES]
    names = (document.text_of(scope.child_by_field_name("name")) for scope in reversed(scopes))
    return "::".join(names).rpartition("::::")[2].removeprefix("::")


def is_rspec(document: Document) -> bool:
    return bool(document.matches('((call receiver: (constant) @it) (#eq? @it "RSpec"))'))


def is_shared(document: Document, node: Node) -> bool:
    return method_name(document, node) in _SHARED


def case_nodes(document: Document) -> list[tuple[tuple[str, ...], Node]]:
    """Each example, or call that brings in examples, with its titles as they are written."""
    macros = {
        document.text_of(match["name"])
        for match in document.matches("(singleton_method name: (_) @name body: (_) @body)")
        if any(_is_example(document, node) for node in descendants(match["body"]))
    }
    has_test_methods = not is_rspec(document)

    def walk(node: Node, titles: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Node]]:
        name = method_name(document, node)
        if has_test_methods and _is_test_method(document, node):
            yield (*(titles or _scope_title(document, node)), _name_of(document, node)), node
            return
        if node.type in METHODS or name in _SHARED or name in _RUN_LATER:
            return
        if _is_example(document, node):
            yield (*(titles or _scope_title(document, node)), _example_title(document, node)), node
        elif receiver(node) is None and (name in macros or _INCLUSION.fullmatch(name)):
            yield (*titles, f"{name} {_title(document, node)}".strip()), node
        else:
            inner = titles
            if is_group(document, node):
                inner = (*(titles or _scope_title(document, node)), _title(document, node))
            for child in node.named_children:
                yield from walk(child, inner)

    return list(walk(document.root, ()))


def cases(document: Document) -> list[Case]:
    """Twins are numbered. The results of a loop or of shared examples are `name [1]` and so on."""
    found = []
    taken: set[tuple[str, ...]] = set()
    for written, node in case_nodes(document):
        titles = _unique(written, taken)
        start, end = line_span(document, node)
        pattern = re.escape(" > ".join(titles)) + r" \[\d+\]"
        lines = document.lines_of(node)
        found.append(Case(titles=titles, lines=lines, start=start, end=end, pattern=pattern))
    return found


def with_unique_titles(document: Document) -> str:
    """The file with a number added to each title that an earlier case of its group has."""
    return document.edited(retitle(document, Counter()))


def retitle(document: Document, kept: Counter[tuple[str, ...]]) -> Iterator[Edit]:
    """Edits that number the repeated titles, except for the first `kept[titles]` of each."""
    found = case_nodes(document)
    taken = {titles for titles, _ in found}
    seen: Counter[tuple[str, ...]] = Counter()
    for titles, node in found:
        seen[titles] += 1
        title = next(iter(arguments(node)), None)
        if seen[titles] <= max(1, kept[titles]):
            continue
        if node.type == "method" and (name := node.child_by_field_name("name")):
            stem = titles[-1].rstrip("?!")
            renamed = _unique((*titles[:-1], stem), taken | {(*titles[:-1], stem)}, "{}_{}")
            taken.add(renamed)
            yield Edit(name.start_byte, name.end_byte, renamed[-1])
        elif title is None or title.type != "string":
            continue
        elif _is_example(document, node) and method_name(document, node) != "its":
            suffix = _unique(titles, taken)[-1].removeprefix(titles[-1])
            yield Edit(title.end_byte - 1, title.end_byte - 1, suffix)


def _unique(
    titles: tuple[str, ...], taken: set[tuple[str, ...]], form: str = "{} ({})"
) -> tuple[str, ...]:
    unique, number = titles, 1
    while unique in taken:
        number += 1
        unique = (*titles[:-1], form.format(titles[-1], number))
    taken.add(unique)
    return unique


def _is_example(document: Document, node: Node) -> bool:
    if receiver(node) is not None:
        return False
    name = method_name(document, node)
    if name in ("skip", "pending", "test"):
        return node.child_by_field_name("block") is not None
    return _EXAMPLE.fullmatch(name) is not None


def _is_test_method(document: Document, node: Node) -> bool:
    """A class with no superclass, or one made inside a group, is a test's own helper."""
    if node.type != "method" or not _name_of(document, node).startswith("test_"):
        return False
    around = [each for each in ancestors(node) if each.type in SCOPES or is_group(document, each)]
    if not around or parts(node.child_by_field_name("parameters")):
        return False
    if around[0].type not in SCOPES:
        return True
    is_plain = around[0].type == "class" and not around[0].child_by_field_name("superclass")
    return not is_plain and all(each.type in SCOPES for each in around)


def _name_of(document: Document, method: Node) -> str:
    return document.text_of(method.child_by_field_name("name"))


def _scope_title(document: Document, node: Node) -> tuple[str, ...]:
    """A module around `describe` is only a namespace, and no part of a title."""
    scope = next((each for each in ancestors(node) if each.type in SCOPES), None)
    if scope is None or (scope.type == "module" and node.type != "method"):
        return ()
    return (class_name(document, scope),)


def _title(document: Document, node: Node) -> str:
    given = [a for a in arguments(node) if a.type not in ("pair", "hash", "block_argument")]
    words = [
        "".join(map(document.text_of, word.named_children))
        if word.type == "string"
        else document.text_of(word)
        for index, word in enumerate(given[:2])
        if index == 0 or word.type != "simple_symbol"
    ]
    return " ".join(" ".join(words).split())


def _example_title(document: Document, node: Node) -> str:
    """An example without a title is named by its code, which moves with it."""
    title = _title(document, node)
    if title and method_name(document, node) != "its":
        return title
    code = " ".join("; ".join(map(document.text_of, body(node))).split())
    return f"{title} {code}".strip()[:160] or "example"
