"""What a function does with a value, which is all there is to go on when it has no hint."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from . import catalogue as shapes
from .catalogue import Shape
from .hints import scope_of
from .literals import constant, inside
from .reading import Function, Sources, path_of

Place = tuple[Function, str]
"""A function, and the value's name in it, such as `data['items']`."""

_DEEPEST = 3
_BY_CALLEE = [
    (r"(re|\w*(RE|re|regex|REGEX|pattern|PATTERN)\w*)\.\w+|unicodedata\.\w+|ord", [shapes.TEXT]),
    (r"open|os\.path\.\w+|Path|.*\b(url(parse|split)|loads)", [shapes.TEXT]),
    (r"range|chr|hex|bin|oct", [shapes.INT]),
    (r"abs|round|divmod|pow|math\.\w+", [shapes.NUMBER]),
    (r"int|float", [shapes.NUMBER, shapes.TEXT]),
    (r"sum", [shapes.listing(shapes.INT)]),
    (r".*\.join", [shapes.listing(shapes.TEXT)]),
    (r"len|iter|list|tuple|set|sorted|enumerate|zip|reversed", [shapes.SEQUENCE, shapes.TEXT]),
    (r"dict|.*\.update", [shapes.MAPPING]),
]
_CHECKS_TYPES = ("TypeError", "AttributeError", "ValueError", "Exception")


