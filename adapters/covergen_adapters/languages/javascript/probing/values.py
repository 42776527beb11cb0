"""The shapes of JavaScript's values, and how an argument is written."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping

from covergen_adapters.languages.probing.hints import FLOAT, INT, either, is_buildable
from covergen_core.api import Shape, Value

NUMBER = Shape("either", parts=(INT, FLOAT))
UNDEFINED = Shape("null", "undefined")
ABSENT = Shape("null", "absent")
IMPOSSIBLE = Shape("code")
DATE = Shape(
    "code",
    options=tuple(
        f'new Date("{moment}")'
        for moment in ("2020-03-04T12:06:07Z", "2021-12-25T12:00:00Z", "2020-02-29T12:30:00Z")
    ),
)
REGEXP = Shape("code", options=("/a/", r"/\d+/g"))
IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*")


def code(*options: str) -> Shape:
    return Shape("code", options=options)


def any_of(shapes: Iterable[Shape]) -> Shape:
    """Those that can be built, with all listed values as one shape, and nothing-values last."""
    joined = either(filter(is_buildable, shapes)) or IMPOSSIBLE
    found = joined.parts if joined.kind == "either" else (joined,)
    options = dict.fromkeys(option for shape in found for option in shape.options)
    rest = [*([code(*options)] if options else []), *(s for s in found if s.kind != "code")]
    return either(sorted(rest, key=lambda shape: shape.kind == "null")) or IMPOSSIBLE


def optional(shape: Shape) -> Shape:
    """A property that may be left out."""
    return either((ABSENT, shape) if is_buildable(shape) else (ABSENT,)) or ABSENT


def required(shape: Shape) -> Shape:
    found = shape.parts if shape.kind == "either" else (shape,)
    return either(part for part in found if part != ABSENT) or IMPOSSIBLE


def object_of(properties: Mapping[str, Shape]) -> Shape:
    return Shape("record", "object", tuple(properties.values()), tuple(properties))


def chosen(value: Value) -> Value:
    while value.shape.kind == "either":
        value = value.parts[0]
    return value


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def argument_list(values: Iterable[Value | None]) -> list[str]:
    """What is left out at the end is not written."""
    texts: list[str] = []
    for value in values:
        if value and value.shape.name == "rest":
            texts += map(written, value.parts)
        else:
            texts.append(written(value) if value else "")
    while texts and not texts[-1]:
        texts.pop()
    return [text or "undefined" for text in texts]


def written(value: Value) -> str:
    """Empty for what is absent."""
    value = chosen(value)
    shape, data = value.shape, value.data
    match shape.kind:
        case "null":
            return "" if shape == ABSENT else shape.name or "null"
        case "code":
            return str(data)
        case "text" | "char":
            return quoted(str(data))
        case "list":
            items = f"[{', '.join(map(written, value.parts))}]"
            return f"new Set({items})" if shape.name == "Set" else items
        case "map":
            pairs = zip(value.parts[::2], map(written, value.parts[1::2]), strict=True)
            if shape.name == "Map":
                return f"new Map([{', '.join(f'[{written(k)}, {v}]' for k, v in pairs)}])"
            return _object({_plain(key): text for key, text in pairs})
        case "record":
            return _record(value)
    return json.dumps(data).removesuffix(".0") + ("n" if shape.name == "bigint" else "")


def _record(value: Value) -> str:
    match value.shape.name:
        case "object":
            return _object(dict(zip(value.shape.fields, map(written, value.parts), strict=True)))
        case "tuple":
            return f"[{', '.join(argument_list(value.parts))}]"
        case "template":
            return quoted("".join(map(_plain, value.parts)))
    return f"{value.shape.name}({', '.join(argument_list(value.parts))})"


def _plain(value: Value) -> str:
    text = written(value)
    return str(json.loads(text)) if text.startswith('"') else text


def _object(properties: Mapping[str, str]) -> str:
    entries = [
        f"{key if IDENTIFIER.fullmatch(key) else quoted(key)}: {text}"
        for key, text in properties.items()
        if text
    ]
    return f"{{ {', '.join(entries)} }}" if entries else "{}"
