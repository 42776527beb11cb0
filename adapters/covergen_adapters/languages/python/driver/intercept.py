"""Runs inside an intercepted source. `Language.intercepted` says what it must do."""

from __future__ import annotations

import builtins
import copy
import datetime
import enum
import functools
import inspect
import numbers
import re
from os import O_APPEND, O_CREAT, O_RDONLY, O_WRONLY, close, getpid, read, write
from os import open as open_file
from typing import Any

_FOLDER = "FOLDER"
_DEPTH, _WIDTH = 4, 20
_PLAIN = (str, bytes, numbers.Number, enum.Enum)
_aims: dict[int, list[str]] = {}
_logged: set[str] = set()
_signature = functools.lru_cache(maxsize=256)(inspect.signature)


def _aim() -> list[str]:
    """A fork of a waiting runner reads it anew."""
    if getpid() not in _aims:
        file = open_file(_FOLDER + "/aim", O_RDONLY)
        _aims[getpid()] = read(file, 1 << 16).decode().split("\t", 2)
        close(file)
        _logged.clear()
    return _aims[getpid()]


def _log(line: str) -> None:
    if line not in _logged:
        _logged.add(line)
        file = open_file(_FOLDER + "/calls", O_WRONLY | O_APPEND | O_CREAT, 0o666)
        write(file, line.encode() + b"\n")
        close(file)


def _fields(value: Any) -> dict[str, Any]:
    try:
        return dict(object.__getattribute__(value, "__dict__"))
    except AttributeError:
        return {}


def _shown(value: Any, depth: int = 0) -> str:
    """It runs none of the project's code, which may be intercepted too."""
    kind, inner = type(value), functools.partial(_shown, depth=depth + 1)
    if issubclass(kind, type) or inspect.isroutine(value) or inspect.ismodule(value):
        return str(getattr(value, "__name__", ""))
    if depth > _DEPTH:
        return "..."
    if issubclass(kind, (list, tuple, set, frozenset)):
        items = [inner(item) for item in list(value)[:_WIDTH]]
        return f"[{', '.join(items if issubclass(kind, (list, tuple)) else sorted(items))}]"
    if issubclass(kind, dict):
        pairs = list(dict.items(value))[:_WIDTH]
        return "{" + ", ".join(f"{inner(key)}: {inner(item)}" for key, item in pairs) + "}"
    if issubclass(kind, (*_PLAIN, datetime.date, datetime.timedelta, BaseException, type(None))):
        return re.sub(r"\s", " ", repr(value))
    pairs = list(_fields(value).items())[:_WIDTH]
    listed = ", ".join(f"{name}={_shown(item, depth + 2)}" for name, item in pairs)
    return f"{kind.__name__}({listed})"


def _text(values: Any, named: dict[str, Any]) -> str:
    try:
        parts = [*map(_shown, values), *(f"{name}={_shown(v)}" for name, v in named.items())]
    except Exception:
        return "?"
    return ", ".join(parts)[:1000].encode(errors="replace").decode()


def _arguments(function: Any, values: Any, named: dict[str, Any]) -> str:
    """The same text whether an argument is given by place, by name or by default."""
    try:
        bound = _signature(function).bind(*values, **named)
    except (TypeError, ValueError):
        return _text(values, named)
    bound.apply_defaults()
    return _text(bound.args, dict(sorted(bound.kwargs.items())))


def _varied(value: Any, step: float, field: str, depth: int = 0) -> Any:
    def inner(item: Any, name: object = None) -> Any:
        return _varied(item, step, "" if name == field else field, depth + 1)

    if depth > _DEPTH or callable(value) or inspect.ismodule(value):
        return value
    if type(value) in (list, tuple):
        reshaped = {2: value + value[-1:], 3: value[::-1]}.get(int(step))
        is_reshaped = reshaped and not field and isinstance(value, list)
        return reshaped if is_reshaped else type(value)(map(inner, value))
    if isinstance(value, dict):
        changed = copy.copy(value)
        extra = step == 2 and not field
        changed.update({"covergen": 1} if extra else {k: inner(v, k) for k, v in value.items()})
        return changed
    if _fields(value) and not isinstance(value, _PLAIN):
        changed = copy.copy(value)
        if changed is not value:
            vars(changed).update({name: inner(item, name) for name, item in vars(value).items()})
        return changed
    return value if field else _leaf(value, step)


def _leaf(value: Any, step: float) -> Any:
    by = -1 if step == 3 else 1
    if step < 1:
        return value + step if isinstance(value, float) else value
    if isinstance(value, (bool, enum.Enum)):
        return value is False if isinstance(value, bool) else value
    if isinstance(value, (str, bytes)):
        other, space = ("x", " ") if isinstance(value, str) else (b"x", b" ")
        forms = (other * 3, value + space, other + value, value.swapcase())  # type: ignore[operator]
        return forms[int(step) - 1]
    if isinstance(value, datetime.date):
        return value + by * datetime.timedelta(days=type(value) is datetime.date, seconds=1)
    return value + by if isinstance(value, numbers.Number) else value  # type: ignore[operator]


def _ended(call: str, value: Any, error: Exception | None) -> Any:
    aim = _aim()
    if is_aimed := aim[2:] == [call]:
        step, field = float(aim[0]), aim[1]
        if error is None:
            value = "xxx" if value is None else _varied(value, step, field)
        elif field:
            vars(error).update(vars(_varied(error, step, field)))
        elif step == 2:
            error.args = ("xxx",)
            vars(error).update({"message": "xxx"} if "message" in vars(error) else {})
        else:
            error = Exception(*error.args) if step == 3 else None
    if is_aimed or not aim[0]:
        fields = _fields(error) if error else {}
        _log(f"{call}\t{'error ' * bool(error)}{_text([error or value], fields)}")
    if error is not None:
        raise error
    return value


def intercept(number: int) -> Any:
    def decorate(function: Any) -> Any:
        def plain(*values: Any, **named: Any) -> Any:
            call = f"{number}\t{_arguments(function, values, named)}"
            try:
                value = function(*values, **named)
            except Exception as error:
                return _ended(call, None, error)
            return _ended(call, value, None)

        async def awaiting(*values: Any, **named: Any) -> Any:
            call = f"{number}\t{_arguments(function, values, named)}"
            try:
                value = await function(*values, **named)
            except Exception as error:
                return _ended(call, None, error)
            return _ended(call, value, None)

        lazy = inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)
        if lazy or function.__name__.startswith("__"):
            return function
        wrapper = awaiting if inspect.iscoroutinefunction(function) else plain
        return functools.wraps(function)(wrapper)

    return decorate


vars(builtins)["_covergen_intercept"] = intercept
