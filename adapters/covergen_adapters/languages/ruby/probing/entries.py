"""Finds the methods of a source that a spec can call, and writes calls of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from covergen_adapters.languages.probing.entries import Entry, Member
from covergen_adapters.languages.probing.hints import is_buildable
from covergen_adapters.languages.probing.shapes import code
from covergen_adapters.languages.ruby.nodes import METHODS
from covergen_adapters.languages.ruby.probing import values
from covergen_adapters.languages.ruby.probing.signatures import Signatures
from covergen_core.api import Call, Document, Node, descendants

Described = Mapping[str, Any]


class RubyEntry(Entry):
    written = staticmethod(values.written)

    def code(self, receiver: str, given: Call) -> str:
        texts, block = values.argument_list([each.name for each in self.own], given)
        name, holder = self.title[1:], receiver or self.owner
        if name == "[]" or (name == "[]=" and texts):
            value = f" = {texts.pop()}" if name == "[]=" else ""
            return f"{holder}[{', '.join(texts)}]{value}"
        if re.fullmatch(r"\w+=", name):
            return f"{holder}.{name[:-1]} = {', '.join(texts)}"
        if re.fullmatch(r"\W+", name):
            return f"{holder} {name} {texts[0]}" if texts else f"{name[0]}{holder}"
        return values.called(name if self.owner == "Object" else f"{holder}.{name}", texts, block)


def members_of(
    document: Document, public: Sequence[Described], signatures: Signatures
) -> Iterator[Member]:
    def entry(method: Node, ways: Sequence[Described]) -> Entry | None:
        return next(filter(None, (_entry(document, method, w, signatures) for w in ways)), None)

    for method in (node for node in descendants(document.root) if node.type in METHODS):
        ways = [each for each in public if each["line"] == document.line_at(method.start_byte)]
        ways.sort(key=lambda each: (each["kind"] != "singleton", len(each["owner"])))
        name = document.text_of(method.child_by_field_name("name"))
        names = ["new" if name == "initialize" else name]
        yield Member(names, method, not ways, cache(partial(entry, method, ways)))


def _entry(
    document: Document, method: Node, way: Described, signatures: Signatures
) -> Entry | None:
    is_new, hosts, receiver = way["name"] == "initialize", way.get("hosts"), None
    owner = signatures.owner = hosts[0] if hosts and way["owner"] != "Object" else way["owner"]
    if way["kind"] == "mixin" and not hosts:
        receiver = code(f"Object.new.extend({owner})")
    elif way["kind"] != "singleton" and not is_new and owner != "Object":
        receiver = signatures.instance(owner)
    own = tuple(signatures.parameters(document, method))
    needed = [*filter(None, [receiver]), *(each.shape for each in own if not each.optional)]
    if (is_new and not hosts) or not all(map(is_buildable, needed)):
        return None
    home, constructor = (receiver and signatures.constructor(owner)) or (None, None)
    return RubyEntry(
        name=owner.rpartition(":")[2] if is_new else way["name"],
        owner=owner,
        title=".new" if is_new else ("#" if receiver or owner == "Object" else ".") + way["name"],
        function=method,
        receiver=receiver,
        own=own,
        constructs=is_new,
        constructor=constructor if home is document else None,
    )
