"""How an argument is written in Ruby.

A record's fields are written as they are named: `size:` for a keyword, `&` for a block.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence

from covergen_adapters.languages.probing.shapes import ABSENT, chosen
from covergen_core.api import Value

BLOCK = "&"


def quoted(text: str) -> str:
    return re.sub(r"#(?=[{$@])", r"\\#", json.dumps(text, ensure_ascii=False))


def argument_list(names: Sequence[str], given: Iterable[Value | None]) -> tuple[list[str], str]:
    """The arguments, and the block. What follows one that is left out is left out too."""
    texts: list[str] = []
    block, has_gap = "", False
    for name, value in zip(names, given, strict=True):
        text = written(value) if value else ""
        if name == BLOCK:
            block = text and f" {text}"
        elif name.endswith(":"):
            texts += [f"{name} {text}"] if text else []
        elif value is None or not text:
            has_gap = True
        elif not has_gap:
            texts += map(written, value.parts) if value.shape.name == "rest" else [text]
    return texts, block


def called(callee: str, arguments: Sequence[str], block: str = "") -> str:
    return f"{callee}({', '.join(arguments)}){block}" if arguments else callee + block


def written(value: Value) -> str:
    """Empty for what is absent."""
    value = chosen(value)
    shape, data = value.shape, value.data
    match shape.kind:
        case "null":
            return "" if shape == ABSENT else "nil"
        case "code":
            return str(data)
        case "text" | "char":
            return quoted(str(data))
        case "int" if isinstance(data, int) and abs(data) >= 10_000:
            return f"{data:_}"
        case "list":
            return f"[{', '.join(map(written, value.parts))}]"
        case "map":
            keys = (f"{written(key)} =>" for key in value.parts[::2])
            return _hash(keys, value.parts[1::2])
        case "record" if shape.name == "object":
            return _hash(
                (k if k.endswith(":") else f"{quoted(k)} =>" for k in shape.fields), value.parts
            )
        case "record":
            return called(shape.name, *argument_list(shape.fields, value.parts))
    return json.dumps(data)


def _hash(keys: Iterable[str], items: Iterable[Value]) -> str:
    pairs = [f"{key} {text}" for key, text in zip(keys, map(written, items), strict=True) if text]
    return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
