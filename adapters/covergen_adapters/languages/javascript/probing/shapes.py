"""Turns TypeScript's types into shapes. A type that it cannot be sure of is never guessed at."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from covergen_adapters.languages.javascript.nodes import field, kind, parts, string_value
from covergen_adapters.languages.javascript.probing import values
from covergen_adapters.languages.javascript.probing.modules import Declared, Module
from covergen_adapters.languages.probing.hints import BOOL, INT, TEXT, UNKNOWN, is_buildable
from covergen_adapters.languages.probing.shapes import (
    IMPOSSIBLE,
    NUMBER,
    alternatives,
    any_of,
    code,
    object_of,
    optional,
    properties_of,
    required,
)
from covergen_adapters.languages.probing.usage import looked_up
from covergen_core.api import Node, Shape

CLASSES = ("class_declaration", "class")
_NAMED = {"bigint": Shape("int", "bigint"), "undefined": values.UNDEFINED, "void": values.UNDEFINED}
_RECASED: dict[str, Callable[[str], str]] = {
    "Uppercase": str.upper,
    "Lowercase": str.lower,
    "Capitalize": lambda text: text[:1].upper() + text[1:],
}
_DEEPEST = 10


@dataclass(frozen=True)
class Types:
    """Reads types as they are meant at one place in one module."""

    module: Module
    construct: Callable[[Declared], Shape]
    """The shape of an instance of a class."""
    refer: Callable[[Declared], str | None]
    """The name under which a spec can import a declaration."""
    bound: Mapping[str, Shape]
    within: tuple[str, ...] = ()

    def of(self, node: Node | None) -> Shape:
        if node is None:
            return IMPOSSIBLE
        inner, text = parts(node), self.module.text_of(node)
        match node.type:
            case "type_annotation" | "parenthesized_type" | "readonly_type" | "constraint":
                return self.of(inner[0])
            case "default_type":
                return self.of(inner[0])
            case "predefined_type" | "type_identifier":
                return self.named(text, [])
            case "generic_type":
                given = [*map(self.of, parts(field(node, "type_arguments")))]
                return self.named(self.module.text_of(field(node, "name")), given)
            case "literal_type":
                literal = string_value(self.module.document, inner[0])
                return self._built_in(text) or code(
                    text if literal is None else values.quoted(literal)
                )
            case "union_type":
                return any_of(map(self.of, inner))
            case "intersection_type":
                return _joined([*map(self.of, inner)])
            case "array_type":
                return Shape("list", parts=(self.of(inner[0]),))
            case "tuple_type":
                kept = [each for each in inner if not each.type.startswith(("optional", "rest"))]
                return Shape("record", "tuple", tuple(self.of(field(e, "type") or e) for e in kept))
            case "object_type" | "interface_body":
                return self._members(inner)
            case "template_literal_type":
                return Shape("record", "template", tuple(map(self._piece, inner)))
            case "index_type_query":
                return code(*map(values.quoted, self.of(inner[0]).fields))
            case "lookup_type":
                holder, keys = properties_of(self.of(inner[0])), _keys(self.of(inner[1]))
                return any_of(required(holder[key]) for key in keys if key in holder)
            case "function_type":
                return self._function(node)
        return IMPOSSIBLE

    def binding(self, declaration: Node | None, given: list[Shape]) -> Types:
        """With the declaration's type parameters set. A free one becomes a number."""
        types = self
        for index, each in enumerate(parts(field(declaration, "type_parameters"))):
            limit = field(each, "constraint")
            shape = given[index] if index < len(given) else types.of(limit) if limit else INT
            name = self.module.text_of(field(each, "name"))
            types = replace(types, bound={**types.bound, name: shape})
        return types

    def named(self, name: str, given: list[Shape]) -> Shape:
        if name in self.bound:
            return self.bound[name]
        if name in self.within or len(self.within) > _DEEPEST:
            return IMPOSSIBLE
        found = [each for each in self.module.find(name) if each.node.type != "variable_declarator"]
        if not found:
            return _generic(name, given) if given else self._built_in(name) or IMPOSSIBLE
        node, module = found[0].node, found[0].module
        types = replace(self, module=module, bound={}, within=(*self.within, name))
        types = types.binding(node, given)
        if node.type == "type_alias_declaration":
            return types.of(field(node, "value"))
        if node.type == "interface_declaration":
            bases = [b for c in parts(node) if c.type == "extends_type_clause" for b in parts(c)]
            return _joined([*map(types.of, (*bases, field(node, "body")))])
        if node.type == "enum_declaration" and (local := self.refer(found[0])):
            members = (module.text_of(field(m, "name") or m) for m in parts(field(node, "body")))
            return code(*(f"{local}.{m}" for m in members if values.IDENTIFIER.fullmatch(m)))
        return self.construct(found[0]) if node.type in CLASSES else IMPOSSIBLE

    def _built_in(self, name: str) -> Shape | None:
        return _NAMED.get(name) or looked_up(self.module.reader, "types", name)

    def _members(self, members: list[Node]) -> Shape:
        properties = {}
        for member in members:
            name = field(member, "name")
            if member.type == "index_signature":
                clause = next((p for p in parts(member) if p.type == "mapped_type_clause"), None)
                keys = self.of(field(clause, "type") if clause else field(member, "index_type"))
                if clause or len(members) == 1:
                    return _generic("Record", [keys, self.of(field(member, "type"))])
                continue
            is_method = member.type == "method_signature"
            shape = self._function(member) if is_method else self.of(field(member, "type"))
            shape = IMPOSSIBLE if kind(name) == "computed_property_name" else shape
            may_lack = any(child.type == "?" for child in member.children)
            key = string_value(self.module.document, name) or self.module.text_of(name)
            properties[key] = optional(shape) if may_lack else shape
        return object_of(properties)

    def _piece(self, node: Node) -> Shape:
        if node.type != "template_type":
            return code(values.quoted(self.module.text_of(node)))
        shape = self.of(parts(node)[0])
        return INT if shape == NUMBER else shape

    def _function(self, node: Node) -> Shape:
        takes = [self.of(field(each, "type")) for each in parts(field(node, "parameters"))]
        gives = self.of(field(node, "return_type"))
        numeric = bool(takes) and takes[0] in (INT, NUMBER)
        options = []
        if gives == BOOL:
            options = [*["(n) => n > 1"] * numeric, "() => true", "() => false", "«=() => true»"]
        elif numeric and gives in (INT, NUMBER):
            options = ["(a, b) => a - b" if takes[1:2] == takes[:1] else "(n) => n * 2"]
        elif takes and (gives == UNKNOWN or (gives == takes[0] and is_buildable(gives))):
            options = ["(value) => value"]
        if gives == UNKNOWN or values.UNDEFINED in alternatives(gives):
            options.append("«=() => {}»")
        elif gives == Shape("record", "Promise.resolve", (values.UNDEFINED,)):
            options.append("«=async () => {}»")
        return code(*options) if options else Shape("record", "() => ", (gives,))


