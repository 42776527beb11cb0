"""Values worth trying: those that the code mentions, and the calls that its documentation shows."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from covergen_adapters.languages.javascript.nodes import (
    arguments,
    bare,
    field,
    parts,
    string_value,
)
from covergen_adapters.languages.javascript.probing import values
from covergen_adapters.languages.javascript.probing.modules import Module
from covergen_adapters.languages.probing.hints import BOOL, FLOAT, INT, NULL, TEXT
from covergen_adapters.languages.probing.patterns import samples_of
from covergen_core.api import Call, Node, Parameter, Scalar, Shape, Value

_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "*": operator.mul,
    "/": operator.truediv,
    "+": operator.add,
    "-": operator.sub,
}
_UNTELLING = ("throw_statement", "type_annotation", "import_statement", "type_alias_declaration")
_MOST_DECLARATIONS = 25
_MOST_FROM_EACH = 80


def literals_in(module: Module, starts: Sequence[Node]) -> list[Scalar]:
    """Those in `starts`, and then those in what they use, nearest first."""
    found: list[Scalar] = []
    reached = [(module, node) for node in starts]
    for home, top in reached:
        own: list[Scalar] = []
        for node in _telling(home, top):
            own += _literals_of(home, node)
            if node.type == "identifier" and len(reached) < _MOST_DECLARATIONS:
                used = ((each.module, each.value) for each in home.find(home.text_of(node)))
                reached += [each for each in used if each not in reached]
        found += list(dict.fromkeys(own))[:_MOST_FROM_EACH]
    return list(dict.fromkeys(found))


def documented_arguments(
    module: Module, lines: Iterable[str]
) -> Iterator[tuple[Module, list[Node]]]:
    """The arguments of the call that each line starts with."""
    for line in lines:
        ends = (at + 1 for at, char in enumerate(line) if char == ")")
        snippets = (module.with_text(line[:end]) for end in ends)
        snippet = next((each for each in snippets if not each.document.root.has_error), None)
        for statement in parts(snippet.document.root)[:1] if snippet else ():
            if snippet and parts(statement):
                yield snippet, arguments(parts(statement)[0])


def call_of(module: Module, given: list[Node], parameters: Sequence[Parameter]) -> Call | None:
    """None unless each argument is a literal that fits its parameter."""
    if parameters and parameters[-1].shape.name == "rest":
        *fixed, rest = parameters
        items = [_value(module, node, rest.shape.parts[0]) for node in given[len(fixed) :]]
        head = call_of(module, given[: len(fixed)], fixed)
        gathered = Value(rest.shape, parts=tuple(filter(None, items)))
        return (*head, gathered) if head is not None and all(items) else None
    found = [
        _value(module, node, each.shape) for node, each in zip(given, parameters, strict=False)
    ]
    left_out = parameters[len(given) :]
    if len(given) > len(parameters) or not all(found) or not all(p.optional for p in left_out):
        return None
    return (*found, *[None] * len(left_out))


def _telling(module: Module, top: Node) -> Iterator[Node]:
    pending = [top]
    while pending:
        node = pending.pop()
        is_typeof = node.type == "binary_expression" and module.text_of(node).startswith("typeof")
        has_operands = module.text_of(field(node, "operator")) in ("&&", "||")
        if node.type not in _UNTELLING and (has_operands or not is_typeof):
            yield node
            pending += reversed(node.named_children)


def _literals_of(module: Module, node: Node) -> list[Scalar]:
    if node.type == "regex":
        return [*samples_of(module.text_of(field(node, "pattern")))]
    if node.type == "property_identifier" and field(node.parent, "key") == node:
        table = node.parent and node.parent.parent and node.parent.parent.parent
        return [module.text_of(node)] if table and table.type == "variable_declarator" else []
    if (text := string_value(module.document, node)) is not None:
        return [text]
    number = _number(module, node, 0)
    return [] if number is None else [int(number) if number.is_integer() else number]


def _number(module: Module, node: Node | None, depth: int) -> float | None:
    """The value of a constant expression, such as `60 * SECOND`."""
    if node is None or depth > 20:
        return None
    node = bare(node)
    text, sign = module.text_of(node), module.text_of(field(node, "operator"))
    with suppress(ValueError, ArithmeticError):
        if node.type == "number":
            return float(int(text, 0) if text[:2].lower() in ("0x", "0b", "0o") else text)
        if node.type == "identifier" and (found := module.find(text)):
            return _number(found[0].module, field(found[0].node, "value"), depth + 1)
        if sign in _OPERATORS and node.type in ("binary_expression", "unary_expression"):
            sides = [_number(module, part, depth + 1) for part in parts(node)]
            left, right = [0.0, *sides][-2:]
            return None if left is None or right is None else _OPERATORS[sign](left, right)
    return None


def _value(module: Module, node: Node, shape: Shape) -> Value | None:
    text, number = string_value(module.document, node), _number(module, node, 19)
    match shape.kind:
        case "either":
            found = next(filter(None, (_value(module, node, part) for part in shape.parts)), None)
            return found and Value(shape, parts=(found,))
        case "unknown":
            nested = (Shape("list", parts=(shape,)), Shape("map", parts=(TEXT, shape)))
            guesses = (_value(module, node, s) for s in (TEXT, INT, FLOAT, BOOL, NULL, *nested))
            return next(filter(None, guesses), None)
        case "text" if text is not None:
            return Value(shape, text)
        case "int" | "float" if number is not None and (shape == FLOAT or number.is_integer()):
            return Value(shape, number if shape == FLOAT else int(number))
        case "bool" if node.type in ("true", "false"):
            return Value(shape, node.type == "true")
        case "null" if node.type == (shape.name or "null"):
            return Value(shape)
        case "code":
            option = module.text_of(node) if text is None else values.quoted(text)
            return Value(shape, option) if option in shape.options else None
        case "list" if node.type == "array" and not shape.name:
            return _whole(shape, [_value(module, item, shape.parts[0]) for item in parts(node)])
        case "map" | "record" if node.type == "object" and shape.name in ("", "object"):
            return _object(module, node, shape)
    return None


def _object(module: Module, node: Node, shape: Shape) -> Value | None:
    given = {
        module.text_of(field(pair, "key")).strip("'\""): field(pair, "value") or pair
        for pair in parts(node)
    }
    found: list[Value | None] = []
    if shape.kind == "map":
        for key, item in given.items():
            found += [Value(TEXT, key), _value(module, item, shape.parts[1])]
        return _whole(shape, found) if shape.parts[0] == TEXT else None
    for key, part in zip(shape.fields, shape.parts, strict=True):
        absent = Value(part, parts=(Value(values.ABSENT),)) if values.ABSENT in part.parts else None
        found.append(_value(module, given[key], part) if key in given else absent)
    return _whole(shape, found) if given.keys() <= set(shape.fields) else None


def _whole(shape: Shape, found: Sequence[Value | None]) -> Value | None:
    return Value(shape, parts=tuple(filter(None, found))) if all(found) else None
