"""The shapes of a callable's parameters, and of the project's own objects."""

from __future__ import annotations

import datetime
import inspect
import re
import sys
from ast import get_docstring, literal_eval, unparse
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from . import catalogue as shapes
from . import for_django
from .catalogue import Shape, either, options
from .examples import Examples
from .hints import Hints
from .names import marked, name_of
from .reading import Function, Sources

_MOST_NESTED = 2
_MOST_KINDS = 5
_EMPTY = inspect.Parameter.empty
_COMMON = (str, list, dict, set, bytes, datetime.datetime, datetime.timedelta)
_CHECKS = {"isinstance", "hasattr", "callable", "type", "TypeError", "AttributeError"}
_ON_FILES = re.compile(
    r"open|exists|is_?(file|dir)|(read|write)_text|(list|iter|mk)dir|walk|r?glob"
)
_PATH = re.compile(r"\w*(path|file|filename|dir|directory|folder)|src|dst")


@dataclass
class Parameter:
    name: str
    shape: Shape
    passing: str
    """What goes before the argument: nothing, `name=` or `*`; or one of `Entry`'s other roles."""
    optional: bool


class Builder:
    """`words` are the names in the code that the arguments are for."""

    def __init__(self, sources: Sources, examples: Examples, words: set[str], depth: int) -> None:
        self._sources, self._examples, self.words, self._depth = sources, examples, words, depth
        self.uses_files = any(map(_ON_FILES.fullmatch, self.words))
        self.constructors: list[Function] = []
        """Those of every class that was built: their literals matter too."""

    def parameters(
        self, called: Any, function: Function | None, *, skip: int = 0, owner: type | None = None
    ) -> list[Parameter] | None:
        """None if an argument that is needed cannot be built."""
        try:
            declared = list(inspect.signature(called).parameters.values())[skip:]
        except (TypeError, ValueError):
            return None
        starred = any(each.kind is each.VAR_POSITIONAL for each in declared)
        hints = Hints(
            function.module if function else sys.modules[called.__module__], self.instances
        )
        found: list[Parameter] = []
        for at, each in enumerate(declared):
            optional = each.default is not _EMPTY
            if each.kind is each.VAR_KEYWORD:
                more = self._keywords(each.name, function, inherits=isinstance(called, type))
                found += [one for one in more if one.name not in (p.name for p in declared)]
            elif each.kind is each.VAR_POSITIONAL:
                item = None if each.annotation is _EMPTY else hints.shape(each.annotation)
                item = self.used(function, each.name, item or shapes.UNKNOWN, starred=True)
                found.append(Parameter(each.name, shapes.listing(item), "*", True))
            elif shape := self._shape(each, at, hints, function, owner):
                by_name = each.kind is each.KEYWORD_ONLY or (
                    optional and not starred and each.kind is not each.POSITIONAL_ONLY
                )
                found.append(Parameter(each.name, shape, f"{each.name}=" * by_name, optional))
            elif not optional:
                return None
        return found

    def instances(self, kind: Any, kinds: list[type] | None = None) -> Shape | None:
        """Documented objects, and calls of the constructors of the class or of its subclasses."""
        file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
        is_known = self._sources.owns(file) or kind in for_django.models()
        if self._depth >= _MOST_NESTED or not is_known:
            return None
        self._depth += 1
        try:
            usable = (kinds or concrete(kind))[: _MOST_KINDS if self._depth == 1 else 3]
            return either(*(way for each in usable for way in self._ways(each)))
        finally:
            self._depth -= 1

    def _ways(self, kind: Any) -> list[Shape | None]:
        name = name_of(kind)
        if hasattr(kind, "__members__"):
            return [Hints(self._sources.module, self.instances).shape(kind)]
        if kind in for_django.models():
            fields = for_django.fields(kind, self.words, self.instances)
            return [shapes.joined(f"{name}({{}})", list(fields))]
        makers = {kind.__name__: (str(name), kind)}
        for attribute, member in vars(kind).items():
            if isinstance(member, classmethod) and attribute.startswith(("from", "parse")):
                makers[attribute] = (f"{name}.{attribute}", getattr(kind, attribute))
        documented = [
            example.code
            for word, (callee, _) in makers.items()
            for example in self._examples.of(word)
            if example.callee == callee
        ]
        ways: list[Shape | None] = [shapes.code(*documented[:12]) if documented else None]
        for callee, maker in list(makers.values())[:3]:
            function = self._sources.find(maker)
            self.constructors += [function] if function else []
            parameters = self.parameters(maker, function)
            if parameters is not None:
                ways.append(call_of(callee, parameters, 16 if self._depth == 1 else 2))
            elif maker is kind and not function:
                ways.append(shapes.code(f"{name}()"))
        return ways

    def used(
        self, function: Function | None, path: str, declared: Shape = shapes.UNKNOWN, **more: bool
    ) -> Shape:
        """Leaves it to `inferring.py` to add what the function's code expects of this value."""
        is_request = path.split(".")[-1] in ("request", "req") and bool(for_django.models())
        if function is None:
            return declared
        flags = {"is_request": is_request, "is_part": self._depth > 0, **more}
        place = (*self._sources.place(function), path)
        return {"kind": "used", "place": place, "declared": declared, **flags}

    def having(self, attributes: set[str]) -> Shape | None:
        """A library type with most of these attributes, or the classes that have them all."""
        best = max(_COMMON, key=lambda kind: len(attributes & {*dir(kind)}))
        if 2 * len(attributes & {*dir(best)}) > len(attributes):
            return Hints(self._sources.module, self.instances).shape(best)
        near = [*vars(self._sources.module).values()]
        near += [one for each in near if inspect.ismodule(each) for one in vars(each).values()]
        own = [each for each in near if isinstance(each, type)]
        kinds = (k for k in dict.fromkeys([*own, *for_django.models()]) if attributes <= members(k))
        return either(*list(filter(None, map(self.instances, kinds)))[:2])

    def _keywords(self, name: str, function: Function | None, inherits: bool) -> list[Parameter]:
        """Those that it looks for, and those of the constructor that it hands them on to."""
        text = unparse(function.node) if function else ""
        keys = dict.fromkeys(re.findall(rf"\b{name}(?:\[|\.get\(|\.pop\()'(\w+)'", text))
        found = [Parameter(key, self.used(function, key), f"{key}=", True) for key in keys]
        if inherits and function and function.owner and "super" in function.words:
            base = function.owner.__mro__[1]
            inherited = self.parameters(base, self._sources.find(base)) or ()
            found += (each for each in inherited if "=" in each.passing and each.name not in keys)
        return found

    def _shape(
        self, declared: Any, at: int, hints: Hints, function: Function | None, owner: type | None
    ) -> Shape | None:
        name, hint, default = declared.name, declared.annotation, declared.default
        shape = shapes.UNKNOWN if hint is _EMPTY else hints.shape(hint)
        if owner and (name == "other" or str(hint).endswith("Self")):
            shape = either(self.instances(owner), None if shape == shapes.UNKNOWN else shape)
        if shape in (None, shapes.NULL):
            stand_in = shapes.code(f"{marked('unittest.mock', 'sentinel')}.{name}")
            return either(self.used(function, name, stand_in, unbuilt=True), shape)
        assert shape
        reached = self._sources.reached(function)[:4] if function else []
        if shapes.UNKNOWN in options(shape) and function:
            says_nothing = type(default).__name__ in ("NoneType", "type", "object")
            told = [*_documented(function, name), *self._shown(function, name, at)]
            told += [type(default)] * (not says_nothing)
            for each in reached[:2] if at == 0 else ():
                told += list(getattr(vars(each.module).get(each.name), "registry", ()))[1:]
            shape = either(*map(hints.shape, told), shape) or shape
        takes_text = shapes.TEXT in options(shape) or shapes.UNKNOWN in options(shape)
        is_path = takes_text and self.uses_files and _PATH.fullmatch(name)
        is_loose = not re.search(r"\[(?!.*(Any|~))", str(hint))
        inferred = self.used(function, name, shape, is_loose=is_loose)
        recorded = self._examples.passed_as(name)
        minds_infinity = self.words & {"isfinite", "isnan", "isinf"} and "'float'" in str(shape)
        return either(
            shapes.code(*recorded[:8]) if recorded else None,
            *([shapes.FILES, {**shapes.TEXT, "unusual": True}] if is_path else [inferred]),
            shapes.NAMED_TUPLE if "_fields" in self.words and is_loose else None,
            shapes.NOT_FINITE if minds_infinity else None,
            shapes.STRAY if not self._depth and any(_CHECKS & f.words for f in reached) else None,
        )

    def _shown(self, function: Function, name: str, at: int) -> list[Any]:
        """The types that the examples pass."""
        word = function.classes[-1] if function.name == "__init__" else function.name
        found = []
        for example in self._examples.of(word):
            code = example.named.get(name) or "".join(example.positional[at : at + 1])
            with suppress(ValueError, SyntaxError, TypeError):
                found.append(type(literal_eval(code)))
        return [kind for kind in dict.fromkeys(found) if kind is not type(None)]


