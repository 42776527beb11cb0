"""Infers what an untyped parameter takes from what the code does with it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from covergen_adapters.languages.javascript.nodes import (
    FUNCTIONS,
    arguments,
    bare,
    field,
    holder,
    kind,
    parts,
    string_value,
)
from covergen_adapters.languages.javascript.probing import values
from covergen_adapters.languages.javascript.probing.modules import Module
from covergen_adapters.languages.probing.hints import BOOL, INT, NULL, TEXT, UNKNOWN, shape_for
from covergen_adapters.languages.probing.shapes import (
    IMPOSSIBLE,
    LIST,
    MAP,
    NUMBER,
    SEQUENCE,
    any_of,
    code,
    object_of,
    optional,
)
from covergen_core.api import Node, Shape, descendants

_CALLBACK = code("(value) => value", "() => true", "() => false")
_BY_MEMBER = {
    name: shape
    for shape, names in {
        TEXT: "charAt charCodeAt codePointAt endsWith localeCompare match matchAll normalize "
        "padEnd padStart repeat replace replaceAll search split startsWith substr substring "
        "toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase trim trimEnd trimStart",
        LIST: "every filter find findIndex flat flatMap forEach join map pop push reduce "
        "reverse shift some sort splice unshift",
        SEQUENCE: "length slice indexOf lastIndexOf includes concat at",
        NUMBER: "toFixed toPrecision toExponential",
        values.DATE: "getTime getFullYear getMonth getDate getDay getHours getUTCFullYear "
        "getUTCMonth getUTCDate getUTCDay getUTCHours toISOString",
        values.REGEXP: "test exec",
        _CALLBACK: "call apply bind",
        MAP: "hasOwnProperty",
        UNKNOWN: "toString valueOf constructor",
    }.items()
    for name in names.split()
}
_BY_CALLEE = {
    **dict.fromkeys(("test", "exec", "parse", "split", "startsWith", "endsWith", "RegExp"), TEXT),
    **dict.fromkeys(("parseInt", "parseFloat", "encodeURIComponent", "decodeURIComponent"), TEXT),
    **dict.fromkeys(("slice", "substring", "repeat", "toFixed", "charAt", "isInteger"), INT),
    **dict.fromkeys(("abs", "floor", "ceil", "round", "min", "max", "pow", "sqrt"), NUMBER),
    **dict.fromkeys(("isNaN", "isFinite"), NUMBER),
    **dict.fromkeys(("keys", "entries", "values", "assign"), MAP),
    **dict.fromkeys(("map", "filter", "find", "some", "every"), _CALLBACK),
    "isArray": LIST,
}
_BY_TYPEOF = {
    "string": TEXT,
    "number": NUMBER,
    "boolean": BOOL,
    "object": MAP,
    "function": _CALLBACK,
}
_BY_LITERAL = {
    **dict.fromkeys(("string", "template_string"), TEXT),
    **dict.fromkeys(("true", "false"), BOOL),
    **dict.fromkeys(FUNCTIONS, _CALLBACK),
    "number": NUMBER,
    "regex": values.REGEXP,
}
_ARITHMETIC = frozenset(
    [
        "-",
        "*",
        "/",
        "%",
        "**",
        "<",
        ">",
        "<=",
        ">=",
        "<<",
        ">>",
        ">>>",
        "&",
        "|",
        "^",
        "-=",
        "*=",
        "/=",
    ]
)
_DEEPEST = 5


def parameters_of(function: Node) -> list[Node]:
    lone = field(function, "parameter")
    return [lone] if lone else parts(field(function, "parameters"))


def shape_of_literal(module: Module, node: Node | None, depth: int = 0) -> Shape | None:
    """What else could stand where this expression does."""
    if node is None or depth > _DEEPEST:
        return None
    node = bare(node)
    if node.type == "unary_expression" and module.text_of(node)[0] in "-+":
        return NUMBER
    if node.type == "identifier" and (found := module.find(module.text_of(node))):
        return shape_of_literal(found[0].module, found[0].value, depth + 1)
    if node.type == "array":
        item = shape_of_literal(module, next(iter(parts(node)), None), depth + 1)
        return item and Shape("list", parts=(item,))
    if node.type == "object":
        pairs = [pair for pair in parts(node) if kind(field(pair, "key")) == "property_identifier"]
        shapes = {
            module.text_of(field(pair, "key")): optional(
                shape_of_literal(module, field(pair, "value"), depth + 1) or IMPOSSIBLE
            )
            for pair in pairs
        }
        return object_of(shapes) if shapes else None
    return _BY_LITERAL.get(node.type)


@dataclass(frozen=True)
class Usage:
    """Looks at the code in `scope`. `instance` gives the shape of a named class."""

    module: Module
    scope: Node
    instance: Callable[[Module, str], Shape]
    depth: int = 0

    def of(self, pattern: Node | None) -> Shape | None:
        """Of a name or a destructuring pattern."""
        if pattern is None or self.depth > _DEEPEST:
            return None
        if pattern.type == "object_pattern":
            return object_of(dict(filter(None, map(self._property, parts(pattern)))))
        if pattern.type == "array_pattern":
            return Shape("record", "tuple", tuple(self.of(p) or INT for p in parts(pattern)))
        return self._of_text(self.module.text_of(pattern))

    def _of_text(self, text: str) -> Shape | None:
        """Of a name or a path such as `options.size`."""
        name = text.rpartition(".")[2]
        uses = [
            node
            for node in descendants(self.scope)
            if node.type in ("identifier", "member_expression")
            and self.module.text_of(node).replace("?.", ".") == text
        ]
        clues = [
            clue for use in uses for clue in self._clues(use, text) if clue and clue != UNKNOWN
        ]
        properties = {
            key: part
            for clue in clues
            if clue.name == "object"
            for key, part in zip(clue.fields, clue.parts, strict=True)
        }
        plain = [clue for clue in clues if clue.name != "object"]
        if lists := [clue for clue in plain if clue.kind == "list" and clue != LIST]:
            plain = [
                clue for clue in plain if clue not in (LIST, SEQUENCE) and clue not in lists[1:]
            ]
        if properties:
            plain = [object_of(properties), *(c for c in plain if c not in (MAP, BOOL))]
        for weak in (BOOL, SEQUENCE):
            plain = [clue for clue in plain if clue != weak] or plain
        named = shape_for(name)
        if named and set(plain) <= {SEQUENCE, BOOL, NULL}:
            return named
        return any_of(plain) if set(plain) - {NULL} else None

    def _property(self, entry: Node) -> tuple[str, Shape] | None:
        if entry.type == "rest_pattern":
            return None
        target = field(entry, "value") or entry
        name, default = field(target, "left") or target, field(target, "right")
        shape = shape_of_literal(self.module, default) or self.of(name) or UNKNOWN
        key = self.module.text_of(field(entry, "key") or name)
        return key, optional(shape) if default else shape

    def _clues(self, use: Node, text: str) -> Iterator[Shape | None]:
        outer, deeper = holder(use), replace(self, depth=self.depth + 1)
        operator = self.module.text_of(field(outer, "operator"))
        others = [part for part in parts(outer) if bare(part) != use]
        match outer.type:
            case "member_expression":
                yield self._member(outer, text)
            case "subscript_expression" if field(outer, "object") == use:
                items = list(deeper._clues(outer, "")) if self.depth < _DEEPEST else []
                known = next((i for i in items if i and i not in (BOOL, NULL, UNKNOWN)), None)
                yield Shape("list", parts=(known,)) if known == NUMBER else SEQUENCE
            case "call_expression":
                yield _CALLBACK
            case "arguments" if outer.parent:
                yield deeper._passed(outer.parent, use)
            case "unary_expression" if operator == "typeof":
                compared = (string_value(self.module.document, p) for p in parts(holder(outer)))
                yield from (_BY_TYPEOF.get(name or "") for name in compared)
            case "unary_expression" | "if_statement":
                yield NUMBER if operator in ("-", "+", "~") else BOOL
            case "ternary_expression" if field(outer, "condition") == use:
                yield BOOL
            case "binary_expression" | "augmented_assignment_expression" if others:
                yield self._operand(operator, others[0])
            case "switch_statement":
                cases = parts(field(outer, "body"))
                yield from (shape_of_literal(self.module, field(case, "value")) for case in cases)
            case "for_in_statement" if field(outer, "right") == use:
                item = deeper.of(field(outer, "left")) or UNKNOWN
                yield Shape("list", parts=(item,)) if operator == "of" else MAP
            case "variable_declarator" if field(outer, "value") == use:
                yield deeper.of(field(outer, "name"))
            case "assignment_expression" if field(outer, "right") == use:
                # A constructor keeps an argument for its class's methods.
                whole = replace(deeper, scope=self.module.document.root)
                left = field(outer, "left")
                yield whole.of(left) if self.module.text_of(left).startswith("this.") else None

    def _operand(self, operator: str, other: Node) -> Shape | None:
        if operator in _ARITHMETIC:
            return NUMBER
        if operator == "instanceof":
            return self.instance(self.module, self.module.text_of(other))
        if operator == "&&":
            return BOOL
        return NULL if other.type == "null" else shape_of_literal(self.module, other)

    def _member(self, access: Node, text: str) -> Shape | None:
        name, deeper = (
            self.module.text_of(field(access, "property")),
            replace(self, depth=self.depth + 1),
        )
        call = access.parent if field(access.parent, "function") == access else None
        if _BY_MEMBER.get(name) == LIST and call:
            callback = next((each for each in arguments(call) if each.type in FUNCTIONS), None)
            taken = parameters_of(callback)[name == "reduce" :] if callback else []
            if callback and taken:
                item = replace(deeper, scope=callback).of(field(taken[0], "pattern") or taken[0])
                return Shape("list", parts=(item or UNKNOWN,))
        if name in _BY_MEMBER and (call or name in ("length", "constructor")):
            return _BY_MEMBER[name]
        if call or not text or self.depth > _DEEPEST:
            return None
        shape = deeper._of_text(f"{text}.{name}") or UNKNOWN
        is_setting = text.lower().endswith(("options", "opts", "config", "settings"))
        return object_of({name: optional(shape) if is_setting else shape})

    def _passed(self, call: Node, use: Node) -> Shape | None:
        callee = field(call, "function") or field(call, "constructor")
        index = next((at for at, each in enumerate(arguments(call)) if bare(each) == use), 0)
        for found in self.module.find(self.module.text_of(callee)):
            for taken in parameters_of(found.value)[index : index + 1]:
                inner = replace(self, module=found.module, scope=found.value)
                return inner.of(field(taken, "pattern") or taken)
        return _BY_CALLEE.get(self.module.text_of(field(callee, "property") or callee))
