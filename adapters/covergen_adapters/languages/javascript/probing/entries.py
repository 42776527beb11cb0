"""Finds the functions and methods of a source that a spec can call, and writes calls of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

from covergen_adapters.languages.javascript.nodes import FUNCTIONS, bare, field, kind, parts
from covergen_adapters.languages.javascript.probing import values
from covergen_adapters.languages.javascript.probing.modules import Declared, Module
from covergen_adapters.languages.javascript.probing.shapes import CLASSES
from covergen_adapters.languages.javascript.probing.signatures import (
    Signatures,
    base_of,
    constructor_of,
    has_modifier,
    is_hidden,
)
from covergen_adapters.languages.probing.entries import Entry, Member
from covergen_adapters.languages.probing.hints import either, is_buildable
from covergen_adapters.languages.probing.shapes import IMPOSSIBLE, alternatives, chosen
from covergen_core.api import Call, Node, Parameter, Shape


@dataclass(frozen=True)
class _Named:
    """Code with a name: a function, a method, or a variable that may hold some."""

    name: str
    node: Node
    owner: Declared
    is_own: bool = True
    """Whether it is `owner` itself."""
    is_static: bool = False
    is_public: bool = True


@dataclass(frozen=True, kw_only=True)
class JavaScriptEntry(Entry):
    overloads: tuple[tuple[Parameter, ...], ...]

    written = staticmethod(values.written)

    def code(self, receiver: str, given: Call) -> str:
        callee = f"{receiver}.{self.name}" if receiver else self.title
        is_getter = has_modifier(self.function, "get")
        return callee if is_getter else f"{callee}({', '.join(values.argument_list(given))})"

    def accepts(self, given: Call) -> bool:
        if any(given) and not (given[0] and values.written(given[0])):
            return False  # Nobody writes `join(undefined, "a")`.
        return len(self.overloads) == 1 or any(_fits(given, each) for each in self.overloads)


def members_of(module: Module, signatures: Signatures) -> Iterator[Member]:
    for each in _members(module):
        owner = each.owner
        # A function in a table may be looked up, and never named.
        by_owner = each.name == "constructor" or owner.value.type == "object"
        is_private = each.node.type in FUNCTIONS and not (
            each.is_public and module.key_of(owner.name)
        )
        entry = cache(partial(_entry, module, each, signatures))
        yield Member([each.name, *[owner.name] * by_owner], each.node, is_private, entry)


def _members(module: Module) -> Iterator[_Named]:
    for name, nodes in module.declared.items():
        owner = Declared(module, name, nodes[-1])
        value = owner.value
        if value.type in (*CLASSES, "abstract_class_declaration"):
            yield from _inner(owner, field(value, "body") or value)
        elif name:
            yield _Named(name, value, owner)
            yield from _inner(owner, value) if value.type == "object" else ()
    for statement in parts(module.document.root):
        assignment = next(iter(parts(statement)), None)
        left, right = module.text_of(field(assignment, "left")), field(assignment, "right")
        added = re.fullmatch(r"([\w$]+)(\.prototype)?\.([\w$]+)", left)
        if added and right and right.type in FUNCTIONS and added[1] in module.declared:
            owner = Declared(module, added[1], module.declared[added[1]][-1])
            yield _Named(added[3], right, owner, False, not added[2], added[3][0] != "_")


def _inner(owner: Declared, body: Node) -> Iterator[_Named]:
    module = owner.module
    for node in parts(body):
        function = bare(field(node, "value") or node)
        if function.type in FUNCTIONS:
            name = module.text_of(field(node, "name") or field(node, "key"))
            is_static = body.type == "object" or has_modifier(node, "static")
            is_public = not is_hidden(module, node) and not has_modifier(node, "set")
            yield _Named(name, function, owner, False, is_static, is_public)


def _entry(module: Module, member: _Named, signatures: Signatures) -> Entry | None:
    function, name = member.node, member.name
    if function.type not in FUNCTIONS or not member.is_public:
        return None
    local, receiver = signatures.refer(member.owner), None
    is_constructor = name == "constructor" or (
        member.is_own and name[0].isupper() and "this." in module.text_of(function)
    )
    if not (member.is_own or member.is_static or is_constructor):
        receiver = _receiver(member.owner, signatures)
        title = f"{member.owner.name}.{name}"
    elif not local or (is_constructor and member.owner.value.type.startswith("abstract")):
        return None
    else:
        title = local if member.is_own or is_constructor else f"{local}.{name}"
        title = f"new {title}" if is_constructor else title
    overloads = [tuple(signatures.parameters(module, each)) for each in _overloads(module, member)]
    usable = [o for o in overloads if all(p.optional or is_buildable(p.shape) for p in o)]
    if not usable or receiver == IMPOSSIBLE or not values.IDENTIFIER.fullmatch(name):
        return None
    home, constructor = constructor_of(member.owner)
    return JavaScriptEntry(
        name=member.owner.name if is_constructor else name,
        owner=member.owner.name,
        title=title,
        function=function,
        receiver=receiver,
        own=tuple(_merged(usable)),
        constructs=is_constructor,
        constructor=constructor if receiver and home is module else None,
        overloads=tuple(usable),
    )


def _merged(overloads: list[tuple[Parameter, ...]]) -> Iterator[Parameter]:
    """At each place, whatever any overload takes there."""
    for index in range(max(map(len, overloads))):
        here = [each[index] for each in overloads if index < len(each)]
        may_lack = len(here) < len(overloads) or any(each.optional for each in here)
        yield Parameter(here[0].name, either(p.shape for p in here) or here[0].shape, may_lack)


def _receiver(owner: Declared, signatures: Signatures) -> Shape:
    """An instance of the class or, failing that, of one in its file that extends it."""
    module = owner.module
    classes = (Declared(module, name, nodes[-1]) for name, nodes in module.declared.items())
    heirs = (each for each in classes if base_of(each) == owner.name)
    shapes = map(signatures.instance, (owner, *heirs))
    return next(filter(is_buildable, shapes), IMPOSSIBLE)


def _overloads(module: Module, member: _Named) -> list[Node]:
    """Where there are overloads, the implementation's own signature cannot be called."""
    if member.is_own:
        written = module.declared[member.name]
        # `const f: Parser = (text) => ...` has its parameters' types in the annotation.
        annotation = next(iter(parts(field(member.owner.node, "type"))), None)
        aliases = (
            field(each.node, "value")
            for each in module.find(module.text_of(annotation))
            if each.module is module
        )
        typed = [n for n in (annotation, *aliases) if n and n.type == "function_type"]
    else:
        siblings = parts(member.node.parent) if kind(member.node.parent) == "class_body" else []
        written = [n for n in siblings if module.text_of(field(n, "name")) == member.name]
        typed = []
    return [n for n in written if n.type.endswith("_signature")] or typed or [member.node]


def _fits(given: Call, overload: tuple[Parameter, ...]) -> bool:
    return not any(given[len(overload) :]) and all(
        p.shape.kind == "unknown" or chosen(v).shape in alternatives(p.shape)
        if v and values.written(v)
        else p.optional
        for v, p in zip(given, overload, strict=False)
    )