class Usage:
    def __init__(self, sources: Sources, name: str, places: Iterable[Place]) -> None:
        self.name = name
        self.classes: list[Any] = []
        """The types that it is tested for."""
        self.hints: list[Any] = []
        """The types of the parameters that it is passed to."""
        self.guesses: list[Shape] = []
        self.choices: list[Any] = []
        """The values that it is compared with, or looked up among."""
        self.attributes: dict[str, None] = {}
        self.keys: dict[str, None] = {}
        self.parents: list[ast.AST] = []
        self.checks_type = self.checks_none = self.is_called = False
        self.places: dict[Place, None] = {}
        self._sources = sources
        for function, path in places:
            self._follow(function, path, 0)

    def part(self, suffix: str) -> Usage:
        """Of an attribute (`.name`), an item (`['name']`), or what a call gives (`()`)."""
        name = "".join(re.findall(r"\w+", suffix)[-1:]) or self.name
        return Usage(self._sources, name, [(each, path + suffix) for each, path in self.places])

    def looped(self, suffix: str = "", at: int | None = None) -> Usage | None:
        """Of the variable of a loop over it. `at` picks one of several."""
        places = []
        for function, path in self.places:
            for node in function.uses.get(path + suffix, ()):
                if isinstance(node, (ast.For, ast.comprehension)):
                    targets = getattr(node.target, "elts", [node.target])
                    places += [(function, path_of(each)) for each in targets[at or 0 :][:1]]
        return Usage(self._sources, places[0][1], places) if places else None

    def _follow(self, function: Function, path: str, depth: int) -> None:
        if (function, path) in self.places or depth > _DEEPEST or not path:
            return
        self.places[function, path] = None
        self.checks_type |= any(error in function.caught.get(path, "") for error in _CHECKS_TYPES)
        for other in (each for each in function.uses if each.startswith(path)):
            if key := re.fullmatch(r"\['([^']+)'\]", other[len(path) :]):
                self.keys[key[1]] = None
            elif re.fullmatch(r"\.\w+\(\)", other[len(path) :]):
                self.choices += (v for node in function.uses[other] for v in _among(function, node))
        for node in function.uses.get(path, ()):
            self.parents.append(node)
            if isinstance(node, ast.Call):
                self._passed(function, node, path, depth)
            elif isinstance(node, ast.Compare):
                self._compared(function, node, path)
            elif isinstance(node, ast.Assign) and path_of(node.value) == path:
                self._kept(function, path_of(node.targets[0]), depth)
            else:
                self._note(function, node, path)

    def _note(self, function: Function, node: ast.AST, path: str) -> None:
        if isinstance(node, ast.Attribute):
            self.attributes[node.attr] = None
        elif isinstance(node, (ast.BinOp, ast.AugAssign)):
            values = [getattr(each, "value", None) for each in ast.iter_child_nodes(node)]
            if not any(isinstance(value, (str, bytes)) for value in values):
                self.guesses.append(shapes.NUMBER)
            elif isinstance(node.op, ast.Add):
                self.guesses.append(shapes.TEXT)
        elif isinstance(node, ast.Subscript) and path_of(node.value) != path:
            self.choices += _among(function, node)
        elif isinstance(node, ast.Subscript) and not path_of(node):
            self.guesses += [shapes.SEQUENCE, shapes.TEXT, shapes.MAPPING]
        elif isinstance(node, ast.keyword):
            self.guesses.append(shapes.MAPPING)
        elif isinstance(node, ast.Starred):
            self.guesses.append(shapes.SEQUENCE)

    def _compared(self, function: Function, node: ast.Compare, path: str) -> None:
        others = [each for each in (node.left, *node.comparators) if path_of(each) != path]
        self.checks_none |= any(ast.unparse(each) == "None" for each in others)
        values = [value for each in others for value in _values(function, each)]
        if isinstance(node.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
            self.guesses.append(shapes.NUMBER)
        elif path_of(node.left) == path or not isinstance(node.ops[0], (ast.In, ast.NotIn)):
            self.choices += values
            self.guesses += (shapes.TEXT if type(v) is str else shapes.INT for v in values)
        else:
            self.guesses += [shapes.TEXT, shapes.SEQUENCE][: 1 if values else 2]
            self.keys.update(dict.fromkeys(v for v in values if self.keys and type(v) is str))

    def _kept(self, function: Function, path: str, depth: int) -> None:
        self._follow(function, path, depth + 1)
        for other in self._sources.functions if path.startswith("self.") else ():
            if function.owner in getattr(other.owner, "__mro__", ()):
                self._follow(other, path, _DEEPEST - 1)

    def _passed(self, function: Function, call: ast.Call, path: str, depth: int) -> None:
        places = [at for at, each in enumerate(call.args) if path_of(each) == path]
        keywords = [each.arg for each in call.keywords if each.arg and path_of(each.value) == path]
        called, value = ast.unparse(call.func), function.value_of(call.func)
        if path_of(call.func) == path:
            self.is_called = True
            self.guesses.append(shapes.FUNCTIONS[min(len(call.args), 3)])
        elif called in ("isinstance", "issubclass") and places == [0]:
            self.checks_type = True
            self.classes += _classes(function, call.args[1]) if called == "isinstance" else [type]
        elif called == "isinstance":
            self.hints.append(type)
        elif callees := self._sources.behind(value):
            self.classes += [each for each in getattr(value, "registry", ()) if each is not object]
            for callee in callees:
                names = [*keywords, *(n for at, n in enumerate(callee.parameters) if at in places)]
                for name in names[:1]:
                    self.hints += _classes(callee, callee.hint_of(name))
                    self._follow(callee, name, depth + 1)
        elif called.endswith(".get") and places == [0]:
            self.choices += _values(function, call.func.value)  # type: ignore[attr-defined]
        else:
            self.checks_type |= called in ("type", "callable", "hasattr")
            found = (guess for pattern, guess in _BY_CALLEE if re.fullmatch(pattern, called))
            self.guesses += next(found, ())


def _values(function: Function, node: ast.AST) -> list[Any]:
    return [
        each for each in islice(inside(constant(function, node)), 12) if type(each) is not tuple
    ]


def _among(function: Function, node: ast.AST) -> list[Any]:
    """The keys of the table that is looked into."""
    return _values(function, node.value) if isinstance(node, ast.Subscript) else []


def _classes(function: Function, node: ast.expr | None) -> Iterator[Any]:
    for each in node.elts if isinstance(node, ast.Tuple) else filter(None, [node]):
        if not any(isinstance(inner, ast.Call) for inner in ast.walk(each)):
            with suppress(Exception):
                scope = scope_of(function.module)
                found = function.value_of(each) or eval(ast.unparse(each), scope)
                yield from found if isinstance(found, tuple) else [found]
