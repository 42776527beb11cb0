"""Model instances that are never saved."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, Callable, Optional

from . import catalogue as shapes
from .catalogue import Shape, either
from .spelling import spelled

_FIELD_TYPES = {
    "Integer": "builtins.int",
    "Auto": "builtins.int",
    "Boolean": "builtins.bool",
    "Float": "builtins.float",
    "Decimal": "decimal.Decimal",
    "DateTime": "datetime.datetime",
    "Date": "datetime.date",
    "Time": "datetime.time",
    "Duration": "datetime.timedelta",
    "UUID": "uuid.UUID",
}


def models() -> list[Any]:
    apps = getattr(sys.modules.get("django.apps"), "apps", None)
    return apps.get_models() if apps and apps.ready else []


def warm_up() -> None:
    """Loads once what each child would otherwise load for itself."""
    with suppress(Exception):
        if models():
            __import__("django.test")
            sys.modules["django.urls"].get_resolver().reverse_dict  # noqa: B018
            sys.modules["django.template"].engines.all()


def fields(
    model: Any, used: Collection[str], instances: Callable[[type], Optional[Shape]]
) -> Iterator[tuple[str, Shape]]:
    """The fields that the code names, as arguments for the constructor."""
    for field in model._meta.concrete_fields:
        if not ({field.name, field.attname} & {*used} or (field.primary_key and "pk" in used)):
            continue
        kind = field.get_internal_type()
        known = next((name for word, name in _FIELD_TYPES.items() if word in kind), "builtins.str")
        shape: Shape | None = shapes.LIBRARY[known]
        if field.is_relation:
            shape = instances(field.related_model)
        elif listed := [code for value, _ in field.flatchoices if (code := spelled(value))]:
            shape = shapes.code(*listed)
        if shape := either(shape, shapes.NULL if field.null else None):
            yield f"{field.name}=", shape
