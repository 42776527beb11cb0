"""The parameters of a function or a constructor, from types, JSDoc, defaults or usage."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from covergen_adapters.languages.javascript.imports import DEFAULT
from covergen_adapters.languages.javascript.nodes import FUNCTIONS, field, is_typescript, parts
from covergen_adapters.languages.javascript.probing import values
from covergen_adapters.languages.javascript.probing.modules import WHOLE, Declared, Module, Modules
from covergen_adapters.languages.javascript.probing.shapes import Types
from covergen_adapters.languages.probing.hints import is_buildable
from covergen_adapters.languages.probing.reading import comment_above
from covergen_adapters.languages.probing.shapes import (
    IMPOSSIBLE,
    any_of,
    object_of,
    optional,
    record_of,
)
from covergen_adapters.languages.probing.usage import Usage, parameters_of, shape_named
from covergen_core.api import Document, Node, Parameter, Shape, ancestors

_TAG = re.compile(r"@(?:param|arg|argument)\s+\{(.+?)\}\s+(\[)?([\w$.]+)")
_PROPERTY = re.compile(r"@prop(?:erty)?\s+\{(.+?)\}\s+(\[)?([\w$]+)")
_JSDOC_SPELLINGS = {
    r"\.<": "<",
    r"\*": "any",
    r"^[?!]|^\.\.\.|=$": "",
    r"\b(String|Number|Boolean)\b": lambda found: found[0].lower(),
    r"\b[iI]nt(eger)?\b": "number",
    r"\b[aA]rray\b(?!<)": "any[]",
}


@dataclass(frozen=True)
class Imported:
    path: str
    key: str
    """A name, `default`, or `module.exports`."""


class Signatures:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self.imports: dict[str, Imported] = {}
        """What a spec may need, by the name that it gives it."""
        self._constructing: list[Node] = []

    def refer(self, declared: Declared) -> str | None:
        key = declared.module.key_of(declared.name)
        if key is None or not (key == WHOLE or values.IDENTIFIER.fullmatch(key)):
            return None
        local = declared.name if key in (DEFAULT, WHOLE) else key
        wanted = Imported(declared.module.document.path, key)
        return local if self.imports.setdefault(local, wanted) == wanted else None

    def parameters(self, module: Module, function: Node) -> list[Parameter]:
        types = Types(module, self.instance, self.refer, {})
        for outer in (*reversed(list(ancestors(function))), function):
            types = types.binding(outer, [])
        tags = {tag[3]: tag for tag in _TAG.finditer(comment_above(module.document, function))}
        usage = Usage(module.reader, module.document, function, self._named, self._answering)
        found = []
        for node in parameters_of(function):
            pattern, default = field(node, "pattern") or node, field(node, "value")
            is_rest = pattern.type == "rest_pattern"
            pattern = parts(pattern)[0] if is_rest else pattern
            name = module.text_of(pattern)
            if name == "this":
                continue
            if declared := field(node, "type"):
                shape = types.of(declared)
            elif is_typescript(module.document.path) and default:
                shape = usage.like(default) or IMPOSSIBLE
            else:
                shape = _documented(types, tags, name) or usage.parameter(pattern, default)
            if is_rest:
                item = shape.parts[0] if shape.kind == "list" else shape
                shape = Shape("list", "rest", (item,))
            is_bracketed = name in tags and bool(tags[name][2] or tags[name][1].endswith("="))
            may_lack = bool(default) or node.type == "optional_parameter" or is_bracketed
            may_lack |= not declared and _is_defaulted(name, module.text_of(function))
            found.append(Parameter(name, shape, may_lack))
        return found

    def instance(self, declared: Declared) -> Shape:
        """A call of the class's constructor or, if that is hidden, of a static factory."""
        node, local = declared.value, self.refer(declared)
        if not local or node in self._constructing or node.type.startswith("abstract"):
            return IMPOSSIBLE
        self._constructing.append(node)
        try:
            module, function = constructor_of(declared)
            if function is None or not is_hidden(module, function):
                return record_of(
                    f"new {local}", self.parameters(module, function) if function else []
                )
            return any_of(
                record_of(f"{local}.{name}", self.parameters(declared.module, member))
                for member in parts(field(node, "body"))
                if has_modifier(member, "static") and not is_hidden(declared.module, member)
                if re.search(
                    rf"return new (this|{declared.name})\(", declared.module.text_of(member)
                )
                if (name := declared.module.text_of(field(member, "name")))
            )
        finally:
            self._constructing.pop()

    def _answering(self, methods: Collection[str]) -> Shape:
        return object_of(
            dict.fromkeys(sorted(methods), shape_named(self._modules.reader, "callback"))
        )

    def _named(self, document: Document, name: str) -> Shape:
        return Types(self._modules.of(document), self.instance, self.refer, {}).named(name, [])


def constructor_of(declared: Declared, depth: int = 0) -> tuple[Module, Node | None]:
    module, node = declared.module, declared.value
    if node.type in FUNCTIONS:
        return module, node
    for member in parts(field(node, "body")):
        if module.text_of(field(member, "name")) == "constructor":
            return module, member
    bases = module.find(base_of(declared)) if depth < 5 else []
    return constructor_of(bases[0], depth + 1) if bases else (module, None)


def base_of(declared: Declared) -> str:
    heritage = (part for part in parts(declared.value) if part.type == "class_heritage")
    found = re.match(r"extends\s+([\w$]+)", declared.module.text_of(next(heritage, None)))
    return found[1] if found else ""


def has_modifier(member: Node, word: str) -> bool:
    return any(child.type == word for child in member.children)


def is_hidden(module: Module, member: Node) -> bool:
    words = {module.text_of(c) for c in member.children if c.type == "accessibility_modifier"}
    name = module.text_of(field(member, "name"))
    return bool(words & {"private", "protected"}) or name.startswith(("#", "_", "["))


def _is_defaulted(name: str, body: str) -> bool:
    """As in `size = size || 10`, from before there were default values."""
    word = re.escape(name)
    return bool(re.search(rf"\b{word} (\|\||\?\?|===? ['\"]?undefined|== null)", body))


def _documented(types: Types, tags: dict[str, re.Match[str]], name: str) -> Shape | None:
    if name.startswith("{"):
        name = next((key.partition(".")[0] for key in tags if "." in key), name)
    if name not in tags:
        return None
    prefix, written = f"{name}.", tags[name][1]
    members = [tag for key, tag in tags.items() if key.startswith(prefix) and key.count(".") == 1]
    typedef = rf"@typedef\s+\{{(.+?)\}}\s+{re.escape(written)}\b((?s:.*?))\*/"
    if defined := re.search(typedef, types.module.document.text):
        written, members = defined[1], list(_PROPERTY.finditer(defined[2]))
    if members:
        shapes = {tag: _jsdoc_type(types, tag[1]) for tag in members}
        return object_of(
            {
                tag[3].removeprefix(prefix): optional(shape) if tag[2] else shape
                for tag, shape in shapes.items()
            }
        )
    shape = _jsdoc_type(types, written)
    is_vague = written.lower() in ("object", "array", "*", "any")
    return shape if is_buildable(shape) and not is_vague else None


def _jsdoc_type(types: Types, text: str) -> Shape:
    """JSDoc's types are TypeScript's, but for some spellings."""
    for spelling, meaning in _JSDOC_SPELLINGS.items():
        text = re.sub(spelling, meaning, text)  # type: ignore[call-overload]
    module = types.module.with_text(f"type T = {text};")
    aliases = [node for node in parts(module.document.root) if not node.has_error]
    return replace(types, module=module).of(field(aliases[0], "value") if aliases else None)
