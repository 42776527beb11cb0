"""The ways in which a test can look at a value, using only what is public."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Iterator, Mapping, MappingView
from itertools import chain, islice
from typing import Any

from .names import marked, run
from .spelling import is_portable, spelled

_MOST_ITEMS = 24
_FIRST_ITEMS = 5
_MOST_VIEWS = 5
_QUERY = re.compile(r"(to|as|is|has)_\w+|size|count|length|peek|total")
_EMPTY = ("None", "''", "False", "[]", "{}", "()")
_PLAIN = (str, bytes, int, float, type(None), type)

View = tuple[str, str]
"""Code with `{}` where the value goes, and the code for what that gives."""


def drained(value: Any) -> tuple[str, Any]:
    """An iterator's items, and the code that takes them."""
    if not isinstance(value, (Iterator, MappingView, type({}.values()), type({}.keys()))):
        return "{}", value
    items = list(islice(value, _MOST_ITEMS + 1))  # type: ignore[arg-type]
    if len(items) <= _MOST_ITEMS:
        return "list({})", items
    return f"list({marked('itertools', 'islice')}({{}}, {_FIRST_ITEMS}))", items[:_FIRST_ITEMS]


def of_result(value: Any) -> list[View]:
    if (code := spelled(value)) is not None:
        return [("{}", code)]
    if isinstance(value, (str, bytes)):
        return of_text(value)
    if isinstance(value, (list, tuple)) and not hasattr(value, "_fields"):
        return _of_items(value)
    if type(value).__module__ == "click.testing":
        return _seen(value, ["{}.exit_code", "{}.output"])
    if hasattr(value, "status_code"):
        return _seen(value, ["{}.status_code", "{}.url", "{}.content"])
    texts, parts = _seen(value, _texts(value))[:1], _seen(value, _parts(value))
    parts.sort(key=lambda view: view[1] in _EMPTY)
    if isinstance(value, dict):
        return (parts or texts)[:_MOST_VIEWS]
    return texts or [*_seen(value, ["type({})"] * (not callable(value))), *parts][:_MOST_VIEWS]


def of_new(value: Any, arguments: list[Any]) -> list[View]:
    """What a constructor worked out. That it stores an argument or a default is worth no test."""
    defaults = (
        getattr(vars(b).get("__init__"), "__defaults__", ()) or () for b in type(value).mro()
    )
    stored = {*_EMPTY, *map(spelled, chain(arguments, *defaults))}
    found = _seen(value, _parts(value)) or _seen(value, _texts(value))[:1]
    return [view for view in found if view[1] not in stored][:_MOST_VIEWS]


def of_text(text: str | bytes) -> list[View]:
    if (code := spelled(text)) or not is_portable(str(text)):
        return [("{}", code or "")]
    return [("len({})", str(len(text))), ("{}[:60]", spelled(text[:60]) or "")]


def of_change(before: Any, after: Any) -> list[View]:
    """What shows that a call changed one of its arguments."""
    if _is_mock(after):
        return [("{}.mock_calls", spelled(list(after.mock_calls)) or "")]
    if type(after).__module__ in ("builtins", "collections") and (code := spelled(after)):
        return [("{}", code)]
    queries = [f"{{}}.{name}()" for name in dir(type(after)) if _QUERY.fullmatch(name)]
    for templates in (_parts(after), _texts(after)[:1], queries):
        old = _seen(before, templates)
        if changed := [view for view in _seen(after, templates) if view not in old]:
            return changed[:_MOST_VIEWS]
    return []


def state(value: Any, depth: int = 0) -> Any:
    """A copy of all that is in a value, taken without running any of the project's code."""
    if _is_mock(value):
        return None if depth else len(value.mock_calls)
    if isinstance(value, _PLAIN) or depth > 3:
        return repr(value) if type(value) is float else value if depth <= 3 else None
    inside: list[Any] = list(getattr(value, "__dict__", {}).values())
    for base in type(value).__mro__:
        if base is dict:
            inside += dict.items(value)
        elif base.__module__ in ("builtins", "collections") and "__len__" in vars(base):
            inside += islice(vars(base)["__iter__"](value), 100) if "__iter__" in vars(base) else ()
        elif "__slots__" in vars(base):
            slots = filter(inspect.ismemberdescriptor, vars(base).values())
            inside += (getattr(value, slot.__name__, None) for slot in slots)
    return [state(part, depth + 1) for part in inside]


def _of_items(items: Any) -> list[View]:
    """For a sequence of things that cannot be written down themselves."""
    first = items[0]
    if spelled(first) is None:
        each = [*_texts(first), *_parts(first)]
        listed = [f"[{template.format('item')} for item in {{}}]" for template in each]
        return _seen(items, listed)[:2] or _seen(items, ["len({})", "{}[-1]"])
    return _seen(items, ["len({})", "{}[0]", "{}[-1]"])


def _texts(value: Any) -> list[str]:
    written = [name for name in ("str", "repr") if _defines(value, f"__{name}__")]
    return [f"{name}({{}})" for name in written or ["str"] * isinstance(value, BaseException)]


def _parts(value: Any) -> list[str]:
    kind = type(value)
    if callable(value) and kind.__module__ in ("builtins", "functools"):
        return []
    whole = []
    if isinstance(value, Mapping):
        keys = [key for key in islice(value, _MOST_ITEMS) if re.fullmatch(r"'[\w.-]+'", repr(key))]
        each = [f"{{}}[{key!r}]" for key in keys]
        whole = ["dict({})"] if spelled(dict(value)) else ["list({})", *each]
    elif hasattr(kind, "__iter__") and not isinstance(value, Iterator):
        is_set = isinstance(value, (set, frozenset))
        whole = ["set({})" if is_set else "list({})"]
    elif hasattr(kind, "__len__"):
        whole = ["len({})"]
    elif hasattr(kind, "getvalue"):
        whole = ["{}.getvalue()"]
    readers = (property, functools.cached_property)
    names = [*getattr(value, "__dict__", ()), *getattr(kind, "_fields", ())]
    names += (
        name
        for base in kind.__mro__
        if base.__module__ != "builtins"
        for name, member in vars(base).items()
        if isinstance(member, readers) or inspect.ismemberdescriptor(member)
    )
    public = (name for name in dict.fromkeys(names) if name.isidentifier() and name[0] != "_")
    return [*whole, *(f"{{}}.{name}" for name in islice(public, 4 * _MOST_VIEWS))]


def _is_mock(value: Any) -> bool:
    return type(value).__module__ == "unittest.mock"


def _defines(value: Any, method: str) -> bool:
    return inspect.isfunction(getattr(type(value), method))


def _seen(value: Any, templates: list[str]) -> list[View]:
    views = []
    for template in templates:
        try:
            code = spelled(run(template.format("value"), {"value": value}))
        except Exception:
            continue
        if code is not None:
            views.append((template, code))
    return views