def call_of(callee: str, parameters: list[Parameter], most_optional: int) -> Shape:
    """With what is needed, and any of the optional arguments."""
    optional = [each for each in parameters if each.optional and each.passing][:most_optional]
    given = [
        (each.passing, shapes.optional(each.shape) if each.optional else each.shape)
        for each in parameters
        if not each.optional or each in optional
    ]
    return shapes.joined(f"{callee}({{}})", given)


def members(kind: type) -> set[str]:
    """The attributes that an instance has once it is built."""
    found = set(dir(kind))
    for base in kind.__mro__:
        found.update(vars(base).get("__annotations__", ()))
        for name in ("__init__", "__new__", "__post_init__"):
            found.update(getattr(getattr(vars(base).get(name), "__code__", 0), "co_names", ()))
    return found


def concrete(kind: Any) -> list[type]:
    """The class and its subclasses, if they can be made. Finished, public ones are first."""
    family = [kind]
    for each in family:
        family += (sub for sub in type.__subclasses__(each) if sub not in family)
    usable = [
        each
        for each in family
        if name_of(each) and not inspect.isabstract(each) and not vars(each).get("_is_protocol")
    ]
    return sorted(usable, key=lambda each: (_is_unfinished(each), each.__name__.startswith("_")))


def _is_unfinished(kind: type) -> bool:
    codes = (getattr(member, "__code__", None) for member in vars(kind).values())
    return any("NotImplementedError" in code.co_names for code in codes if code)


def _documented(function: Function, parameter: str) -> list[str]:
    """Type names from the docstring, in the Sphinx, Google or NumPy style."""
    name, text = re.escape(parameter), get_docstring(function.node) or ""
    styles = rf":type {name}:(.+)|:param (.+) {name}:|^\s*{name} \((.+?)\):|^{name} : (.+)"
    found = re.search(styles, text, re.MULTILINE)
    words = re.findall(r"\w+", "".join(found.groups(""))) if found else []
    return [{"string": "str", "integer": "int"}.get(word, word) for word in words[:1]]
