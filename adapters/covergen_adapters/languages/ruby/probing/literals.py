"""Values worth trying: those that the code mentions, and the calls that its documentation shows."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from covergen_adapters.languages.probing.examples import Code, Data
from covergen_adapters.languages.probing.patterns import samples_of
from covergen_adapters.languages.ruby.nodes import METHODS, arguments, method_name, parts
from covergen_core.api import Document, Node, Scalar, descendants

_WORDS = {"true": True, "false": False, "nil": None}
_MOST_DEFINITIONS = 20
_MOST_FROM_EACH = 150


def literals_in(document: Document, starts: Sequence[Node]) -> list[Scalar]:
    """Those in `starts`, and then those in the methods and constants that they use."""
    defined = {
        document.text_of(node.child_by_field_name("name") or node.child_by_field_name("left")): node
        for node in descendants(document.root)
        if node.type in METHODS or (node.type == "assignment" and parts(node)[0].type == "constant")
    }
    found: list[Scalar] = []
    reached = list(starts)
    for top in reached:
        own: list[Scalar] = []
        for node in _telling(document, top):
            own += _literals_of(document, node, defined)
            used = defined.get(document.text_of(node)) if not parts(node) else None
            if used and used not in reached and len(reached) < _MOST_DEFINITIONS:
                reached.append(used)
        found += list(dict.fromkeys(own))[:_MOST_FROM_EACH]
    return list(dict.fromkeys(found))


def documented_arguments(document: Document, lines: Iterable[str]) -> Iterator[list[Data]]:
    """The arguments of the call that each line starts with."""
    for line in lines:
        snippet = document.reparse(re.split(r" +(?:#|=> .*[^})]$)", line)[0])
        calls = [n for n in descendants(snippet.root) if n.type == "call" and n.start_byte == 0]
        if calls and not calls[-1].has_error:
            given = arguments(calls[-1])
            pairs = [node for node in given if node.type == "pair"]
            plain = [_data(snippet, node) for node in given if node not in pairs]
            yield [*plain, _hash(snippet, pairs)] if pairs else plain


def _telling(document: Document, top: Node) -> Iterator[Node]:
    pending = [top]
    while pending:
        node = pending.pop()
        if method_name(document, node) not in ("raise", "fail", "warn"):
            yield node
            pending += reversed(node.named_children)


def _literals_of(document: Document, node: Node, defined: dict[str, Node]) -> list[Scalar]:
    text = document.text_of(node)
    if node.type == "regex":
        return [*samples_of(_pattern(document, node, defined, 0))]
    if node.type in ("string", "bare_string") and not any(
        p.type == "interpolation" for p in parts(node)
    ):
        inside = "".join(map(document.text_of, parts(node)))
        with suppress(ValueError):
            return [json.loads(f'"{inside}"') if text.startswith('"') else inside]
        return [inside]
    if node.type in ("integer", "float", "unary"):
        with suppress(ValueError):
            return [float(text) if "." in text else int(text, 0)]
    return []


def _pattern(document: Document, node: Node, defined: dict[str, Node], depth: int) -> str:
    """A regular expression's text, with the constants in it filled in."""
    text = ""
    for part in parts(node):
        if part.type != "interpolation":
            text += document.text_of(part)
        elif depth < 5 and (constant := defined.get(document.text_of(part)[2:-1])):
            text += f"(?:{_pattern(document, parts(constant)[-1], defined, depth + 1)})"
    flags = re.search(r"\W([a-z]*)$", document.text_of(node))
    return re.sub(r"(?<!\\)(\s+|#.*)", "", text) if flags and "x" in flags[1] else text


def _data(document: Document, node: Node) -> Data:
    if node.type == "array":
        return [_data(document, item) for item in parts(node)]
    if node.type == "hash":
        return _hash(document, parts(node))
    if node.type in _WORDS:
        return _WORDS[node.type]
    found = _literals_of(document, node, {}) if node.type != "regex" else []
    return next(iter(found), Code(document.text_of(node)))


def _hash(document: Document, pairs: Sequence[Node]) -> Data:
    found: dict[str, Data] = {}
    for pair in pairs:
        key = document.text_of(pair.child_by_field_name("key"))
        name = key[1:-1] if key.startswith(("'", '"')) else f"{key.lstrip(':')}:"
        found[name] = _data(document, pair.child_by_field_name("value") or pair)
    return found
