"""What a function does with a parameter, which is all there is to go on when it has no hint."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from . import catalogue as shapes
from .catalogue import Shape
from .hints import scope_of
from .literals import constant, inside
from .reading import Function, Sources

_DEEPEST = 3
_BY_ATTRIBUTE = ("str", "list", "dict", "set", "bytes", "datetime.datetime", "datetime.timedelta")
_BY_CALLEE = [
    (r"(re|\w*(RE|re|regex|REGEX|pattern|PATTERN)\w*)\.\w+|unicodedata\.\w+|ord", [shapes.TEXT]),
    (r"range|chr|hex|bin|oct", [shapes.INT]),
    (r"abs|round|divmod|pow|math\.\w+", [shapes.NUMBER]),
    (r"int|float", [shapes.NUMBER, shapes.TEXT]),
    (r"sum", [shapes.listing(shapes.INT)]),
    (r".*\.join", [shapes.listing(shapes.TEXT)]),
    (r"len|iter|list|tuple|set|sorted|enumerate|zip|reversed", [shapes.SEQUENCE, shapes.TEXT]),
    (r"dict|.*\.update", [shapes.MAPPING]),
]
_BY_NAME = [
    (r"(is|has|use|allow|with|include|keep)_\w+|strict|reverse", shapes.BOOL),
    (r"[nijk]|index|idx|count|size|length|width|limit|start|stop|step|\w*(size|count)", shapes.INT),
    (r"s|\w*(text|string|str|name|word|line|url|path|prefix|suffix|sep|message)", shapes.TEXT),
    (r"func|fn|function|callback|predicate|pred|\w+_(func|fn)", shapes.FUNCTIONS[1]),
    (r"items|values|seq|sequence|iterable|lst", shapes.SEQUENCE),
    (r"key|value|val|item|default", shapes.PLAIN),
]
_CHECKS_TYPES = ("TypeError", "AttributeError", "ValueError", "Exception")


class Usage:
    def __init__(self, sources: Sources, function: Function | None, name: str) -> None:
        self.classes: list[Any] = []
        """The types that it is tested for."""
        self.guesses: list[Shape] = []
        self.choices: list[Any] = []
        """The values that it is compared with, or looked up among."""
        self.attributes: list[str] = []
        self.keys: list[str] = []
        self.item: Usage | None = None
        self.checks_type = self.checks_none = False
        self._sources, self._name = sources, name
        if function:
            self._follow(function, name, 0)

    def documented(self, function: Function) -> list[str]:
        """Type names from the docstring, in the Sphinx, Google or NumPy style."""
        name, text = re.escape(self._name), ast.get_docstring(function.node) or ""
        styles = rf":type {name}:(.+)|:param (.+) {name}:|^\s*{name} \((.+?)\):|^{name} : (.+)"
        found = re.search(styles, text, re.MULTILINE)
        words = re.findall(r"\w+", "".join(found.groups(""))) if found else []
        return [{"string": "str", "integer": "int"}.get(word, word) for word in words[:1]]

    def by_attributes(self) -> list[str]:
        """The library type that has every attribute that is used, or failing that, the first."""
        scope = {"datetime": __import__("datetime")}
        for wanted in (self.attributes, self.attributes[:1]):
            for name in _BY_ATTRIBUTE if wanted else ():
                if all(hasattr(eval(name, scope), each) for each in wanted):
                    return [eval(name, scope)]
        return []

    def by_name(self) -> Shape | None:
        return next((s for pattern, s in _BY_NAME if re.fullmatch(pattern, self._name)), None)

    def _follow(self, function: Function, name: str, depth: int) -> None:
        for node in function.nodes:
            if any(_is(child, name) for child in ast.iter_child_nodes(node)):
                self._note(function, node, name, depth)
            elif isinstance(node, ast.Try) and any(_is(each, name) for each in ast.walk(node)):
                caught = " ".join(ast.unparse(each.type) for each in node.handlers if each.type)
                self.checks_type |= any(error in caught for error in _CHECKS_TYPES)
            if isinstance(node, ast.Subscript) and _starts_from(node.slice, name):
                self.choices += islice(inside(constant(function, node.value)), 12)
            if isinstance(node, ast.Call):
                self._passed(function, node, name, depth)

    def _note(self, function: Function, node: ast.AST, name: str, depth: int) -> None:
        if isinstance(node, ast.Attribute):
            self.attributes.append(node.attr)
        elif isinstance(node, ast.Compare):
            others = [each for each in (node.left, *node.comparators) if not _is(each, name)]
            self.checks_none |= any(ast.unparse(each) == "None" for each in others)
            values = [v for each in others for v in islice(inside(constant(function, each)), 12)]
            if isinstance(node.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
                self.guesses.append(shapes.NUMBER)
            elif _is(node.left, name) or not isinstance(node.ops[0], (ast.In, ast.NotIn)):
                self.choices += values
                self.guesses += (shapes.TEXT if type(v) is str else shapes.INT for v in values)
            else:
                self.guesses += [shapes.TEXT, shapes.SEQUENCE][: 1 if values else 2]
        elif isinstance(node, (ast.BinOp, ast.AugAssign)):
            values = [getattr(each, "value", None) for each in ast.iter_child_nodes(node)]
            if not any(isinstance(value, (str, bytes)) for value in values):
                self.guesses.append(shapes.NUMBER)
            elif isinstance(node.op, ast.Add):
                self.guesses.append(shapes.TEXT)
        elif isinstance(node, ast.Subscript) and _is(node.value, name):
            key = constant(function, node.slice)
            self.keys += [key] * isinstance(key, str)
            self.guesses += [] if isinstance(key, str) else [shapes.SEQUENCE, shapes.TEXT]
        elif isinstance(node, (ast.For, ast.comprehension)) and _is(node.iter, name):
            if isinstance(node.target, ast.Tuple):
                cells = ", ".join(["{}"] * len(node.target.elts))
                row = shapes.record(f"({cells})", *[shapes.PLAIN] * len(node.target.elts))
                self.guesses.append(shapes.listing(row))
            elif isinstance(node.target, ast.Name) and depth < _DEEPEST and not self.item:
                self.item = Usage(self._sources, None, node.target.id)
                self.item._follow(function, node.target.id, depth + 1)
        elif isinstance(node, ast.Assign) and _is(node.value, name) and depth < _DEEPEST:
            kept = ast.unparse(node.targets[0])
            if kept.startswith("self."):
                for other in self._sources.functions:
                    if other.classes == function.classes and other is not function:
                        self._follow(other, kept, _DEEPEST - 1)

    def _passed(self, function: Function, call: ast.Call, name: str, depth: int) -> None:
        if _is(call.func, name):
            self.guesses.append(shapes.FUNCTIONS[min(len(call.args), 3)])
        elif isinstance(call.func, ast.Attribute) and _is(call.func.value, name) and call.args:
            key = constant(function, call.args[0])
            self.keys += [key] * (call.func.attr in ("get", "pop") and isinstance(key, str))
        places = [at for at, each in enumerate(call.args) if _is(each, name)]
        keywords = [each.arg for each in call.keywords if each.arg and _is(each.value, name)]
        if not (places or keywords):
            return
        called = ast.unparse(call.func)
        if called == "isinstance" and places == [0]:
            self.checks_type = True
            self.classes += _classes(function, call.args[1])
        elif callee := self._sources.find(function.value_of(call.func)):
            names = [*keywords, *(n for at, n in enumerate(callee.parameters) if at in places)]
            if depth < _DEEPEST and names:
                self._follow(callee, names[0], depth + 1)
        elif called.endswith(".get") and places == [0]:
            self.choices += islice(inside(constant(function, call.func.value)), 12)  # type: ignore[attr-defined]
        else:
            self.checks_type |= called in ("type", "callable", "hasattr")
            found = (guess for pattern, guess in _BY_CALLEE if re.fullmatch(pattern, called))
            self.guesses += next(found, ())


def _classes(function: Function, node: ast.expr) -> Iterator[type]:
    for each in node.elts if isinstance(node, ast.Tuple) else [node]:
        if not any(isinstance(inner, ast.Call) for inner in ast.walk(each)):
            with suppress(Exception):
                found = function.value_of(each) or eval(
                    ast.unparse(each), scope_of(function.module)
                )
                yield from found if isinstance(found, tuple) else [found]


def _is(node: ast.AST, name: str) -> bool:
    """`name` is a variable, or `self.` and an attribute."""
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return f"{node.value.id}.{node.attr}" == name
    return isinstance(node, ast.Name) and node.id == name


def _starts_from(node: ast.AST, name: str) -> bool:
    """Whether this is the name, or a method of it such as `name.upper()`."""
    return _is(node, name) or _is(getattr(getattr(node, "func", None), "value", node), name)
