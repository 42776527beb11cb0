"""Finds the public method by which a spec reaches a target, and writes calls of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from covergen_adapters.languages.probing.hints import is_buildable
from covergen_adapters.languages.probing.shapes import code
from covergen_adapters.languages.ruby.nodes import METHODS
from covergen_adapters.languages.ruby.probing.signatures import Signatures
from covergen_adapters.languages.ruby.probing.values import argument_list, called, written
from covergen_core.api import Call, Document, Node, Parameter, Shape, Target, descendants

Described = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Entry:
    owner: str
    name: str
    method: Node
    receiver: Shape | None
    own: tuple[Parameter, ...]
    constructor: Node | None = None
    """The receiver's, if it is in the same file."""
    is_target: bool

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return (Parameter("self", self.receiver), *self.own) if self.receiver else self.own

    @property
    def assigns(self) -> bool:
        return re.fullmatch(r"(\w+|\[\])=", self.name) is not None

    def held(self, call: Call) -> str:
        """The object that is called."""
        return written(call[0]) if self.receiver and call[0] else self.owner

    def arguments(self, call: Call) -> tuple[list[str], str]:
        return argument_list([each.name for each in self.own], call[bool(self.receiver) :])

    def code(self, call: Call, holder: str) -> str:
        given, block = self.arguments(call)
        name = self.name
        if name == "[]" or (name == "[]=" and given):
            value = f" = {given.pop()}" if self.assigns else ""
            return f"{holder}[{', '.join(given)}]{value}"
        if self.assigns:
            return f"{holder}.{name[:-1]} = {', '.join(given)}"
        if re.fullmatch(r"\W+", name):
            return f"{holder} {name} {given[0]}" if given else f"{name[0]}{holder}"
        return called(name if self.owner == "Object" else f"{holder}.{name}", given, block)


def methods_of(document: Document) -> list[Node]:
    return [node for node in descendants(document.root) if node.type in METHODS]


def entry_for(
    document: Document,
    target: Target,
    public: Sequence[Described],
    signatures_for: Callable[[str], Signatures],
) -> Entry | None:
    """The target itself if a spec can call it, or else its nearest caller that a spec can."""
    methods, line = methods_of(document), (target.uncovered or target.lines)[0]
    pending = [node for node in methods if line in document.lines_of(node)][:1]
    for method in pending:  # It grows, nearest callers first.
        ways = [each for each in public if each["line"] == document.line_at(method.start_byte)]
        for way in sorted(ways, key=lambda each: (each["kind"] != "singleton", len(each["owner"]))):
            if entry := _entry(document, method, way, signatures_for, method is pending[0]):
                return entry
        name = document.text_of(method.child_by_field_name("name"))
        mention = re.compile(
            rf"(?<![\w@]){re.escape('new' if name == 'initialize' else name)}(?!\w)"
        )
        pending += [m for m in methods if m not in pending and mention.search(document.text_of(m))]
    return None


def _entry(
    document: Document,
    method: Node,
    way: Described,
    signatures_for: Callable[[str], Signatures],
    is_target: bool,
) -> Entry | None:
    is_new, hosts = way["name"] == "initialize", way.get("hosts")
    owner = hosts[0] if hosts and way["owner"] != "Object" else way["owner"]
    signatures, receiver = signatures_for(owner), None
    if way["kind"] == "mixin" and not hosts:
        receiver = code(f"Object.new.extend({owner})")
    elif way["kind"] != "singleton" and not is_new and owner != "Object":
        receiver = signatures.instance(owner)
    own = tuple(signatures.parameters(document, method))
    needed = [*filter(None, [receiver]), *(each.shape for each in own if not each.optional)]
    if (is_new and not hosts) or not all(map(is_buildable, needed)):
        return None
    home, constructor = (receiver and signatures.constructor(owner)) or (None, None)
    return Entry(
        owner=owner,
        name="new" if is_new else way["name"],
        method=method,
        receiver=receiver,
        own=own,
        constructor=constructor if home is document else None,
        is_target=is_target,
    )
