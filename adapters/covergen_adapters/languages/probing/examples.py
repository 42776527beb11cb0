"""Makes a signature's examples and literals from the calls that documentation shows."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from covergen_adapters.languages.probing.hints import BOOL, FLOAT, INT, NULL, TEXT, texts_for
from covergen_adapters.languages.probing.shapes import ABSENT
from covergen_core.api import Call, Parameter, Scalar, Shape, Signature, Value


@dataclass(frozen=True)
class Code:
    """An argument that is no plain literal."""

    text: str


Data = Scalar | Code | list["Data"] | dict[str, "Data"]

_PLAIN = {"text": (str,), "int": (int,), "float": (float,), "bool": (bool,)}


def signature_of(
    name: str,
    parameters: Sequence[Parameter],
    literals: Sequence[Scalar],
    calls: Sequence[list[Data]],
    constructions: Sequence[list[Data]] | None = None,
) -> Signature:
    """`calls` are the documented arguments; for a method, `constructions` are its receiver's."""
    receivers: Sequence[Call] = [()]
    if constructions is not None:
        made = (_record(given, parameters[0].shape) for given in constructions)
        receivers = [(value,) for value in made if value][:3]
    own = parameters[constructions is not None :]
    fitting = [call for given in (*calls, []) if (call := _call(given, own)) is not None]
    shown = [*_scalars([*(constructions or ())[:3]]), *_scalars([*calls])]
    names = [name, *(n for each in parameters for n in (each.name, *each.shape.fields))]
    found = (*shown[:4], *literals[:12], *texts_for(names), *literals[12:], *shown[4:])
    examples = ((*receiver, *call) for receiver in receivers for call in fitting)
    return Signature(
        parameters=tuple(parameters),
        literals=tuple(dict.fromkeys(found)),
        examples=tuple(dict.fromkeys(each for each in examples if any(each))),
    )


def _scalars(data: Data) -> Iterator[Scalar]:
    if isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _scalars(item)
    elif not isinstance(data, Code):
        yield data


def _call(given: list[Data], parameters: Sequence[Parameter]) -> Call | None:
    """None unless each argument fits its parameter."""
    if parameters and parameters[-1].shape.name == "rest" and len(given) >= len(parameters) - 1:
        given = [*given[: len(parameters) - 1], given[len(parameters) - 1 :]]
    found = [_value(data, each.shape) for data, each in zip(given, parameters, strict=False)]
    left_out = parameters[len(given) :]
    if len(given) > len(parameters) or not all(found) or not all(p.optional for p in left_out):
        return None
    return (*found, *[None] * len(left_out))


def _record(given: list[Data], shape: Shape) -> Value | None:
    fits = shape.kind == "record" and len(given) <= len(shape.fields)
    return _properties(dict(zip(shape.fields, given, strict=False)), shape) if fits else None


def _value(data: Data, shape: Shape) -> Value | None:
    match shape.kind, data:
        case "either", _:
            found = next(filter(None, (_value(data, part) for part in shape.parts)), None)
            return found and Value(shape, parts=(found,))
        case "unknown", _:
            nested = (Shape("list", parts=(shape,)), Shape("map", parts=(TEXT, shape)))
            guesses = (_value(data, each) for each in (TEXT, INT, FLOAT, BOOL, NULL, *nested))
            return next(filter(None, guesses), None)
        case "code", Code() | str() | int() | float():
            option = data.text if isinstance(data, Code) else json.dumps(data)
            return Value(shape, option) if option in shape.options else None
        case "null", None:
            return Value(shape) if shape == NULL else None
        case "list", list(items) if shape.name in ("", "rest"):
            return _whole(shape, [_value(item, shape.parts[0]) for item in items])
        case "map", dict(pairs) if not shape.name:
            row = (zip(pair, shape.parts, strict=True) for pair in pairs.items())
            return _whole(shape, [_value(*cell) for cells in row for cell in cells])
        case "record", dict(pairs) if shape.name == "object":
            return _properties(pairs, shape)
        case kind, str() | int() | float() if type(data) in _PLAIN.get(kind, ()):
            return Value(shape, data)
    return None


def _properties(given: dict[str, Data], shape: Shape) -> Value | None:
    found = [
        _value(given[key], part) if key in given else _left_out(part)
        for key, part in zip(shape.fields, shape.parts, strict=True)
    ]
    return _whole(shape, found) if given.keys() <= set(shape.fields) else None


def _left_out(shape: Shape) -> Value | None:
    if shape == ABSENT:
        return Value(ABSENT)
    return Value(shape, parts=(Value(ABSENT),)) if ABSENT in shape.parts else None


def _whole(shape: Shape, found: Sequence[Value | None]) -> Value | None:
    return Value(shape, parts=tuple(filter(None, found))) if all(found) else None
