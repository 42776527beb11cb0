"""Finds the exported function or public method by which a spec reaches a target."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from covergen_adapters.languages.javascript.nodes import FUNCTIONS, bare, field, kind, parts
from covergen_adapters.languages.javascript.probing import values
from covergen_adapters.languages.javascript.probing.modules import Declared, Module
from covergen_adapters.languages.javascript.probing.shapes import CLASSES
from covergen_adapters.languages.javascript.probing.signatures import (
    Signatures,
    base_of,
    has_modifier,
    is_hidden,
)
from covergen_adapters.languages.probing.hints import either, is_buildable
from covergen_adapters.languages.probing.shapes import IMPOSSIBLE, chosen
from covergen_core.api import Call, Node, Parameter, Shape, Target


@dataclass(frozen=True)
class Member:
    """Code with a name: a function, a method, or a variable that may hold some."""

    name: str
    node: Node
    owner: Declared
    is_own: bool = True
    """Whether it is `owner` itself."""
    is_static: bool = False
    is_public: bool = True

    @property
    def symbol(self) -> str:
        in_class = not self.is_own and self.owner.value.type != "object"
        return f"{self.owner.name}.{self.name}" if in_class else self.name


@dataclass(frozen=True, kw_only=True)
class Entry:
    title: str
    callee: str
    """What comes before the arguments. For a method, what follows the receiver."""
    function: Node
    receiver: Shape | None
    overloads: tuple[tuple[Parameter, ...], ...]
    through: str | None
    """Its symbol, if it is not the target itself."""

    @property
    def is_getter(self) -> bool:
        return has_modifier(self.function, "get")

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The receiver, and at each place whatever any overload takes there."""
        found = [Parameter("this", self.receiver)] if self.receiver else []
        for index in range(max(map(len, self.overloads))):
            here = [each[index] for each in self.overloads if index < len(each)]
            shape = either(each.shape for each in here) or here[0].shape
            may_lack = len(here) < len(self.overloads) or any(each.optional for each in here)
            found.append(Parameter(here[0].name, shape, may_lack))
        return tuple(found)

    def accepts(self, call: Call) -> bool:
        given = call[bool(self.receiver) :]
        if any(given) and given[0] is None:
            return False  # Nobody writes `join(undefined, "a")`.
        return len(self.overloads) == 1 or any(_fits(given, each) for each in self.overloads)


def entry_for(module: Module, target: Target, signatures: Signatures) -> Entry | None:
    """The target itself if a spec can call it, or else its nearest caller that a spec can."""
    members = list(_members(module))
    line = (target.uncovered or target.lines)[0]
    around = [each for each in members if line in module.document.lines_of(each.node)]
    pending = around[-1:]
    for member in pending:  # It grows, nearest callers first.
        if entry := _entry(module, member, signatures, member is pending[0]):
            return entry
        name = member.owner.name if member.name == "constructor" else member.name
        # A function in a table may be looked up, and never named.
        names = (name, member.owner.name) if member.owner.value.type == "object" else (name,)
        mention = re.compile(rf"(?<![\w$])({'|'.join(map(re.escape, names))})(?![\w$])")
        pending += [
            m for m in members if m not in pending and mention.search(module.text_of(m.node))
        ]
    return None


def private_lines(module: Module) -> frozenset[int]:
    """The lines of the functions that no spec can call."""
    members = [each for each in _members(module) if each.node.type in FUNCTIONS]
    hidden = (m for m in members if not (m.is_public and module.key_of(m.owner.name)))
    return frozenset(line for member in hidden for line in module.document.lines_of(member.node))


def _members(module: Module) -> Iterator[Member]:
    for name, nodes in module.declared.items():
        owner = Declared(module, name, nodes[-1])
        value = owner.value
        if value.type in (*CLASSES, "abstract_class_declaration"):
            yield from _inner(owner, field(value, "body") or value)
        elif name:
            yield Member(name, value, owner)
            yield from _inner(owner, value) if value.type == "object" else ()
    for statement in parts(module.document.root):
        assignment = next(iter(parts(statement)), None)
        left, right = module.text_of(field(assignment, "left")), field(assignment, "right")
        added = re.fullmatch(r"([\w$]+)(\.prototype)?\.([\w$]+)", left)
        if added and right and right.type in FUNCTIONS and added[1] in module.declared:
            owner = Declared(module, added[1], module.declared[added[1]][-1])
            yield Member(added[3], right, owner, False, not added[2], added[3][0] != "_")


def _inner(owner: Declared, body: Node) -> Iterator[Member]:
    module = owner.module
    for node in parts(body):
        function = bare(field(node, "value") or node)
        if function.type in FUNCTIONS:
            name = module.text_of(field(node, "name") or field(node, "key"))
            is_static = body.type == "object" or has_modifier(node, "static")
            is_public = not is_hidden(module, node) and not has_modifier(node, "set")
            yield Member(name, function, owner, False, is_static, is_public)


def _entry(module: Module, member: Member, signatures: Signatures, is_target: bool) -> Entry | None:
    function, name = member.node, member.name
    if function.type not in FUNCTIONS or not member.is_public:
        return None
    local, receiver = signatures.refer(member.owner), None
    is_constructor = name == "constructor" or (
        member.is_own and name[0].isupper() and "this." in module.text_of(function)
    )
    if not (member.is_own or member.is_static or is_constructor):
        receiver = _receiver(member.owner, signatures)
        title, callee = f"{member.owner.name}.{name}", f".{name}"
    elif not local or (is_constructor and member.owner.value.type.startswith("abstract")):
        return None
    else:
        title = local if member.is_own or is_constructor else f"{local}.{name}"
        title = callee = f"new {title}" if is_constructor else title
    overloads = [tuple(signatures.parameters(module, each)) for each in _overloads(module, member)]
    usable = [o for o in overloads if all(p.optional or is_buildable(p.shape) for p in o)]
    if not usable or receiver == IMPOSSIBLE or not values.IDENTIFIER.fullmatch(name):
        return None
    return Entry(
        title=title,
        callee=callee,
        function=function,
        receiver=receiver,
        overloads=tuple(usable),
        through=None if is_target else member.symbol,
    )


def _receiver(owner: Declared, signatures: Signatures) -> Shape:
    """An instance of the class or, failing that, of one in its file that extends it."""
    module = owner.module
    classes = (Declared(module, name, nodes[-1]) for name, nodes in module.declared.items())
    heirs = (each for each in classes if base_of(each) == owner.name)
    shapes = map(signatures.instance, (owner, *heirs))
    return next(filter(is_buildable, shapes), IMPOSSIBLE)


def _overloads(module: Module, member: Member) -> list[Node]:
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
    if any(given[len(overload) :]):
        return False
    for value, parameter in zip(given, overload, strict=False):
        shape = parameter.shape
        allowed = shape.parts if shape.kind == "either" else (shape,)
        if value is None:
            if not parameter.optional:
                return False
        elif shape.kind != "unknown" and chosen(value).shape not in allowed:
            return False
    return True