def _generic(name: str, given: list[Shape]) -> Shape:
    first, last = given[0], given[-1]
    properties = properties_of(first)
    match name:
        case "Array" | "ReadonlyArray" | "Iterable" | "ArrayLike":
            return Shape("list", parts=(first,))
        case "Promise":
            return Shape("record", "Promise.resolve", (first,))
        case "Set" | "ReadonlySet":
            return Shape("list", "Set", (first,))
        case "Map" | "ReadonlyMap":
            return Shape("map", "Map", (first, last))
        case "Record" if first.kind == "code":
            return object_of(dict.fromkeys(_keys(first), last)) if _keys(first) else IMPOSSIBLE
        case "Record" | "Object":
            return Shape("map", parts=(INT if first == NUMBER else TEXT, last))
        case "NonNullable" if first.kind == "either":
            return any_of(part for part in first.parts if part.kind != "null")
        case "Partial" | "Required" if properties:
            change = optional if name == "Partial" else required
            return object_of({key: change(shape) for key, shape in properties.items()})
        case "Pick" | "Omit" if properties and _keys(last):
            kept = (key for key in properties if (key in _keys(last)) == (name == "Pick"))
            return object_of({key: properties[key] for key in kept})
        case "Exclude" if first.kind == last.kind == "code" and last.options:
            return code(*(option for option in first.options if option not in last.options))
        case "Readonly" | "Partial" | "NonNullable":
            return first
    if name in _RECASED:
        return code(*(values.quoted(_RECASED[name](key)) for key in _keys(first)))
    return IMPOSSIBLE


def _joined(shapes: list[Shape]) -> Shape:
    filled = [shape for shape in shapes if shape != object_of({})] or shapes[:1]
    if len(filled) == 1:
        return filled[0]
    if any(shape.name != "object" for shape in filled):
        return IMPOSSIBLE
    return object_of({k: v for shape in filled for k, v in properties_of(shape).items()})


def _keys(shape: Shape) -> list[str]:
    return [json.loads(option) for option in shape.options if option.startswith('"')]
