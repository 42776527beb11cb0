"""Ways to put shapes together, and to take them apart."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from covergen_adapters.languages.probing.hints import (
    FLOAT,
    INT,
    TEXT,
    UNKNOWN,
    either,
    is_buildable,
)
from covergen_core.api import Parameter, Shape, Value

NUMBER = Shape("either", parts=(INT, FLOAT))
LIST = Shape("list", parts=(UNKNOWN,))
MAP = Shape("map", parts=(TEXT, UNKNOWN))
SEQUENCE = Shape("either", parts=(TEXT, LIST))
ABSENT = Shape("null", "absent")
IMPOSSIBLE = Shape("code")
HOLE = "\0"
"""In Go and Rust a shape's `name` is the code for a value, with this for its parts."""


def code(*options: str) -> Shape:
    return Shape("code", options=options)


def one_of(*ways: Shape | None) -> Shape | None:
    return either(filter(None, ways))


def record(template: str, *parts: Shape | None, built: str = "") -> Shape | None:
    """None if a part cannot be built. `built` is other code for it, which the driver needs."""
    known, options = tuple(filter(None, parts)), (built,) * bool(built)
    return Shape("record", template, known, options=options) if all(parts) else None


def with_fields(template: str, fields: Mapping[str, Shape | None]) -> Shape:
    known = {name: shape for name, shape in fields.items() if shape}
    return Shape("record", template, tuple(known.values()), tuple(known))


def filled(template: str, parts: Sequence[str]) -> str:
    pieces = template.split(HOLE)
    return "".join(piece + part for piece, part in zip(pieces, [*parts, ""], strict=True))


def alternatives(shape: Shape) -> tuple[Shape, ...]:
    return shape.parts if shape.kind == "either" else (shape,)


def any_of(shapes: Iterable[Shape]) -> Shape:
    """Those that can be built, with all listed values as one shape, and nothing-values last."""
    found = alternatives(either(filter(is_buildable, shapes)) or IMPOSSIBLE)
    options = dict.fromkeys(option for shape in found for option in shape.options)
    rest = [*([code(*options)] if options else []), *(s for s in found if s.kind != "code")]
    return either(sorted(rest, key=lambda shape: shape.kind == "null")) or IMPOSSIBLE


def optional(shape: Shape) -> Shape:
    """A property that may be left out."""
    return either((ABSENT, shape) if is_buildable(shape) else (ABSENT,)) or ABSENT


def required(shape: Shape) -> Shape:
    return either(part for part in alternatives(shape) if part != ABSENT) or IMPOSSIBLE


def object_of(properties: Mapping[str, Shape]) -> Shape:
    return with_fields("object", properties)


def record_of(callee: str, parameters: Sequence[Parameter]) -> Shape:
    """A call's arguments."""
    shapes = tuple(optional(p.shape) if p.optional else p.shape for p in parameters)
    return Shape("record", callee, shapes, tuple(each.name for each in parameters))


def partial_of(shape: Shape) -> Shape:
    return object_of({key: optional(part) for key, part in properties_of(shape).items()})


def properties_of(shape: Shape) -> dict[str, Shape]:
    return dict(zip(shape.fields, shape.parts, strict=True)) if shape.name == "object" else {}


def chosen(value: Value) -> Value:
    while value.shape.kind == "either":
        value = value.parts[0]
    return value
