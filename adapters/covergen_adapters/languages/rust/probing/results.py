"""From what `Debug` printed for a value, and the name of its type, back to code for it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from covergen_adapters.languages.rust.probing.crate import (
    Crate,
    construction,
    fields_of,
    variants_of,
)
from covergen_adapters.languages.rust.probing.shapes import COLLECTIONS
from covergen_adapters.languages.rust.probing.types import FLOATS, INTEGERS, Type

_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.[^']*)'|[\w.+-]+|\S""")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_UNITS = {"ns": 1, "µs": 10**3, "ms": 10**6, "s": 10**9}


@dataclass(frozen=True)
class _Printed:
    word: str
    items: tuple[_Printed, ...] = ()
    """In a map, keys and values in turn; in a struct, names and values."""


def literal_for(crate: Crate, kind: Type, debug: str) -> str | None:
    """None for a value that a test cannot write."""
    tokens = _TOKEN.findall(debug)[::-1]
    try:
        printed = _read(tokens)
        return None if tokens else _code(crate, kind, printed)
    except (LookupError, ValueError):
        return None


def _read(tokens: list[str]) -> _Printed:
    word = "" if tokens[-1] in _CLOSING else tokens.pop()
    if not tokens or tokens[-1] not in _CLOSING:
        return _Printed(word)
    closing, items = _CLOSING[tokens.pop()], []
    while tokens[-1] != closing:
        if tokens[-1] in (",", ":"):
            tokens.pop()
        else:
            items.append(_read(tokens))
    tokens.pop()
    return _Printed(word, tuple(items))


def _code(crate: Crate, kind: Type, printed: _Printed) -> str:
    kind = crate.unaliased(kind)
    name, arguments, word = kind.name, kind.arguments, printed.word
    if crate.declaration(kind):
        return _own(crate, kind, printed)

    def each(*kinds: Type) -> list[str]:
        return [_code(crate, kinds[n % len(kinds)], item) for n, item in enumerate(printed.items)]

    if name in (*INTEGERS, "bool", "char", "str") or (name in FLOATS and word[-1].isdigit()):
        return word
    match name:
        case "String":
            return f"String::from({word})"
        case "Cow" | "Box" if arguments[0].name == "str":
            return f"{word}.into()"
        case "Box":
            return f"Box::new({_code(crate, arguments[0], printed)})"
        case "&" if arguments[0].name == "[]" and len(arguments[0].arguments) == 1:
            return f"&{_code(crate, arguments[0], printed)}[..]"
        case "&":
            return "&" * (arguments[0].name != "str") + _code(crate, arguments[0], printed)
        case "&mut":
            return f"&mut {_code(crate, arguments[0], printed)}"
        case "()":
            return f"({', '.join(each(*arguments))}{',' * (len(arguments) == 1)})"
        case "Vec" | "[]":
            return f"{'vec!' * (name == 'Vec')}[{', '.join(each(arguments[0]))}]"
        case "Option" | "Result":
            return construction(word, [("", code) for code in each(arguments[word == "Err"])])
        case "Ordering":
            return f"{crate.standard('cmp', name)}::{word}"
        case "Duration":
            return f"{crate.standard('time', name)}::{_duration(word)}"
    if name not in COLLECTIONS:
        raise LookupError(name)
    items = each(*arguments[: 1 + name.endswith("Map")])
    if name.endswith("Map"):
        items = [f"({key}, {value})" for key, value in zip(items[::2], items[1::2], strict=True)]
    items = sorted(items) if name.startswith("Hash") else items
    made = f"from([{', '.join(items)}])" if items else "new()"
    return f"{crate.standard('collections', name)}::{made}"


def _own(crate: Crate, kind: Type, printed: _Printed) -> str:
    declared = crate.declaration(kind)
    if declared is None or not declared.derives("Debug"):
        raise LookupError(kind.name)
    name, node = crate.name_of(declared), declared.node
    if declared.item.kind == "enum_item":
        name, node = f"{name}::{printed.word}", variants_of(declared)[printed.word]
    fields = fields_of(declared.document, node)
    if node is declared.node and not all(crate.sees(declared, holder) for *_, holder in fields):
        raise LookupError(kind.name)
    values = printed.items[1::2] if fields and fields[0][0] else printed.items
    types = crate.arguments_for(declared, kind)
    return construction(
        name,
        [
            (field, _code(crate, inner.substituted(types), value))
            for (field, inner, _), value in zip(fields, values, strict=True)
        ],
    )


def _duration(printed: str) -> str:
    whole, fraction, unit = re.findall(r"^(\d+)\.?(\d*)(\w+)$", printed)[0]
    nanoseconds = int(whole + fraction) * _UNITS[unit] // 10 ** len(fraction)
    for name, size in (("secs", 10**9), ("millis", 10**6), ("micros", 10**3)):
        if nanoseconds % size == 0:
            return f"from_{name}({nanoseconds // size})"
    return "new({}, {})".format(*divmod(nanoseconds, 10**9))
