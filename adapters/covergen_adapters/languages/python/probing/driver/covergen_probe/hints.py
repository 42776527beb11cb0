"""Turns type hints into shapes."""

from __future__ import annotations

import ast
import collections.abc as abc
import enum
import sys
import typing
from contextlib import suppress
from functools import lru_cache
from types import ModuleType
from typing import Any, Callable, Optional

from . import catalogue as shapes
from .catalogue import Shape, either, listing, record
from .names import marked, name_of
from .reading import read
from .spelling import spelled

_DEEPEST = 5
_LISTS = {
    tuple: "({},)",
    set: "{{{}}}",
    frozenset: "frozenset([{}])",
    abc.Set: "{{{}}}",
    abc.MutableSet: "{{{}}}",
    abc.Iterator: "iter([{}])",
}


class Hints:
    """`instances` builds the project's own classes. A hint that says nothing gives `UNKNOWN`."""

    def __init__(self, module: ModuleType, instances: Callable[[type], Optional[Shape]]) -> None:
        self._module, self._instances = module, instances
        self._depth = 0

    def shape(self, hint: Any) -> Shape | None:
        """None for a type that cannot be built."""
        if self._depth > _DEEPEST:
            return None
        self._depth += 1
        try:
            return self._shape(hint)
        finally:
            self._depth -= 1

    def _shape(self, hint: Any) -> Shape | None:
        hint = getattr(hint, "__forward_arg__", hint)
        if isinstance(hint, str):
            return self._written(hint)
        origin, inner = typing.get_origin(hint), typing.get_args(hint)
        if isinstance(hint, tuple):
            return either(*map(self.shape, hint))
        if hint is None:
            return shapes.NULL
        if hint is Any or hint is object:
            return shapes.UNKNOWN
        if hint is typing.NamedTuple:
            return shapes.NAMED_TUPLE
        if isinstance(hint, typing.TypeVar):
            bounds = hint.__constraints__ or [hint.__bound__ or Any]
            return either(*map(self.shape, bounds))
        if origin is typing.Union or getattr(origin, "__name__", "") == "UnionType":
            return either(*map(self.shape, inner))
        if str(origin).endswith(".Literal"):
            return shapes.code(*filter(None, map(spelled, inner)))
        if isinstance(origin or hint, type) and origin is not typing.Annotated:
            return self._of_class(origin or hint, inner)
        aliased = getattr(hint, "__supertype__", None) or getattr(hint, "__value__", None)
        wrapped = aliased or getattr(hint, "type", None) or next(iter(inner), None)
        return self.shape(wrapped) if wrapped else shapes.UNKNOWN

    def _written(self, text: str) -> Shape | None:
        try:
            node = ast.parse(text.strip(), mode="eval").body
            if isinstance(node, ast.BinOp):
                return either(*(self._written(ast.unparse(s)) for s in (node.left, node.right)))
            return self.shape(eval(text.strip(), scope_of(self._module)))
        except Exception:
            return shapes.UNKNOWN

    def _of_class(self, kind: Any, inner: tuple[Any, ...]) -> Shape | None:
        module = kind.__module__.partition(".")[0]
        if kind is type and inner and isinstance(inner[0], type) and (name := name_of(inner[0])):
            return shapes.code(*filter(None, map(name_of, type.__subclasses__(inner[0])[:4])), name)
        if known := shapes.LIBRARY.get(f"{module}.{kind.__name__}"):
            return known
        if issubclass(kind, enum.Enum):
            return shapes.code(*filter(None, map(spelled, kind))) if len(kind) else None
        if kind is abc.Callable:
            count = len(inner[0]) if inner and isinstance(inner[0], list) else 1
            return shapes.FUNCTIONS[min(count, 3)]
        if hasattr(kind, "__total__"):
            fields = {key: self.shape(hint) for key, hint in kind.__annotations__.items()}
            built = [(f"{key!r}: ", shape) for key, shape in fields.items() if shape]
            return shapes.joined("{{{}}}", built)
        if kind.__module__.startswith("django.forms.widgets"):
            return shapes.code(f"{name_of(kind)}()")
        if module in ("builtins", "collections") and hasattr(kind, "__iter__"):
            return self._collection(kind, inner)
        return self._instances(kind)

    def _collection(self, kind: Any, inner: tuple[Any, ...]) -> Shape | None:
        found = [self.shape(hint) for hint in inner if hint is not ...]
        parts = [shapes.PLAIN if part == shapes.UNKNOWN else part for part in found if part]
        if len(parts) < len(found):
            return shapes.code("{}" if issubclass(kind, abc.Mapping) else "[]")
        if issubclass(kind, abc.Mapping):
            plain = shapes.mapping(*parts) if len(parts) == 2 else shapes.MAPPING
            is_plain = issubclass(dict, kind) or kind.__name__ == "defaultdict"
            return plain if is_plain else record(f"{name_of(kind)}({{}})", plain)
        if kind is tuple and inner and inner[-1] is not ...:
            return record(f"({', '.join(['{}'] * len(parts))}{',' * (len(parts) == 1)})", *parts)
        template = _LISTS.get(kind, "[{}]")
        if kind.__name__ == "deque":
            template = f"{marked('collections', 'deque')}([{{}}])"
        items = parts[:1] if parts and parts[0] != shapes.PLAIN else [shapes.INT, shapes.TEXT]
        return either(*(listing(item, template) for item in items))


@lru_cache(maxsize=None)
def scope_of(module: ModuleType) -> dict[str, Any]:
    """The module's names, with those that it imports only for type checkers or inside functions."""
    scope = {**vars(typing), "datetime": sys.modules["datetime"], **vars(module)}
    with suppress(Exception):
        tree = ast.parse(read(str(module.__file__)))
        for node in ast.walk(tree):
            if isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test):
                statements = node.body
            elif isinstance(node, ast.Import) and node.col_offset:
                statements = [node] * all(each.name in sys.modules for each in node.names)
            else:
                continue
            for statement in statements:
                with suppress(Exception):
                    exec(ast.unparse(statement), scope)
    return scope
