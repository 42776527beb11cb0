"""Between the search's values and Python code."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from covergen_adapters.languages.python.naming import unique
from covergen_adapters.languages.python.probing.layout import STRING
from covergen_core.api import Call, Shape, Value

RECEIVER = "self"
_SCALARS = {type(None): "null", bool: "bool", int: "int", float: "float", str: "text"}
_LITERAL = re.compile(rf"(?<![\w.\x02])((?:{STRING})|-?\d+(?:\.\d+)?|True|False)(?![\w.:])")
_FAKE = re.compile(r"(fake_\w+) = (.*)")


@dataclass
class Script:
    """All that a test does for one call, as code."""

    given: dict[str, str] = field(default_factory=dict)
    fakes: dict[str, str] = field(default_factory=dict)
    """Variables that the arguments refer to, and whose calls the test may check."""
    steps: list[tuple[str, str]] = field(default_factory=list)
    """A parameter, and what is done to its argument beforehand."""
    after: str = ""
    """What follows the call, such as the arguments for the function that it returns."""
    inside: str = ""
    """The body of the `with` statement, for a context manager."""
    content: str = "None"
    """Of the files that the call looks for."""

    def with_body(self, act: str) -> str:
        return f"with {act} as result: {self.inside}" if self.inside else act


@dataclass(frozen=True, kw_only=True)
class Entry:
    """How a function is called. A call has a value for each of `passing`."""

    symbol: str
    template: str
    passing: Mapping[str, str]
    """By parameter, what goes before its argument: nothing, `name=` or `*`. For a part of the
    script that is no argument, its role: `before`, `after`, `inside` or `content`."""
    optional: frozenset[str]
    constructs: bool

    def script(self, call: Call) -> Script:
        script = Script()
        for (name, role), value in zip(self.passing.items(), call, strict=True):
            if value and role == "before":
                steps = value.parts if value.shape.kind == "list" else [value]
                script.steps += [(name.split(".")[0], code_of(s, script.fakes)) for s in steps]
            elif value and role.isalpha():
                setattr(script, role, code_of(value, script.fakes))
            elif value:
                script.given[name] = code_of(value, script.fakes)
        return script

    def act(self, given: Mapping[str, str]) -> str:
        """The call itself. The name `**` stands for a mapping of further arguments."""
        pairs = [(self.passing.get(n, n), code) for n, code in given.items() if n != RECEIVER]
        return self.template.format(*given.values(), arguments=_joined(pairs))


def code_of(value: Value, fakes: dict[str, str]) -> str:
    shape, parts = value.shape, [code_of(part, fakes) for part in value.parts]
    match shape.kind:
        case "either":
            return parts[0]
        case "record" if shape.fields:
            template = shape.name.replace(",)", ")") if parts[1:] else shape.name
            return template.format(_joined([*zip(shape.fields, parts, strict=True)]))
        case "record" if fake := _FAKE.fullmatch(shape.name):
            name = unique(fake[1], set(fakes))
            fakes[name] = fake[2].format(*parts)
            return name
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
        case "null" if shape.name == "absent":
            return ""
        case _:
            return repr(str(value.data).encode() if shape.name == "bytes" else value.data)


def value_from(code: str) -> Value:
    """An argument from an example, in a form whose texts and numbers the search can vary."""
    try:
        return _plain(ast.literal_eval(code))
    except (ValueError, SyntaxError, TypeError, KeyError):
        pieces = _LITERAL.split(code)
    template = "{}".join(re.sub("[{}]", r"\g<0>\g<0>", piece) for piece in pieces[::2])
    if pieces[1:] and not re.search("['\"]", template):
        parts = tuple(map(value_from, pieces[1::2]))
        return Value(Shape("record", template, tuple(part.shape for part in parts)), parts=parts)
    return Value(Shape("code", options=(code,)), code)


def _plain(data: Any) -> Value:
    if isinstance(data, list) and data:
        parts = tuple(map(_plain, data))
        return Value(Shape("list", parts=(parts[0].shape,)), parts=parts)
    if isinstance(data, bytes) and data.isascii():
        return Value(Shape("text", "bytes"), data.decode())
    if isinstance(data, float) and data - data:
        raise ValueError("An infinite number has no literal.")
    return Value(Shape(_SCALARS[type(data)]), data)  # type: ignore[arg-type]


def _joined(pairs: list[tuple[str, str]]) -> str:
    """Each piece of code after its prefix. A starred list is spread, and an absent one left out."""
    pieces = (
        code[1:-1].rstrip(",") if prefix == "*" and code[:1] == "[" else code and prefix + code
        for prefix, code in pairs
    )
    return ", ".join(filter(None, pieces))
