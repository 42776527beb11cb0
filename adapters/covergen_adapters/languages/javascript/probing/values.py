"""JavaScript's own kinds of value, and how an argument is written."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping

from covergen_adapters.languages.probing.shapes import ABSENT, chosen
from covergen_core.api import Shape, Value

UNDEFINED = Shape("null", "undefined")
IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*")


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
        case "() => ":
            return re.sub(r"(?s)(?<=^\(\) => )\{.*", r"(\g<0>)", f"() => {written(value.parts[0])}")
        case "template":
            return quoted("".join(map(_plain, value.parts)))
    return f"{value.shape.name}({', '.join(argument_list(value.parts))})"


def _plain(value: Value) -> str:
    text = written(value)
    return str(json.loads(text)) if text.startswith('"') else text


def _object(properties: Mapping[str, str]) -> str:
    entries = [
        key
        if key == text and key.isidentifier() and key not in ("true", "false", "null", "undefined")
        else f"{key if IDENTIFIER.fullmatch(key) else quoted(key)}: {text}"
        for key, text in properties.items()
        if text
    ]
    return f"{{ {', '.join(entries)} }}" if entries else "{}"
