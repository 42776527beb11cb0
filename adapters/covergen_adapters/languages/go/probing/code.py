"""Go for an argument. The driver runs the same code that the test will have.

«A quoted statement» goes ahead of the call, and stands for the variable that it declares.
"""

from __future__ import annotations

import json
import re
from functools import lru_cache

from covergen_adapters.languages.go.declarations import unique_name
from covergen_adapters.languages.probing.shapes import ABSENT, HOLE
from covergen_core.api import Value

_WIDEST_LINE = 72
_ZEROS = ("", "0", '""', "nil", "false")
_STATEMENT = re.compile(r"«((\w+)[^«»]*)»")


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("«", r"\u00ab").replace("»", r"\u00bb")


@lru_cache(maxsize=20_000)
def written(value: Value) -> str:
    """Empty for what is left out."""
    shape, data, parts = value.shape, value.data, [*map(written, value.parts)]
    match shape.kind:
        case "either":
            return parts[0]
        case "null":
            return "" if shape == ABSENT else "nil"
        case "bool" | "int" | "float":
            return str(data).lower().removesuffix(".0")
        case "char":
            return "'" + quoted(str(data))[1:-1].replace('\\"', '"').replace("'", "\\'") + "'"
        case "text":
            return quoted(str(data))
        case "code":
            return str(data)
        case "list" | "map":
            # An item's type is left out, as gofmt -s does.
            names = zip(parts, shape.options * len(parts) or [""] * len(parts), strict=False)
            parts = [p.removeprefix(name) if p.startswith(name + "{") else p for p, name in names]
    if shape.kind == "map":
        parts = [f"{key}: {item}" for key, item in zip(parts[::2], parts[1::2], strict=True)]
    elif shape.fields:
        parts = [f"{f}: {p}" for f, p in zip(shape.fields, parts, strict=True) if p not in _ZEROS]
    line = ", ".join(parts := [*filter(None, parts)])
    is_long = len(hoisted(line, {})) > _WIDEST_LINE or "\n" in hoisted(line, {})
    breaks = is_long and re.search("[{(]\0", shape.name) and "`" not in shape.name
    return shape.name.replace(HOLE, "\n" + ",\n".join(parts) + ",\n" if breaks else line)


def hoisted(code: str, variables: dict[str, str]) -> str:
    """With its statements moved to `variables`, which has the name that each declares."""

    def hoist(found: re.Match[str]) -> str:
        taken = variables.values()
        name = unique_name(found[2], taken) if found[2] in taken else found[2]
        return variables.setdefault(found[1], name)

    while "«" in code:
        code = _STATEMENT.sub(hoist, code)
    return code


def declarations(variables: dict[str, str]) -> list[str]:
    return [
        re.sub(rf"(?m)(^|(?<=\()){statement.split()[0].rstrip(',')}\b(?!:)", name, statement)
        if not statement.startswith((f"{name} ", f"{name},"))
        else statement
        for statement, name in variables.items()
    ]


def on_a_line(code: str) -> str:
    return re.sub(r"(?<=[{(])\n|,\n(?=[})])", "", code).replace(",\n", ", ").replace("\n", "; ")


def lowered(name: str) -> str:
    return re.sub(r"^[A-Z]+?(?=[A-Z][a-z]|[^A-Z]|$)", lambda start: start[0].lower(), name)


def numbered(stem: str, count: int) -> list[str]:
    return [stem] if count == 1 else [f"{stem}{n + 1}" for n in range(count)]
