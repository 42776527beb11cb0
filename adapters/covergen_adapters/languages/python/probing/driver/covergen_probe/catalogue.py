"""Shapes of arguments, as the plain data that becomes covergen's `Shape`.

A record's name is a template with `{}` for each part. A list's is one for all of its items, and
so is that of a record with `fields`, which go before its parts.
"""

from __future__ import annotations

from typing import Any

from .names import marked

Shape = dict[str, Any]


def code(*options: str) -> Shape:
    return {"kind": "code", "options": list(dict.fromkeys(options))}


def record(template: str, *parts: Shape) -> Shape:
    return {"kind": "record", "name": template, "parts": parts}


def joined(template: str, parts: list[tuple[str, Shape]]) -> Shape:
    if not parts:
        return code(template.format(""))
    return {**record(template, *(part for _, part in parts)), "fields": [key for key, _ in parts]}


def optional(shape: Shape) -> Shape:
    """A field that may be left out."""
    return _any({"kind": "null", "name": "absent"}, *options(shape))


def options(shape: Shape) -> list[Shape]:
    return list(shape["parts"]) if shape["kind"] == "either" else [shape]


def listing(item: Shape, template: str = "[{}]") -> Shape:
    return {"kind": "list", "name": template, "parts": [item]}


def mapping(key: Shape, item: Shape) -> Shape:
    return {"kind": "map", "parts": [key, item]}


def either(*shapes: Shape | None) -> Shape | None:
    parts: list[Shape] = []
    for shape in filter(None, shapes):
        parts += (part for part in options(shape) if part not in parts)
    return {"kind": "either", "parts": parts} if len(parts) > 1 else next(iter(parts), None)


def _any(*shapes: Shape) -> Shape:
    return {"kind": "either", "parts": shapes}


INT, FLOAT, TEXT, BOOL, NULL, UNKNOWN = (
    {"kind": kind} for kind in ("int", "float", "text", "bool", "null", "unknown")
)
BYTES = {"kind": "text", "name": "bytes"}
NUMBER = _any(INT, FLOAT)
PLAIN = _any(INT, TEXT)
SEQUENCE = _any(listing(INT), listing(TEXT))
MAPPING = _any(mapping(TEXT, INT), mapping(TEXT, TEXT))
NOT_FINITE = code("float('inf')", "float('-inf')", "float('nan')")
STRAY = {**code("None", "'abc'", "42", "1.5", "[]"), "unusual": True}
"""Of the wrong type, for code that checks types."""

FUNCTIONS = {
    0: code("lambda: 1", "list"),
    1: code("str", "lambda x: x * 2", "lambda x: x > 1", "len", "bool"),
    2: code("lambda a, b: a + b", "max", "lambda a, b: a < b"),
    3: code("lambda *args: args", "lambda *args: True"),
}
"""By the number of arguments that they take."""

_DATE, _MOMENT, _TIME, _SPAN, _ZONE = (
    marked("datetime", name) for name in ("date", "datetime", "time", "timedelta", "timezone")
)
_DAYS = ("2020, 1, 15", "2020, 2, 29", "2019, 12, 31", "2021, 7, 4", "2020, 1, 1")
_PATHS = ("'notes.txt'", "'docs'", "'docs/a.txt'", "'/srv/a.tar.gz'")
FILES = code("'notes.txt'", "'docs'", "'docs/notes.txt'")
NAMED_TUPLE = code(f"{marked('collections', 'namedtuple')}('Point', 'x y')(1, 2)")
_ZONES = code(f"{_ZONE}.utc", f"{_ZONE}({_SPAN}(hours=2))", f"{_ZONE}({_SPAN}(minutes=-90))")
_SPAN_UNITS = ("seconds", "days", "hours", "minutes", "microseconds")

LIBRARY: dict[str, Shape] = {
    "builtins.int": INT,
    "builtins.float": _any(FLOAT, INT),
    "builtins.str": TEXT,
    "builtins.bool": BOOL,
    "builtins.bytes": BYTES,
    "builtins.NoneType": NULL,
    "builtins.bytearray": record("bytearray({})", BYTES),
    "builtins.complex": code("1 + 2j", "0j"),
    "builtins.range": code("range(3)", "range(0)", "range(2, 10, 3)"),
    "builtins.slice": code("slice(1, 3)", "slice(None)", "slice(None, None, -1)"),
    "builtins.type": code("int", "str", "list", "ValueError"),
    "builtins.Exception": code("ValueError('bad value')", "KeyError('key')"),
    "builtins.BaseException": code("ValueError('bad value')"),
    **dict.fromkeys(("numbers.Number", "numbers.Real", "typing.SupportsFloat"), NUMBER),
    **dict.fromkeys(("numbers.Integral", "typing.SupportsInt", "typing.SupportsIndex"), INT),
    "collections.ByteString": BYTES,
    "collections.UserString": record(f"{marked('collections', 'UserString')}({{}})", TEXT),
    "types.SimpleNamespace": record(f"{marked('types', 'SimpleNamespace')}(name={{}})", PLAIN),
    "collections.Hashable": PLAIN,
    "collections.Sized": SEQUENCE,
    "datetime.date": code(*(f"{_DATE}({day})" for day in _DAYS)),
    "datetime.datetime": code(
        f"{_MOMENT}(2020, 1, 15, 9, 30)",
        f"{_MOMENT}(2020, 1, 15, 17, 45, 10)",
        *(f"{_MOMENT}({day})" for day in _DAYS),
        f"{_MOMENT}(2020, 1, 15, 9, 30, tzinfo={_ZONE}.utc)",
    ),
    "datetime.time": code(f"{_TIME}(9, 30)", f"{_TIME}(0, 0)", f"{_TIME}(23, 59, 59, 500)"),
    "datetime.timedelta": _any(*(record(f"{_SPAN}({unit}={{}})", INT) for unit in _SPAN_UNITS)),
    "datetime.tzinfo": _ZONES,
    "datetime.timezone": _ZONES,
    "decimal.Decimal": record(f"{marked('decimal', 'Decimal')}('{{}}')", _any(FLOAT, INT)),
    "fractions.Fraction": record(f"{marked('fractions', 'Fraction')}({{}}, {{}})", INT, INT),
    "uuid.UUID": code(f"{marked('uuid', 'UUID')}(int=1)", f"{marked('uuid', 'UUID')}(int=255)"),
    "re.Pattern": code(f"{marked('re')}.compile('[a-z]+')", f"{marked('re')}.compile('[0-9]')"),
    **dict.fromkeys(
        ("pathlib.Path", "pathlib.PurePath", "os.PathLike"),
        code(*(f"{marked('pathlib', 'Path')}({path})" for path in _PATHS)),
    ),
    **dict.fromkeys(
        ("typing.TextIO", "typing.IO", "_io.StringIO", "io.TextIOBase"),
        record(f"{marked('io', 'StringIO')}({{}})", TEXT),
    ),
    **dict.fromkeys(
        ("typing.BinaryIO", "_io.BytesIO"), record(f"{marked('io', 'BytesIO')}({{}})", BYTES)
    ),
}
"""By top-level module and name."""
