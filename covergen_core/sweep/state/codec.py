"""Dataclasses to JSON and back, by their type hints. Reading checks every value's type."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")


def dump(value: object) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if is_dataclass(value):
        return {key_of(each.name): dump(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        if all(isinstance(key, str) for key in value):
            return {key: dump(item) for key, item in value.items()}
        return list(value.items())  # Counts by line or by branch.
    if isinstance(value, range):
        return [value.start, value.stop]
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, frozenset):
        return sorted(map(dump, value))
    if isinstance(value, tuple | list):
        return [dump(item) for item in value]
    raise TypeError(f"{type(value).__name__} cannot be stored")


def load(kind: type[T], data: object) -> T:
    """Raises `ValueError` for data of another shape. Unknown keys are passed over."""
    try:
        return cast(T, _load(kind, data))
    except TypeError as error:
        raise ValueError(str(error)) from None


@cache
def key_of(field: str) -> str:
    return re.sub(r"_(\w)", lambda found: found[1].upper(), field)


def _load(kind: Any, data: Any) -> Any:
    if kind in (str, int, bool):
        return _checked(data, kind)
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return None if data is None else _load(next(k for k in inner if k is not NoneType), data)
    if origin is Literal:
        if data not in inner:
            raise ValueError(f"{data!r} is none of {inner}")
        return data
    if origin in (Mapping, dict):
        pairs = data.items() if isinstance(data, dict) else _checked(data, list)
        return {_load(inner[0], key): _load(inner[1], item) for key, item in pairs}
    if origin is tuple and inner[-1] is not Ellipsis:
        return tuple(_load(k, item) for k, item in zip(inner, _checked(data, list), strict=True))
    if origin:
        collect = frozenset if origin is frozenset else tuple
        return collect(_load(inner[0], item) for item in _checked(data, list))
    if isinstance(kind, type) and is_dataclass(kind):
        given = _checked(data, dict)
        present = (name for name in _hints(kind) if key_of(name) in given)
        return kind(**{name: _load(_hints(kind)[name], given[key_of(name)]) for name in present})
    if kind is range:
        return range(*_checked(data, list))
    if kind is bytes:
        return _checked(data, str).encode("utf-8", "surrogateescape")
    return kind(data)


def _checked(data: Any, kind: type) -> Any:
    if not isinstance(data, kind):
        raise ValueError(f"a {type(data).__name__} stands where a {kind.__name__} belongs")
    return data


_hints = cache(get_type_hints)
