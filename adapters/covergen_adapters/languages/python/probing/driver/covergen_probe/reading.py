"""The project's code as syntax: where its functions are, and what each one calls."""

from __future__ import annotations
import __future__

import ast
import gc
import inspect
import os
import re
import tokenize
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any, Union

Def = Union[ast.FunctionDef, ast.AsyncFunctionDef]
_DEFS = (ast.FunctionDef, ast.AsyncFunctionDef)
_MOST_REACHED = 30


@dataclass(eq=False)
class Function:
    node: Def
    module: ModuleType
    classes: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def lines(self) -> range:
        first = min(node.lineno for node in (self.node, *self.node.decorator_list))
        return range(first, (self.node.end_lineno or first) + 1)

    @property
    def is_private(self) -> bool:
        name = self.classes[-1] if self.classes and self.name == "__init__" else self.name
        return name.startswith("_") and not name.endswith("__")

    @property
    def owner(self) -> Any:
        found: Any = self.module
        for name in self.classes:
            found = getattr(found, name, None)
        return found if self.classes and isinstance(found, type) else None

    @cached_property
    def decorators(self) -> set[str]:
        """The last word of each."""
        return {ast.unparse(d).partition("(")[0].split(".")[-1] for d in self.node.decorator_list}

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """All of the body but its docstring."""
        body = self.node.body[ast.get_docstring(self.node) is not None :]
        return [node for statement in body for node in ast.walk(statement)]

    @cached_property
    def words(self) -> set[str]:
        """The names and attributes in its body."""
        return {getattr(node, "attr", getattr(node, "id", "")) for node in self.nodes}

    @property
    def parameters(self) -> list[str]:
        """Those that a caller gives by position."""
        names = [each.arg for each in (*self.node.args.posonlyargs, *self.node.args.args)]
        return names[bool(self.classes) and "staticmethod" not in self.decorators :]

    def value_of(self, node: ast.AST) -> Any:
        """What a name, or a dotted name, stands for outside any call. None if that is unknown."""
        if isinstance(node, ast.Name):
            if node.id in ("self", "cls"):
                return self.owner
            return vars(self.module).get(node.id)
        if isinstance(node, ast.Attribute):
            if self.owner and getattr(getattr(node.value, "func", 0), "id", "") == "super":
                return getattr(super(self.owner, self.owner), node.attr, None)
            outer = self.value_of(node.value)
            if isinstance(outer, (type, ModuleType)):
                private = node.attr.startswith("__") and not node.attr.endswith("__")
                name = f"_{self.classes[-1]}" if private and self.classes else ""
                return inspect.getattr_static(outer, name + node.attr, None)
        return None


