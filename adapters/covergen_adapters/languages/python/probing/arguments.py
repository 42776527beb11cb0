"""Between the search's values and Python code."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from covergen_core.api import Call, Shape, Value

RECEIVER = "self"
_SCALARS = {type(None): "null", bool: "bool", int: "int", float: "float", str: "text"}


@dataclass(frozen=True, kw_only=True)
class Entry:
    """How a function is called. A call has a value for each of `passing`, then any steps."""

    symbol: str
    template: str
    passing: Mapping[str, str]
    """By parameter, what goes before its argument: nothing, `name=` or `*`."""
    optional: frozenset[str]
    constructs: bool

    def given(self, call: Call) -> dict[str, str]:
        pairs = zip(self.passing, call, strict=False)
        return {name: code_of(value) for name, value in pairs if value}

    def steps(self, call: Call) -> tuple[str, ...]:
        """What is done to the receiver beforehand, each less the receiver's name."""
        steps = call[-1] if len(call) > len(self.passing) else None
        return tuple(map(code_of, steps.parts)) if steps else ()

    def act(self, given: Mapping[str, str]) -> str:
        """The call itself. The name `**` stands for a mapping of further arguments."""
        arguments = [
            code[1:-1].rstrip(",")
            if self.passing.get(name) == "*" and code[0] == "["
            else self.passing.get(name, name) + code
            for name, code in given.items()
            if name != RECEIVER
        ]
        return self.template.format(*given.values(), arguments=", ".join(filter(None, arguments)))


def shape_from(data: Mapping[str, Any]) -> Shape:
    return Shape(
        data["kind"],
        name=data.get("name", ""),
        parts=tuple(map(shape_from, data.get("parts", ()))),
        options=tuple(data.get("options", ())),
        bounds=tuple(data["bounds"]) if "bounds" in data else None,
        unusual=data.get("unusual", False),
    )


def code_of(value: Value) -> str:
    shape, parts = value.shape, [code_of(part) for part in value.parts]
    match shape.kind:
        case "either":
            return parts[0]
        case "record":
            return shape.name.format(*parts)
        case "map":
            pairs = zip(parts[::2], parts[1::2], strict=True)
            return f"{{{', '.join(f'{key}: {item}' for key, item in pairs)}}}"
        case "list":
            text = (shape.name or "[{}]").format(", ".join(parts))
            if text.endswith(",)") and len(parts) != 1:
                return text[:-2] + ")"
            return "set()" if text == "{}" else text
        case "code":
            return str(value.data)
        case _:
            return repr(str(value.data).encode() if shape.name == "bytes" else value.data)


def value_from(code: str) -> Value:
    """An argument from an example. The search can vary a plain one."""
    try:
        return _plain(ast.literal_eval(code))
    except (ValueError, SyntaxError, TypeError, KeyError):
        return Value(Shape("code", options=(code,)), code)


def _plain(data: Any) -> Value:
    if isinstance(data, list) and data:
        parts = tuple(map(_plain, data))
        return Value(Shape("list", parts=(parts[0].shape,)), parts=parts)
    if isinstance(data, float) and data - data:
        raise ValueError("An infinite number has no literal.")
    return Value(Shape(_SCALARS[type(data)]), data)  # type: ignore[arg-type]
