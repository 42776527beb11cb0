"""Types as they are written, and the plain types that stand in for generic ones."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from covergen_core.api import Document, Node

INTEGERS = {
    f"{sign}{size}": (0, 2**bits - 1) if sign == "u" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    for sign in "iu"
    for size, bits in (("8", 8), ("16", 16), ("32", 32), ("64", 53), ("128", 53), ("size", 31))
}
FLOATS = ("f32", "f64")
_TOKEN = re.compile(r"->|::|\w+|\S")
_UNTELLING = re.compile(r"\bfor\s*<[^>]*>|'\w+\s*[,+]?|\?Sized\s*\+?")


@dataclass(frozen=True)
class Type:
    """`name` is a path's last part, or `&`, `&mut`, `[]`, `()`, `impl`, or `?` for any other."""

    name: str
    arguments: tuple[Type, ...] = ()
    path: tuple[str, ...] = ()
    inferred: bool = False
    """Whether it stands in for a generic type, so that only the argument tells it to Rust."""

    def standing_in(self) -> Type:
        arguments = tuple(each.standing_in() for each in self.arguments)
        return replace(self, arguments=arguments, inferred=True)

    def is_inferred(self) -> bool:
        return self.inferred or self.name == "impl" or any(map(Type.is_inferred, self.arguments))

    def substituted(self, types: Mapping[str, Type]) -> Type:
        if not self.path and self.name in types:
            return types[self.name]
        if len(self.path) == 1 and (member := types.get(f"{self.path[0]}::{self.name}")):
            return member
        return replace(self, arguments=tuple(each.substituted(types) for each in self.arguments))


UNIT, UNKNOWN, TEXT = Type("()"), Type("?"), Type("&", (Type("str"),))


def parse_type(text: str) -> Type:
    tokens = _TOKEN.findall(_UNTELLING.sub("", text))[::-1]
    try:
        return _type(tokens) if tokens else UNIT
    except IndexError:
        return UNKNOWN


def _type(tokens: list[str]) -> Type:
    first = tokens.pop()
    if first == "&":
        return Type("&mut" if _took(tokens, "mut") else "&", (_type(tokens),))
    if first in "([":
        return Type("()", _until(tokens, ")")) if first == "(" else Type("[]", _until(tokens, "]"))
    if first in ("impl", "dyn"):
        bounds = [_type(tokens)]
        while _took(tokens, "+") and tokens and tokens[-1] not in ",>)":
            bounds.append(_type(tokens))
        return Type("impl", tuple(bounds))
    path = [tokens.pop() if first == "::" else first]
    while _took(tokens, "::"):
        path.append(tokens.pop())
    if _took(tokens, "="):  # `Item = T` is read as the argument `T`.
        return _type(tokens)
    if not path[-1].replace("_", "a").isalnum():
        raise IndexError
    closing = ">" if _took(tokens, "<") else ")" if _took(tokens, "(") else ""
    arguments = _until(tokens, closing) if closing else ()
    arguments += (_type(tokens),) if _took(tokens, "->") else ()
    return Type(path[-1], arguments, tuple(path[:-1]))


def _took(tokens: list[str], token: str) -> bool:
    return tokens[-1:] == [token] and bool(tokens.pop())


def _until(tokens: list[str], closing: str) -> tuple[Type, ...]:
    found = []
    while not _took(tokens, closing):
        if not (_took(tokens, ",") or _took(tokens, ";")):
            found.append(_type(tokens))
    return tuple(found)


def type_of(document: Document, node: Node, field: str = "type") -> Type:
    return parse_type(document.text_of(node.child_by_field_name(field)))


def generics_of(document: Document, item: Node) -> dict[str, list[Type]]:
    """An item's type parameters, each with its bounds. A constant's is the bound `const`."""
    found: dict[str, list[Type]] = {}
    for node in _generic_parts(item):
        name = document.text_of(node.child_by_field_name("name"))
        left = type_of(document, node, "left")
        name = name or (left.arguments[0] if left.name == "&" else left).name
        bounds = document.text_of(node.child_by_field_name("bounds")).lstrip(":")
        found.setdefault(name, []).extend(parse_type(f"impl {bounds}").arguments)
        found[name] += [Type("const")] * (node.type == "const_parameter")
    return found


def _generic_parts(item: Node) -> Iterator[Node]:
    for child in item.named_children:
        if child.type in ("type_parameters", "where_clause"):
            kinds = ("type_parameter", "const_parameter", "where_predicate")
            yield from (node for node in child.named_children if node.type in kinds)


def meeting(bounds: list[Type]) -> Type | None:
    """A type with these standard traits. None where any whole number may do."""
    for bound in bounds:
        inner = bound.arguments[0] if bound.arguments else Type("i32")
        match bound.name:
            case "AsRef" | "Into" | "Borrow" if inner.name in ("str", "String", "Cow", "Path"):
                return TEXT
            case "AsRef" | "Borrow":
                return Type("&", (inner,))
            case "Into":
                return inner
            case "IntoIterator":
                return Type("Vec", (inner,))
            case "Iterator" | "DoubleEndedIterator" | "ExactSizeIterator":
                return Type("IntoIter", (inner,), ("vec",))
            case "Read" | "BufRead":
                return Type("&", (Type("[]", (Type("u8"),)),))
            case "Write":
                return Type("Vec", (Type("u8"),)) if "io" in bound.path else Type("String")
            case "Fn" | "FnMut" | "FnOnce":
                return UNKNOWN
            case "Float":
                return Type("f64")
            case "Unsigned":
                return Type("u32")
            case "const":
                return Type("2")
    return None
