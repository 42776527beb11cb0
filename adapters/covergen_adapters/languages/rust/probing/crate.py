"""What a crate declares, and how a test in one of its modules names it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from covergen_adapters.languages.probing.reading import Place
from covergen_adapters.languages.rust.imports import uses_of
from covergen_adapters.languages.rust.items import Item, items_in
from covergen_adapters.languages.rust.probing.types import (
    UNKNOWN,
    Type,
    generics_of,
    meeting,
    parse_type,
    type_of,
)
from covergen_core.api import Document, Node

Module = tuple[str, ...]
_TYPES = ("struct_item", "enum_item", "type_item", "trait_item")
_DEEPEST_ALIAS = 8
_FOREIGN = ("std", "core", "alloc", "fmt", "io")


@dataclass(frozen=True)
class Member:
    """An item, and where it stands."""

    document: Document
    item: Item
    module: Module
    block: Member | None = None
    """The `impl` or `trait` around it."""

    @property
    def node(self) -> Node:
        return self.item.node

    def type(self, field: str = "type") -> Type:
        return type_of(self.document, self.node, field)

    def derives(self, name: str) -> bool:
        return any(re.match(rf"derive\(.*\b{name}\b", each) for each in self.item.attributes)

    @property
    def public(self) -> bool:
        return bool(self.trait) or self.document.text_of(self.node).startswith("pub ")

    @property
    def trait(self) -> Type | None:
        """The trait that a function belongs to."""
        if self.block and self.block.item.kind == "trait_item":
            return Type(self.block.item.name)
        is_trait_impl = self.block and self.block.node.child_by_field_name("trait")
        return self.block.type("trait") if self.block and is_trait_impl else None


class Crate:
    """Seen from the test module under `here`."""

    def __init__(self, documents: Mapping[Module, Document], here: Module) -> None:
        self.documents, self.here = documents, here
        self.members = [m for path, d in documents.items() for m in _members(d, d.root, path)]
        self.index: dict[str, list[Place]] = defaultdict(list)
        self._types: dict[str, list[Member]] = defaultdict(list)
        self._owned: dict[str, list[Member]] = defaultdict(list)
        for member in self.members:
            self.index[member.item.name].append((member.document, member.node))
            if member.block:
                self._owned[member.block.type().name].append(member)
            elif member.item.kind in _TYPES:
                self._types[member.item.name].append(member)
        own = documents[here]
        items = items_in(own, own.root)
        self.in_scope = {item.name for item in items}
        self.in_scope |= {use.name for item in items for use in uses_of(own, item)}
        self.has_std = "#![no_std]" not in documents[()].text

    def declaration(self, wanted: Type) -> Member | None:
        if set(wanted.path[:1]) & set(_FOREIGN):
            return None
        module = wanted.path[-1:] or self.here[-1:]
        return min(
            self._types.get(wanted.name, ()), key=lambda m: m.module[-1:] != module, default=None
        )

    def members_of(self, owner: str) -> list[Member]:
        """What stands in the `impl` blocks of a type."""
        return self._owned.get(owner, [])

    def name_of(self, member: Member) -> str:
        name = member.item.name
        if member.module == self.here or (name in self.in_scope and len(self._types[name]) == 1):
            return name
        return "::".join(["crate", *member.module, name])

    def standard(self, module: str, name: str) -> str:
        imported = name in self.in_scope and not self._types.get(name)
        return name if imported else f"std::{module}::{name}"

    def sees(self, member: Member, node: Node) -> bool:
        """Whether a function or a field of this member is within reach."""
        public = any(child.type == "visibility_modifier" for child in node.children)
        return public or self.here[: len(member.module)] == member.module

    def scope_of(self, function: Member, owner: Type | None = None) -> dict[str, Type]:
        """The plain type for `Self`, and for each type parameter that a function can name."""
        block, types = function.block, dict[str, Type]()
        bounds = generics_of(block.document, block.node) if block else {}
        for name, own in generics_of(function.document, function.node).items():
            bounds[name] = bounds.get(name, []) + own
        bounds.pop("Self", None)
        types = {name: self.meeting(own) for name, own in bounds.items()}
        if block and owner:
            named = zip(block.type().arguments, owner.arguments, strict=False)
            types |= {declared.name: given for declared, given in named if declared.name in types}
        for _ in range(2):
            types = {name: each.substituted(types) for name, each in types.items()}
        if block and block.item.kind == "trait_item":
            types["Self"] = self.meeting([Type(block.item.name)])
        elif block:
            types["Self"] = block.type().substituted(types)
            for member in self.members_of(block.type().name):
                if member.block is block and member.item.kind == "type_item":
                    types[f"Self::{member.item.name}"] = member.type().substituted(types)
        return types

    def meeting(self, bounds: list[Type]) -> Type:
        traits = {bound.name for bound in bounds if self.declaration(bound)}
        if not traits:
            return (meeting(bounds) or Type("i32")).standing_in()
        blocks = (m for m in self.members if m.item.kind == "impl_item")
        owners = (m for m in blocks if m.type("trait").name in traits)
        plain = (m.type().standing_in() for m in owners if not generics_of(m.document, m.node))
        return next(plain, UNKNOWN)

    def unaliased(self, given: Type) -> Type:
        for _ in range(_DEEPEST_ALIAS):
            alias = self.declaration(given)
            if alias is None or alias.item.kind != "type_item":
                break
            given = alias.type().substituted(self.arguments_for(alias, given))
            if given.name == alias.item.name:
                return replace(given, path=("std",))
        return given

    def arguments_for(self, declaration: Member, given: Type) -> dict[str, Type]:
        names = generics_of(declaration.document, declaration.node)
        return {"Self": given, **dict(zip(names, given.arguments, strict=False))}


def fields_of(document: Document, node: Node) -> list[tuple[str, Type, Node]]:
    """Those of a struct or a variant: a name if it has one, a type, and what holds its `pub`."""
    body = node.child_by_field_name("body")
    if body and body.type == "ordered_field_declaration_list":
        types = body.children_by_field_name("type")
        return [("", parse_type(document.text_of(each)), body) for each in types]
    declared = [n for n in body.named_children if n.type == "field_declaration"] if body else []
    return [
        (document.text_of(n.child_by_field_name("name")), type_of(document, n), n) for n in declared
    ]


def variants_of(member: Member) -> dict[str, Node]:
    body = member.node.child_by_field_name("body")
    return {
        member.document.text_of(node.child_by_field_name("name")): node
        for node in (body.named_children if body else ())
        if node.type == "enum_variant"
    }


def construction(name: str, fields: list[tuple[str, str]]) -> str:
    """A struct or a variant, from each field's name and code."""
    if fields and fields[0][0]:
        return f"{name} {{ {', '.join(f'{field}: {code}' for field, code in fields)} }}"
    return f"{name}({', '.join(code for _, code in fields)})" if fields else name


def _members(
    document: Document, container: Node, module: Module, block: Member | None = None
) -> Iterator[Member]:
    for item in items_in(document, container):
        if item.only_in_tests:
            continue
        member, body = Member(document, item, module, block), item.node.child_by_field_name("body")
        yield member
        if body and item.kind == "mod_item":
            yield from _members(document, body, (*module, item.name))
        elif body and item.kind in ("impl_item", "trait_item"):
            yield from _members(document, body, module, member)
