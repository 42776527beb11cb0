"""Makes a signature's examples from known calls, and learns from them what its parameters take."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice

from covergen_adapters.languages.probing.hints import (
    BOOL,
    FLOAT,
    INT,
    NULL,
    TEXT,
    UNKNOWN,
    either,
    texts_for,
    words_in,
)
from covergen_adapters.languages.probing.reading import Code, Data
from covergen_adapters.languages.probing.shapes import (
    ABSENT,
    IMPOSSIBLE,
    LIST,
    MAP,
    NUMBER,
    alternatives,
    any_of,
    code,
    object_of,
    optional,
)
from covergen_core.api import Parameter, Scalar, Shape, Signature, Value

_PLAIN = {"text": str, "int": int, "float": float, "bool": bool}
_KINDS = {str: TEXT, int: NUMBER, float: NUMBER, bool: BOOL, type(None): NULL, list: LIST}
_PLACEHOLDERS: dict[str, Scalar] = {"int": 2, "float": 1.5, "bool": True, "text": "hello"}
_MOST_RECEIVERS = 12


def signature_of(
    name: str,
    parameters: Sequence[Parameter],
    literals: Sequence[Scalar],
    calls: Sequence[list[Data]],
    constructions: Sequence[list[Data]] | None = None,
    *,
    is_typed: bool = False,
) -> Signature:
    """`calls` are known arguments; for a method, `constructions` are its receiver's.

    Unless the parameters' types are checked, they are widened to take what these calls give.
    """
    own = parameters[constructions is not None :]
    rows = [_by_name(given, [p.name for p in own], [p.shape for p in own]) for given in calls]
    rows = [*rows, {}]
    if constructions is not None:
        made = [Code("", "new", given) for given in constructions[:_MOST_RECEIVERS]]
        pairs = islice(zip(cycle(made), cycle(rows)), max(len(made), len(rows)))
        rows = [{parameters[0].name: receiver, **row} for receiver, row in pairs] or rows
    if not is_typed:
        parameters = [
            replace(each, shape=widened(each.shape, _column(rows, each.name)))
            for each in parameters
        ]
    examples = []
    typical = {p.name: _typical(p.name, p.shape) for p in parameters if not p.optional}
    has_text = any(isinstance(each, str) for each in _scalars(typical))
    for row in [*rows, typical] if has_text and not calls else rows:
        call = [_value(row[p.name], p.shape) if p.name in row else None for p in parameters]
        given = {p.name for p, value in zip(parameters, call, strict=True) if value}
        if given and given == {*row, *(p.name for p in parameters if not p.optional)}:
            examples.append(tuple(call))
    shown = list(dict.fromkeys(_scalars([*rows])))[:60]
    names = [name, *(n for each in parameters for n in (each.name, *each.shape.fields))]
    found = (*shown[:4], *literals[:12], *texts_for(names), *literals[12:], *shown[4:])
    return Signature(
        parameters=tuple(parameters),
        literals=tuple(dict.fromkeys(found)),
        examples=tuple(dict.fromkeys(examples)),
    )


def _typical(name: str, shape: Shape) -> Data:
    """Where no call is known, one with the values that the parameters' names suggest."""
    shape = alternatives(shape)[0]
    if shape.kind == "record":
        pairs = zip(shape.fields, shape.parts, strict=False)
        given = {key: _typical(key, part) for key, part in pairs if not _left_out(part)}
        return given if shape.name == "object" else Code("", "new", [*given.values()])
    texts = texts_for([name]) if shape in (TEXT, UNKNOWN) else []
    if shape == TEXT and len(words := words_in(name)) > 1 and words[-1] == "name":
        return f"my-{words[0]}"
    return texts[0] if texts else _PLACEHOLDERS.get(shape.kind, Code([*shape.options, ""][0]))


def shape_of(seen: Sequence[Data]) -> Shape | None:
    """What takes these values, and others like them."""
    kinds = any_of(map(_kind, seen))
    return None if kinds == IMPOSSIBLE else widened(kinds, seen)


def widened(shape: Shape, seen: Sequence[Data]) -> Shape:
    """A value of another kind counts only if none fits: specs also pass what is to be refused."""
    if not seen:
        return shape
    grown = either(_grown(each, seen) for each in alternatives(shape)) or shape
    if any(_value(data, grown) for data in seen):
        return grown
    kinds = any_of(map(_kind, seen))
    others = [] if kinds in (IMPOSSIBLE, NULL) else [_grown(k, seen) for k in alternatives(kinds)]
    return either([*others, grown]) if others else grown  # type: ignore[return-value]


