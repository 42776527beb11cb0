"""Writes a value as code that equals it."""

from __future__ import annotations

import dataclasses
import enum
import inspect
import math
import os
import re
import sys
from typing import Any

from .names import marked, name_of, run, width

_WIDEST = 240
_DEEPEST = 5
_EXACT_DIGITS = 10
PROGRAM = "covergen-probe"
"""The name of the program and of its temporary folder, which a test will not share."""
_ADDRESS = re.compile(rf"\bat 0x[0-9a-fA-F]{{5,}}|Mock\b.* id=|namespace\(|{PROGRAM}")
_PLACES = [place for place in (os.getcwd(), sys.prefix, os.path.expanduser("~")) if len(place) > 4]
_BY_REPR = ("datetime", "decimal", "fractions", "uuid", "ipaddress")
has_approx = True
"""Without pytest, only a number that stands alone can be compared approximately."""


class Unspellable(Exception):
    pass


def spelled(value: Any) -> str | None:
    """None for a value that is too long, belongs to this machine, or equals nothing written."""
    try:
        code = _spell(value, 0)
    except Exception:
        return None
    is_a_number = isinstance(value, float) and not math.isnan(value)
    if marked("pytest") in code and not (has_approx or is_a_number):
        return None
    return code if width(code) <= _WIDEST else None


def is_portable(text: str) -> bool:
    return not (_ADDRESS.search(text) or any(place in text for place in _PLACES))


def _spell(value: Any, depth: int) -> str:
    kind = type(value)
    if depth > _DEEPEST or (isinstance(value, (str, bytes, list, dict, set)) and len(value) > 200):
        raise Unspellable
    if isinstance(value, enum.Enum):
        return " | ".join(f"{_name(kind)}.{name}" for name in value.name.split("|"))
    if value is None or kind in (bool, int, bytes, bytearray, range, complex):
        return repr(value)
    if isinstance(value, str) and is_portable(value):
        return str.__repr__(value)
    if isinstance(value, float):
        return _float(float(value))
    if isinstance(value, type) or inspect.isfunction(value) or inspect.isbuiltin(value):
        return _name(value)
    if kind.__name__ == "_Call":
        given = [_spell(each, depth + 1) for each in value.args]
        given += (f"{key}={_spell(each, depth + 1)}" for key, each in value.kwargs.items())
        return f"{marked('unittest.mock', 'call')}({', '.join(given)})"
    if isinstance(value, tuple) and hasattr(kind, "_fields") and _is_public(kind):
        return _built(value, kind._fields, depth)
    if isinstance(value, (list, tuple, set, frozenset, dict)) and _compares_plainly(kind):
        return _collection(value, depth + 1)
    code = _object(value, depth)
    # An approximate part cannot be checked here, and a constructor might choke on it.
    if "pytest" in code or not (code.startswith("tmp_path") or (run(code) == value) is True):
        raise Unspellable
    return code


def _float(value: float) -> str:
    """The last digits of a long fraction depend on the order of sums, and on the platform."""
    approx = f"{marked('pytest')}.approx"
    if math.isnan(value):
        return f"{approx}(float('nan'), nan_ok=True)"
    if math.isinf(value):
        return f"float('{value}')"
    if float(f"{value:.{_EXACT_DIGITS}g}") == value:
        return repr(value)
    return f"{approx}({float(f'{value:.8g}')!r})"


def _collection(value: Any, depth: int) -> str:
    if isinstance(value, dict):
        pairs = [f"{_key(key, depth)}: {_spell(item, depth)}" for key, item in value.items()]
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, (set, frozenset)):
        return f"{{{', '.join(sorted(_key(item, depth) for item in value))}}}" if value else "set()"
    items = ", ".join(_spell(item, depth) for item in value)
    return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"


def _key(value: Any, depth: int) -> str:
    code = _spell(value, depth)
    if marked("pytest") in code:
        raise Unspellable
    return code


def _object(value: Any, depth: int) -> str:
    kind = type(value)
    module = kind.__module__.partition(".")[0]
    if module == "pathlib":
        if inner := re.fullmatch(rf".*/{PROGRAM}\w*/(.+)", str(value)):
            return f"tmp_path / {inner[1]!r}"
        name = "Path" if hasattr(value, "exists") else kind.__name__
        return f"{marked('pathlib', name)}({_spell(str(value), depth)})"
    if kind is re.Pattern:
        return marked("re") + repr(value)[2:]
    if module in _BY_REPR:
        text = repr(value).replace("datetime.timezone.utc", f"{marked(module, 'timezone')}.utc")
        named = r"\bdatetime\.(\w+)" if module == "datetime" else r"^(\w+)"
        return re.sub(named, lambda match: marked(module, match[1]), text)
    if not any("__eq__" in vars(base) for base in kind.__mro__[:-1]) or not _is_public(kind):
        raise Unspellable
    if dataclasses.is_dataclass(value):
        shown = [
            field.name
            for field in dataclasses.fields(value)
            if field.init and field.default != getattr(value, field.name)
        ]
        return _built(value, shown, depth)
    text = repr(value)
    if not text.startswith(f"{kind.__name__}(") or not is_portable(text):
        raise Unspellable
    return _name(kind) + text[len(kind.__name__) :]


def _built(value: Any, fields: Any, depth: int) -> str:
    given = (f"{field}={_spell(getattr(value, field), depth + 1)}" for field in fields)
    return f"{_name(type(value))}({', '.join(given)})"


def _compares_plainly(kind: Any) -> bool:
    owner = getattr(kind.__eq__, "__objclass__", kind)
    return owner.__module__ in ("builtins", "collections")


def _is_public(kind: type) -> bool:
    return not kind.__name__.startswith("_") and name_of(kind) is not None


def _name(kind: Any) -> str:
    if (name := name_of(kind)) is None:
        raise Unspellable
    return name
