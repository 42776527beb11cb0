"""Removes the helpers that only a dropped case used."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from covergen_core.api import Document, Language, Node, descendants

_WORD = re.compile(r"[\w$]+")
_PROSE = re.compile(r"\w \w")

_Span = tuple[int, int]


def without_orphans(
    language: Language, rest: Document, whole: Document, remove: Callable[[Document, Node], str]
) -> str:
    """`rest`, less each `@helper` of `helpers.scm` whose `@name` was in use only in `whole`.

    A helper that nothing ever named, such as a hook, is the runner's to call, and stays.
    """
    once_used = _used(language, whole)
    while True:
        used = _used(language, rest)
        orphans = (
            node
            for node, names in _helpers(language, rest).values()
            if names & once_used and not names & used and not _is_a_whole_body(node)
        )
        if (orphan := next(orphans, None)) is None:
            return rest.text
        rest = rest.reparse(remove(rest, orphan))


def _helpers(language: Language, document: Document) -> dict[_Span, tuple[Node, set[str]]]:
    found: dict[_Span, tuple[Node, set[str]]] = {}
    for match in language.query(document, "helpers"):
        node, name = match["helper"], _WORD.findall(document.text_of(match["name"]))[:1]
        found.setdefault((node.start_byte, node.end_byte), (node, set()))[1].update(name)
    return found


def _used(language: Language, document: Document) -> set[str]:
    """The words outside the helpers of that name, and the names of helpers that hold a case."""
    helpers, cases = _helpers(language, document), language.cases(document)
    used: set[str] = set()
    places: dict[str, list[_Span]] = {}
    for (start, end), (_, names) in helpers.items():
        if any(case.start < end and start < case.end for case in cases):
            used |= names
        for name in names:
            places.setdefault(name, []).append((start, end))
    for word, offset in _words(document):
        if not any(start <= offset < end for start, end in places.get(word, ())):
            used.add(word)
    return used


def _words(document: Document) -> Iterator[tuple[str, int]]:
    """A string may name a fixture or a type, unless it is a sentence."""
    for node in descendants(document.without_comments().root):
        if not node.children and not _PROSE.search(text := document.text_of(node)):
            yield from ((word, node.start_byte) for word in _WORD.findall(text))


def _is_a_whole_body(node: Node) -> bool:
    body = node.parent
    return body is not None and body.parent is not None and len(body.named_children) == 1
