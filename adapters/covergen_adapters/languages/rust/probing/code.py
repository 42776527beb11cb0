"""Rust for an argument: as a test writes it, and as the probing program reads it."""

from __future__ import annotations

from collections.abc import Iterator

from covergen_adapters.languages.probing.shapes import filled
from covergen_core.api import Shape, Value

_ESCAPES = {"\n": r"\n", "\t": r"\t", "\r": r"\r", "\\": "\\\\"}


def quoted(text: str, quote: str = '"') -> str:
    escapes = {**_ESCAPES, quote: f"\\{quote}"}
    letters = (escapes.get(c, c if c.isprintable() else f"\\u{{{ord(c):x}}}") for c in text)
    return f"{quote}{''.join(letters)}{quote}"


def written(value: Value) -> str:
    shape, data = value.shape, value.data
    parts = [written(part) for part in value.parts]
    match shape.kind:
        case "either":
            return parts[0]
        case "bool":
            return "true" if data else "false"
        case "int":
            return f"{data:_}" if len(str(data)) > 5 else str(data)
        case "float":
            return repr(float(data or 0)).replace("e+", "e")
        case "char":
            return quoted(str(data), "'")
        case "text":
            text = quoted(str(data))
            is_plain = text.isascii() and "\\u" not in text
            return filled(shape.name if is_plain or not shape.options else shape.options[0], [text])
        case "list":
            if shape.fields and not parts:
                return shape.fields[0]
            parts = [", ".join(parts)]
    return filled(shape.name, parts)


def words_of(value: Value) -> Iterator[str]:
    """An argument as the driver reads it. Text is in hexadecimal, after an `x`."""
    shape, data = value.shape, value.data
    match shape.kind:
        case "bool" | "int":
            yield str(int(data or 0))
        case "float":
            yield repr(float(data or 0))
        case "char":
            yield str(ord(str(data)))
        case "text":
            yield f"x{str(data).encode('utf-8', 'replace').hex()}"
        case "either":
            yield str(shape.parts.index(value.parts[0].shape))
        case "list":
            yield str(len(value.parts))
    for part in value.parts:
        yield from words_of(part)


def reader(shape: Shape) -> str:
    """An expression that takes such a value from `input`."""
    parts = [reader(part) for part in shape.parts]
    match shape.kind:
        case "bool":
            return "(input.number::<u8>() == 1)"
        case "int" | "float":
            return f"input.number::<{shape.name}>()"
        case "char":
            return "input.letter()"
        case "text":
            parts = ["input.text()"]
            return filled(shape.options[0], parts) if shape.options else parts[0]
        case "list" if shape.bounds:
            return f"{{ input.number::<usize>(); [{', '.join(parts * shape.bounds[0])}] }}"
        case "list":
            return f"input.list(|input| {parts[0]})"
        case "either":
            arms = [f"{n} => {part}" for n, part in enumerate(parts[:-1])] + [f"_ => {parts[-1]}"]
            return f"(match input.number::<usize>() {{ {', '.join(arms)} }})"
    return filled(shape.options[0] if shape.options else shape.name, parts)
