"""Dataclasses to JSON, and back through pydantic, which checks every value's type."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import SchemaValidator, core_schema

T = TypeVar("T")
key_of = cache(to_camel)

# What `dump` writes in a form that pydantic does not read by itself.
_READERS: dict[object, Callable[[Any], object]] = {
    range: lambda ends: range(*ends),
    "bytes": lambda text: str.encode(text, "utf-8", "surrogateescape"),
    "dict": lambda pairs: (
        {tuple(key) if isinstance(key, list) else key: value for key, value in pairs}
        if isinstance(pairs, list)
        else pairs
    ),
}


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
        return cast(T, _validator(cast(Any, kind)).validate_python([data])[0])
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}") from None
    except TypeError as error:
        raise ValueError(str(error)) from None


@cache
def _validator(kind: Any) -> SchemaValidator:
    config = ConfigDict(alias_generator=key_of, arbitrary_types_allowed=True)
    return SchemaValidator(_reading_json(TypeAdapter(tuple[kind], config=config).core_schema))


def _reading_json(schema: Any) -> Any:
    """The schema, with `_READERS` put in. Annotating the fields would tie the API to pydantic."""
    if isinstance(schema, list):
        return [_reading_json(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    inner = {key: _reading_json(value) for key, value in schema.items()}
    reader = _READERS.get(range if schema.get("cls") is range else str(schema.get("type")))
    return core_schema.no_info_before_validator_function(reader, inner) if reader else inner
