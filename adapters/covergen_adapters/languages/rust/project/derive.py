"""Implements the run-time nudge for a crate's own structs and enums."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from covergen_adapters.languages.rust.items import COMMENTS, Item, items_in, items_under, words_in
from covergen_adapters.languages.rust.outputs import SUPPORT
from covergen_core.api import Document, Edit, Node, descendants

MARK = f"{SUPPORT}::Nudge for"
_TYPES = ("struct_item", "enum_item", "type_item")


@dataclass(frozen=True)
class _Variant:
    name: str
    fields: list[str]

    def pattern(self) -> str:
        bindings = "".join(f"{name}: field_{n}, " for n, name in enumerate(self.fields))
        return f"Self::{self.name} {{ {bindings}.. }}"

    def sample(self) -> str:
        values = ", ".join(f"{name}: {SUPPORT}::sample()?" for name in self.fields)
        return f"(|| {SUPPORT}::made(Self::{self.name} {{ {values} }}))()"

    def each(self, function: str) -> str:
        return _any(function, (f"field_{n}" for n in range(len(self.fields))))


def declared_types(document: Document) -> list[Item]:
    if not re.search(rb"\b(struct|enum|type)\b", document.data):
        return []
    return [item for _, item in items_under(document, document.root) if item.kind in _TYPES]


def implementation(document: Document, item: Item) -> Edit | None:
    """It goes on the type's last line, where private fields are in reach and no line moves."""
    body = item.node.child_by_field_name("body")
    if body is None or any("packed" in attribute for attribute in item.attributes):
        return None
    methods = _for_enum(document, body) if item.kind == "enum_item" else _for_struct(document, body)
    if not methods:
        return None
    conditions = [
        _one_line(document, part)
        for part in item.parts
        if re.match(r"#\[\s*cfg\(", document.text_of(part))
    ]
    parameters, arguments = _generics(document, item.node)
    bounds = [_one_line(document, c) for c in item.node.children if c.type == "where_clause"]
    header = [*conditions, f"impl{parameters} {MARK} {item.name}{arguments}", *bounds]
    return Edit(item.node.end_byte, item.node.end_byte, f" {' '.join(header)} {{ {methods} }}")


def reachable(
    types: Iterable[tuple[Document, Item]], words: set[str]
) -> list[tuple[Document, Item]]:
    """The types that `words` name, and those that they are made of."""
    pending, found = list(types), []
    while named := [entry for entry in pending if entry[1].name in words]:
        pending = [entry for entry in pending if entry[1].name not in words]
        words = words.union(*(words_in(document, item.node) for document, item in named))
        found += named
    return found


def _for_struct(document: Document, body: Node) -> str:
    places = [f"&mut self.{name}" for name in _fields(document, body) or ()]
    return (
        f"fn covergen_nudge(&mut self) -> bool {{ {_any('change', places)} }} "
        f"fn covergen_reclass(&mut self) -> bool {{ {_any('reclass', places)} }}"
    )


def _for_enum(document: Document, body: Node) -> str:
    variants = []
    for item in items_in(document, body):
        inner = item.node.child_by_field_name("body")
        fields = _fields(document, inner) if inner else []
        hidden = item.name.startswith("_") or any(a.startswith("cfg") for a in item.attributes)
        if fields is not None and not hidden:
            variants.append(_Variant(item.name, fields))
    if not variants:
        return ""
    nudges, reclasses = [], []
    for index, variant in enumerate(variants):
        others = variants[index + 1 :] + variants[:index]
        swap = f"{SUPPORT}::put(self, {_first_sample(others)})" if others else "false"
        nudges.append(
            f"{variant.pattern()} => {variant.each('change') if variant.fields else swap},"
        )
        reclasses.append(f"Self::{variant.name} {{ .. }} => {swap},")
    nudge, reclass = (
        f"match self {{ {' '.join(arms)} _ => false }}" for arms in (nudges, reclasses)
    )
    return (
        f"fn covergen_nudge(&mut self) -> bool {{ {nudge} }} "
        f"fn covergen_reclass(&mut self) -> bool {{ ({reclass}) || {SUPPORT}::change(self) }} "
        f"fn covergen_sample() -> {SUPPORT}::Sample<Self> {{ {_first_sample(variants)} }}"
    )


def _first_sample(variants: list[_Variant]) -> str:
    """A value of one of the variants. One without fields can always be made."""
    plain = [variant for variant in variants if not variant.fields]
    first, *rest = plain[:1] or variants[:4]
    return first.sample() + "".join(f".or_else(|| {variant.sample()})" for variant in rest)


def _fields(document: Document, body: Node) -> list[str] | None:
    """Their names or positions; None where some exist only in certain builds."""
    if re.search(r"#\[\s*cfg\(", document.text_of(body)):
        return None
    if body.type == "ordered_field_declaration_list":
        return [str(n) for n, _ in enumerate(body.children_by_field_name("type"))]
    return [item.name for item in items_in(document, body)]


def _generics(document: Document, node: Node) -> tuple[str, str]:
    declared = node.child_by_field_name("type_parameters")
    parameters, arguments = [], []
    for parameter in declared.named_children if declared else ():
        if name := parameter.child_by_field_name("name"):
            default = next((c.start_byte for c in parameter.children if c.type == "="), None)
            parameters.append(_one_line(document, parameter, default))
            arguments.append(document.text_of(name))
    if not parameters:
        return "", ""
    return f"<{', '.join(parameters)}>", f"<{', '.join(arguments)}>"


def _any(function: str, places: Iterable[str]) -> str:
    return " | ".join(f"{SUPPORT}::{function}({place})" for place in places) or "false"


def _one_line(document: Document, node: Node, end: int | None = None) -> str:
    text = document.data[node.start_byte : end or node.end_byte].decode()
    for comment in (inner for inner in descendants(node) if inner.type in COMMENTS):
        text = text.replace(document.text_of(comment), " ")
    return " ".join(text.split())