def _kind(data: Data) -> Shape:
    if isinstance(data, Code):
        return code(data.text) if data.role in ("closed", "pattern") else IMPOSSIBLE
    return _KINDS.get(type(data)) or (object_of({}) if data else MAP)


def _grown(shape: Shape, seen: Sequence[Data]) -> Shape:
    if shape == UNKNOWN:
        found = shape_of(seen)
        return found if found and found != NULL else shape
    if shape.kind == "list" and shape.parts:
        items = [item for data in seen if isinstance(data, list) for item in data]
        return replace(shape, parts=(widened(shape.parts[0], items),))
    rows = [row for data in seen if (row := _fields(data, shape)) is not None]
    if not rows:
        return shape
    known = dict(zip(shape.fields, shape.parts, strict=True))
    if shape.name == "object":
        known |= {key: optional(UNKNOWN) for row in rows for key in row if key not in known}
        known |= {k: optional(known[k]) for k in known if any(k not in row for row in rows)}
    grown = tuple(widened(part, _column(rows, key)) for key, part in known.items())
    return replace(shape, parts=grown, fields=tuple(known))


def _column(rows: Sequence[dict[str, Data]], name: str) -> list[Data]:
    return [row[name] for row in rows if name in row]


def _fields(data: Data, shape: Shape) -> dict[str, Data] | None:
    """For an object, its properties; for a constructor's call, its arguments."""
    if shape.name == "object":
        return data if isinstance(data, dict) else None
    is_made = isinstance(data, Code) and data.role == "new" and data.text in shape.name
    if isinstance(data, Code) and is_made and "new" in shape.name:
        return _by_name(data.arguments, shape.fields, shape.parts)
    return None


def _by_name(given: list[Data], names: Sequence[str], shapes: Sequence[Shape]) -> dict[str, Data]:
    """An argument too many gets a name that fits nothing."""
    named: dict[str, Data] = {}
    if given and isinstance(last := given[-1], dict) and last and last.keys() <= set(names):
        named, given = (last, given[:-1]) if all(":" in key for key in last) else ({}, given)
    for at, shape in enumerate(shapes):
        if any(each.name == "rest" for each in alternatives(shape)) and len(given) >= at:
            given = [*given[:at], given[at:]]
    return dict(zip([*names, ""], given, strict=False)) | named


def _scalars(data: Data) -> Iterator[Scalar]:
    if isinstance(data, list | dict | Code):
        inner = data.arguments if isinstance(data, Code) else data
        for item in inner.values() if isinstance(inner, dict) else inner:
            yield from _scalars(item)
    else:
        yield data


def _value(data: Data, shape: Shape) -> Value | None:
    match shape.kind, data:
        case "either", _:
            found = next(filter(None, (_value(data, part) for part in shape.parts)), None)
            return found and Value(shape, parts=(found,))
        case "unknown", _:
            nested = (Shape("list", parts=(shape,)), Shape("map", parts=(TEXT, shape)))
            guesses = (_value(data, each) for each in (TEXT, INT, FLOAT, BOOL, NULL, *nested))
            return next(filter(None, guesses), None)
        case "code", Code(role="function") if shape.options:
            return Value(shape, shape.options[0])
        case "code", Code() | str() | int() | float():
            option = data.text if isinstance(data, Code) else json.dumps(data)
            return Value(shape, option) if option in shape.options else None
        case "null", None:
            return Value(shape) if shape == NULL else None
        case "list", list(items) if shape.name in ("", "rest"):
            return _whole(shape, [_value(item, shape.parts[0]) for item in items])
        case "map", dict(pairs) if not shape.name and not any(k.endswith(":") for k in pairs):
            row = (zip(pair, shape.parts, strict=True) for pair in pairs.items())
            return _whole(shape, [_value(*cell) for cells in row for cell in cells])
        case "record", _ if (given := _fields(data, shape)) is not None:
            values = [
                _value(given[key], part) if key in given else _left_out(part)
                for key, part in zip(shape.fields, shape.parts, strict=True)
            ]
            return _whole(shape, values) if given.keys() <= set(shape.fields) else None
        case kind, str() | int() | float() if type(data) is _PLAIN.get(kind):
            return Value(shape, data)
    return None


def _left_out(shape: Shape) -> Value | None:
    if shape == ABSENT:
        return Value(ABSENT)
    return Value(shape, parts=(Value(ABSENT),)) if ABSENT in shape.parts else None


def _whole(shape: Shape, found: Sequence[Value | None]) -> Value | None:
    return Value(shape, parts=tuple(filter(None, found))) if all(found) else None
