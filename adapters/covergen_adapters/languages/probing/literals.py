"""Gathers the numbers and text that a function, and all that it names, has in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from covergen_adapters.languages.probing.patterns import samples_of
from covergen_adapters.languages.probing.reading import Place, Reader, comment_above
from covergen_core.api import Document, Node, Scalar

_MOST_DEFINITIONS = 30
_MOST_FROM_EACH = 150
_IS_PATTERN = re.compile(r"^\^.|\\[dws][+*{]|\[[^]]*\w-\w[^]]*\]|\(\?[:Pi]")
_QUOTED = re.compile(r'"((?:[^"\\\n]|\\.){1,60})"')


def literals_near(reader: Reader, starts: Iterable[Place]) -> list[Scalar]:
    """Those in `starts`, and then those in the definitions that they use, nearest first."""
    reached = list(starts)
    found: list[Scalar] = []
    for document, top in reached:
        # What the comment above it quotes is often a valid input.
        own: list[Scalar] = [*_QUOTED.findall(comment_above(document, top))[:12]]
        pending = [top]
        while pending:
            node = pending.pop()
            roles = reader.roles(document).get(node, {})
            if "untelling" in roles:
                continue
            pending += reversed(node.named_children)
            if "pattern" in roles:
                own += samples_of(_pattern(reader, document, node))
            elif roles.keys() & {"text", "raw", "number", "operation"}:
                own += _plain(reader, document, node)
            elif "name" in roles and len(reached) < _MOST_DEFINITIONS:
                used = reader.definitions(document, document.text_of(node))
                reached += [each for each in used if each not in reached]
        found += list(dict.fromkeys(own))[:_MOST_FROM_EACH]
    return list(dict.fromkeys(found))


def _plain(reader: Reader, document: Document, node: Node) -> Iterator[Scalar]:
    data = reader.data(document, node)
    if isinstance(data, str) and _IS_PATTERN.search(data):
        yield from samples_of(data)
    elif isinstance(data, str | int | float):
        yield data


def _pattern(reader: Reader, document: Document, node: Node, depth: int = 0) -> str:
    """A regular expression's text, with the constants in it filled in."""

    def constant(name: re.Match[str]) -> str:
        found = reader.definitions(document, name[1])[: depth < 5]
        return "".join(f"(?:{_pattern(reader, *place, depth + 1)})" for place in found)

    written = re.fullmatch(r"(?s)(?:%r)?\W(.*)\W([a-z]*)", document.text_of(node))
    text, flags = written.groups() if written else ("", "")
    text = re.sub(r"#\{(.*?)\}", constant, text)
    return re.sub(r"(?<!\\)(\s+|#.*)", "", text) if "x" in flags else text