class Sources:
    """`module` is the one under test."""

    def __init__(self, module: ModuleType, root: str) -> None:
        self.module, self.root = module, root
        self.file = str(module.__file__)
        self.text = read(self.file)
        self.tree = ast.parse(self.text)
        self.functions = _functions(self.tree, module, ())
        self._by_module = {module: self.functions}
        self._callees: dict[Function, list[Function]] = {}
        self._starts: dict[int, int] = {}
        for node in ast.walk(self.tree):
            if isinstance(node, (ast.stmt, ast.ExceptHandler)):
                last = node.body[0].lineno - 1 if hasattr(node, "body") else node.end_lineno
                if not hasattr(node, "cases"):
                    lines = range(node.lineno, (last or 0) + 1)
                    self._starts.update(dict.fromkeys(lines, node.lineno))
        forks = (ast.If, ast.For, ast.AsyncFor, ast.While)
        self.forks = {node.lineno for node in ast.walk(self.tree) if isinstance(node, forks)}
        self._live = [
            each
            for each in gc.get_objects()
            if type(each) is FunctionType and each.__code__.co_filename == self.file
        ]

    def owns(self, file: str) -> bool:
        return is_within(file, self.root)

    def place(self, function: Function) -> tuple[str, int]:
        return os.path.relpath(str(function.module.__file__), self.root), function.node.lineno

    def statement_at(self, line: int) -> int:
        """Coverage counts a statement on its first line."""
        return self._starts.get(line, line)

    def find(self, thing: Any) -> Function | None:
        """The project's code for a function, method or property, or a class's constructor."""
        if isinstance(thing, type):
            names = ("__init__", "__new__", "__post_init__")
            return next(filter(None, (self.find(getattr(thing, n, None)) for n in names)), None)
        with suppress(Exception):
            for wrapper in ("fget", "func", "__func__"):
                thing = getattr(thing, wrapper, thing)
            code = inspect.unwrap(thing).__code__
            module = inspect.getmodule(inspect.unwrap(thing))
            if module and self.owns(code.co_filename):
                if module not in self._by_module:
                    tree = ast.parse(read(code.co_filename))
                    self._by_module[module] = _functions(tree, module, ())
                return next(f for f in self._by_module[module] if code.co_firstlineno in f.lines)
        return None

    def behind(self, thing: Any) -> list[Function]:
        """The same, with each implementation of a `singledispatch` function."""
        table = getattr(thing, "registry", {}) if isinstance(thing, FunctionType) else {}
        return list(filter(None, map(self.find, (thing, *table.values()))))

    def reached(self, *starts: Function, only_private: bool = False) -> list[Function]:
        """These and what they may call, the nearest first."""
        found = list(dict.fromkeys(starts))
        for function in found:
            found += (
                callee
                for callee in self._called_by(function)
                if callee not in found and (callee.is_private or not only_private)
            )
        return found if only_private else found[:_MOST_REACHED]

    def _called_by(self, function: Function) -> list[Function]:
        if function not in self._callees:
            found = self.behind(vars(function.module).get(function.name))
            for node in function.nodes:
                value = function.value_of(node)
                if value is not None and getattr(node, "id", "") != "self":
                    found += self.behind(value)
                elif isinstance(node, ast.Attribute) and node.attr.startswith("_"):
                    found += (f for f in self.functions if f.name == node.attr and f.is_private)
            self._callees[function] = list(dict.fromkeys(found))
        return self._callees[function]

    def swap(self, mutated: str) -> None:
        """Give a function the body that it has in another text of the file."""
        pairs = enumerate(zip(self.text.split("\n"), re.split(r"\r?\n", mutated)), 1)  # noqa: B905
        line = next(number for number, (old, new) in pairs if old != new)
        function = next(each for each in self.functions if line in each.lines)
        lines, start = mutated.split("\n"), function.lines.start
        stop = function.lines.stop + len(lines) - len(self.text.split("\n"))
        # The class gives `super()` its cell, and private names their prefix.
        header = f"class {function.classes[-1]}:" if function.classes else "if 1:"
        above = (
            "\n" * (start - 2) + f"{header}\n" if function.node.col_offset else "\n" * (start - 1)
        )
        text = above + "\n".join(lines[start - 1 : stop - 1])
        code = compile(text, self.file, "exec", __future__.annotations.compiler_flag)
        pending = [code]
        for each in pending:
            pending += (inner for inner in each.co_consts if isinstance(inner, CodeType))
        new = next(each for each in pending if each.co_name == function.name)
        for live in self._live:
            if (live.__code__.co_name, live.__code__.co_firstlineno) == (function.name, start):
                live.__code__ = new


def is_within(file: str, root: str) -> bool:
    return file.startswith(root + os.sep) and "-packages" not in file[len(root) :]


def read(file: str) -> str:
    with tokenize.open(file) as stream:
        return stream.read()


def _functions(scope: ast.AST, module: ModuleType, classes: tuple[str, ...]) -> list[Function]:
    found = []
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, _DEFS):
            found.append(Function(node, module, classes))
        elif isinstance(node, ast.ClassDef):
            found += _functions(node, module, (*classes, node.name))
        elif not isinstance(node, ast.expr):
            found += _functions(node, module, classes)
    return found
