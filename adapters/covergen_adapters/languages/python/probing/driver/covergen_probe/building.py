"""The shapes of a callable's parameters, and of the project's own objects."""

from __future__ import annotations

import ast
import inspect
import sys
from dataclasses import dataclass
from typing import Any

from . import catalogue as shapes
from .catalogue import Shape, either, record
from .examples import Examples
from .hints import Hints
from .names import name_of
from .reading import Function, Sources
from .usage import Usage

_MOST_NESTED = 2
_MOST_WAYS = 8
_EMPTY = inspect.Parameter.empty


@dataclass
class Parameter:
    name: str
    shape: Shape
    passing: str
    """What goes before the argument: nothing, `name=` or `*`."""
    optional: bool


class Builder:
    def __init__(self, sources: Sources, examples: Examples) -> None:
        self._sources, self._examples = sources, examples
        self._building: list[type] = []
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
        module = function.module if function else sys.modules[called.__module__]
        hints = Hints(module, self.instances)
        starred = any(each.kind is each.VAR_POSITIONAL for each in declared)
        found: list[Parameter] = []
        for at, each in enumerate(declared):
            usage = Usage(self._sources, function, each.name)
            if each.kind is each.VAR_KEYWORD:
                keys = filter(str.isidentifier, dict.fromkeys(usage.keys))
                found += (Parameter(key, shapes.UNKNOWN, f"{key}=", True) for key in keys)
                continue
            shape = self._shape(each, at, usage, hints, function, owner)
            optional = each.default is not _EMPTY
            if each.kind is each.VAR_POSITIONAL:
                item = hints.shape(each.annotation) if each.annotation is not _EMPTY else None
                shape = shapes.listing(item or shapes.UNKNOWN)
                found.append(Parameter(each.name, shape, "*", True))
            elif shape:
                by_name = each.kind is each.KEYWORD_ONLY or (
                    optional and not starred and each.kind is not each.POSITIONAL_ONLY
                )
                found.append(Parameter(each.name, shape, f"{each.name}=" * by_name, optional))
            elif not optional:
                return None
        return found

    def instances(self, kind: Any) -> Shape | None:
        """Documented objects, and calls of the constructors of the class or of its subclasses."""
        file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
        too_deep = len(self._building) >= _MOST_NESTED or kind in self._building
        if too_deep or not self._sources.owns(file):
            return None
        self._building.append(kind)
        try:
            return either(*(way for each in concrete(kind)[:3] for way in self._ways(each)))
        finally:
            self._building.pop()

    def _ways(self, kind: Any) -> list[Shape | None]:
        name = name_of(kind)
        if hasattr(kind, "__members__"):
            return [Hints(self._sources.module, self.instances).shape(kind)]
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
                ways += calls(callee, parameters)[: _MOST_WAYS if maker is kind else 1]
            elif maker is kind and not function:
                ways.append(shapes.code(f"{name}()"))
        return ways

    def _shape(
        self,
        declared: inspect.Parameter,
        at: int,
        usage: Usage,
        hints: Hints,
        function: Function | None,
        owner: type | None,
    ) -> Shape | None:
        hint, default = declared.annotation, declared.default
        shape = shapes.UNKNOWN if hint is _EMPTY else hints.shape(hint)
        if owner and (declared.name == "other" or str(hint).endswith("Self")):
            known = None if shape == shapes.UNKNOWN else shape
            shape = either(self.instances(owner), known) or shape
        if shape and shapes.UNKNOWN in _options(shape):
            says_nothing = type(default).__name__ in ("NoneType", "type", "object")
            told: list[Any] = [] if says_nothing else [type(default)]
            if function:
                told += usage.documented(function) + self._shown(function, declared.name, at)
            shape = self._guessed(usage, hints, told)
        if shape is None:
            return None
        texts = [repr(each) for each in usage.choices if isinstance(each, str)]
        takes_text = shapes.TEXT in _options(shape)
        return either(
            shapes.code(*texts[:16]) if texts and takes_text else None,
            shape,
            shapes.NULL if usage.checks_none and default is _EMPTY and hint is _EMPTY else None,
            shapes.NOT_FINITE if function and self._minds_infinity(function, shape) else None,
            shapes.STRAY if usage.checks_type else None,
        )

    def _guessed(self, usage: Usage, hints: Hints, told: list[Any]) -> Shape:
        """What the author said or tested for; failing that, what the code does with it."""
        said = [hints.shape(each) for each in (*told, *usage.classes)]
        said = [each for each in said if each and each != shapes.UNKNOWN]
        used = [hints.shape(each) for each in usage.by_attributes()] or self._having(usage)
        if usage.keys:
            keys = list(dict.fromkeys(usage.keys))
            pairs = ", ".join(f"{key!r}: {{}}" for key in keys if not set(key) & set("{}"))
            used.insert(0, record(f"{{{{{pairs}}}}}", *[shapes.PLAIN] * pairs.count(": {}")))
        if usage.item:
            item = self._guessed(usage.item, hints, [])
            vague = item in (shapes.UNKNOWN, shapes.PLAIN)
            used.append(shapes.SEQUENCE if vague else shapes.listing(item))
        if told and said and not usage.classes:
            return either(*(used if usage.keys or usage.item else ()), *said) or shapes.UNKNOWN
        named = usage.by_name()
        guesses = [named] if named in usage.guesses and not used else used or usage.guesses
        return either(*said, *guesses) or named or shapes.UNKNOWN

    def _having(self, usage: Usage) -> list[Shape | None]:
        """The module's classes that have the attributes which are used."""
        classes = [c for c in vars(self._sources.module).values() if isinstance(c, type)]
        return [
            self.instances(kind)
            for kind in (classes if usage.attributes else ())
            if set(usage.attributes) <= {*dir(kind), *self._fields(kind)}
        ][:2]

    def _fields(self, kind: type) -> list[str]:
        function = self._sources.find(kind)
        assigned = (
            (n.attr for n in function.nodes if isinstance(n, ast.Attribute)) if function else ()
        )
        return [*assigned, *getattr(kind, "__annotations__", ())]

    def _shown(self, function: Function, name: str, at: int) -> list[Any]:
        """The types that the examples pass."""
        word = function.classes[-1] if function.name == "__init__" else function.name
        found = []
        for example in self._examples.of(word):
            code = example.named.get(name) or "".join(example.positional[at : at + 1])
            try:
                found.append(type(ast.literal_eval(code)))
            except (ValueError, SyntaxError):
                continue
        return [kind for kind in dict.fromkeys(found) if kind is not type(None)]

    def _minds_infinity(self, function: Function, shape: Shape) -> bool:
        words = (
            getattr(node, "attr", "") for f in self._sources.reached(function) for node in f.nodes
        )
        return "'float'" in str(shape) and not {"isfinite", "isnan", "isinf"}.isdisjoint(words)


def calls(callee: str, parameters: list[Parameter]) -> list[Shape]:
    """With what is needed; with each optional argument as well; and with all of them."""
    optional = [each for each in parameters if each.optional]
    choices = [[], *([optional] if 1 < len(optional) < 6 else []), *([each] for each in optional)]
    found = []
    for extra in choices:
        given = [each for each in parameters if not each.optional or each in extra]
        template = ", ".join(f"{each.passing}{{}}" for each in given)
        found.append(record(f"{callee}({template})", *(each.shape for each in given)))
    return found


def concrete(kind: Any) -> list[type]:
    """The class and its subclasses, less those that cannot be made. Public ones come first."""
    family = [kind]
    for each in family:
        family += (sub for sub in type.__subclasses__(each) if sub not in family)
    usable = [
        each
        for each in family
        if name_of(each) and not inspect.isabstract(each) and not vars(each).get("_is_protocol")
    ]
    return sorted(usable, key=lambda each: each.__name__.startswith("_"))


def _options(shape: Shape) -> list[Shape]:
    return list(shape["parts"]) if shape["kind"] == "either" else [shape]
