"""Finds calls in doctests and documents, and adds those that the suite made. It runs none."""

from __future__ import annotations

import ast
import builtins
import copy
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from .names import exported, marked, name_of, width
from .reading import Sources

_PROMPTED = re.compile(r"^[ \t]*>>> (.*(?:\n[ \t]*\.\.\. .*)*)", re.MULTILINE)
_FENCED = re.compile(r"^```py\w*\n(.*?)^```", re.MULTILINE | re.DOTALL)
_CLOCK = ("now", "utcnow", "today", "time", "monotonic")
_WIDEST = 100
_MOST_RECORDED = 30

Scope = dict[str, str]


@dataclass
class Example:
    """A call's parts as code. `callee` is None if it cannot be written elsewhere."""

    callee: str | None
    positional: list[str]
    named: dict[str, str]

    @property
    def code(self) -> str:
        given = [*self.positional, *(f"{name}={code}" for name, code in self.named.items())]
        return f"{self.callee}({', '.join(given)})"


class Examples:
    def __init__(self, sources: Sources, files: list[str], recorded: list[Any]) -> None:
        self._module = sources.module
        self._calls: dict[str, list[tuple[ast.Call, Scope]]] = {}
        self._recorded = recorded
        self._read(sources.text)
        for file in files:
            with suppress(OSError, SyntaxError, ValueError), open(file, encoding="utf-8") as stream:
                self._read(stream.read())

    def of(self, name: str) -> Iterator[Example]:
        for call, scope in self._calls.get(name, ())[:60]:
            positional = [self._code(each, scope) for each in call.args]
            named = {each.arg or "": self._code(each.value, scope) for each in call.keywords}
            if all(positional) and all(named.values()) and "" not in named:
                yield Example(self._code(call.func, scope) or None, positional, named)
        recorded = [call[1:4] for call in self._recorded if call[0] == name]
        yield from (Example(*call) for call in recorded[:_MOST_RECORDED])

    def passed_as(self, parameter: str) -> list[str]:
        """What the suite gave to any of the module's parameters of this name."""
        return [given[parameter] for *_, given in self._recorded if parameter in given]

    def texts(self) -> list[str]:
        """The text that is passed to anything, for functions that have no example of their own."""
        calls = (call for found in self._calls.values() for call, _ in found[:3])
        given = (getattr(each, "value", None) for call in calls for each in call.args[:1])
        return list(dict.fromkeys(each for each in given if isinstance(each, str)))

    def _read(self, text: str) -> None:
        scope: Scope = {}
        snippets = [re.sub(r"\n[ \t]*\.\.\. ", "\n", each) for each in _PROMPTED.findall(text)]
        for snippet in (*snippets, *_FENCED.findall(text)):
            with suppress(SyntaxError, ValueError):
                self._walk(ast.parse(snippet).body, scope)

    def _walk(self, statements: list[ast.stmt], scope: Scope) -> None:
        for node in statements:
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                self._walk(node.body, dict(scope))
                continue
            known = dict(scope)
            for call in ast.walk(node):
                if isinstance(call, ast.Call):
                    name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
                    self._calls.setdefault(name, []).append((call, known))
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                scope[node.targets[0].id] = self._code(node.value, scope)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                scope.update(_imported(node))

    def _code(self, node: ast.expr, scope: Scope) -> str:
        """With variables filled in and outside names marked. Empty if that cannot be done."""
        if isinstance(node, ast.Constant):
            return repr(node.value) if len(repr(node.value)) <= _WIDEST else ""
        node = copy.deepcopy(node)
        own = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
        for each in list(ast.walk(node)):
            if isinstance(each, ast.Starred) or getattr(each, "attr", "") in _CLOCK:
                return ""
            if isinstance(each, ast.Name) and each.id not in own and each.id.isidentifier():
                each.id = scope[each.id] if each.id in scope else self._global(each.id)
                if not each.id:
                    return ""
        code = re.sub("\x01([\\w.]+):\x02\\.(\\w+)", _member, ast.unparse(node))
        return code if width(code) <= _WIDEST else ""

    def _global(self, name: str) -> str:
        value: Any = vars(self._module).get(name, sys.modules.get(name))
        if isinstance(value, ModuleType):
            return marked(value.__name__)
        if name in vars(self._module):
            return name_of(value) or exported(self._module.__name__, name)
        return name if hasattr(builtins, name) and name not in ("open", "object") else ""


def _member(match: re.Match[str]) -> str:
    """`module.name`, as the name that is imported from the module."""
    return name_of(getattr(sys.modules.get(match[1]), match[2], None)) or match[0]


def _imported(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Only what the module under test has loaded, since no other import is known to work."""
    for alias in node.names:
        if isinstance(node, ast.Import):
            module = alias.name if alias.asname else alias.name.partition(".")[0]
            yield alias.asname or module, marked(module) if _is_known(module) else ""
        elif alias.name != "*":
            known = not node.level and _is_known(node.module or "")
            thing = getattr(sys.modules.get(node.module or ""), alias.name, None)
            code = name_of(thing) or marked(node.module or "", alias.name)
            yield alias.asname or alias.name, code if known else ""


def _is_known(module: str) -> bool:
    return module in sys.modules or module in ("decimal", "fractions", "uuid", "string")
