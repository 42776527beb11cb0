"""Works out how a test reaches the function on a given line."""

from __future__ import annotations

import ast
import inspect
import re
import sys
from types import ModuleType
from typing import Any

from . import for_django
from .building import Builder, Parameter, concrete
from .examples import Examples
from .hints import Hints
from .names import exported, marked, name_of
from .reading import Function, Sources
from .sequences import CONSTRUCTORS, around, command_line

_BINARY = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
_BINARY |= {"pow": "**", "and": "&", "or": "|", "xor": "^", "lshift": "<<", "rshift": ">>"}
_COMPARING = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_BUILT_IN = "str repr len bool int float abs bytes iter next reversed"
_SYNTAX = {
    **{name: f"{{0}} {sign} {{1}}" for name, sign in {**_BINARY, **_COMPARING}.items()},
    **{f"r{name}": f"{{1}} {sign} {{0}}" for name, sign in _BINARY.items()},
    **{f"i{name}": f"{{0}} {sign}= {{1}}" for name, sign in _BINARY.items()},
    **{name: f"{name}({{0}})" for name in _BUILT_IN.split()},
    "neg": "-{0}",
    "pos": "+{0}",
    "invert": "~{0}",
    "format": "format({0}, {1})",
    "getitem": "{0}[{1}]",
    "setitem": "{0}[{1}] = {2}",
    "delitem": "del {0}[{1}]",
    "contains": "{1} in {0}",
    "call": "{0}({arguments})",
    "getattr": "getattr({0}, {1})",
    **{name: f"{{0}}.__{name}__({{arguments}})" for name in ("get", "set", "getstate", "setstate")},
}


def describe(sources: Sources, examples: Examples, request: dict[str, Any]) -> Any:
    """Empty if the tests of another target will reach it. A caller with `effects` gets none."""
    line, elsewhere, effects = request["line"], request["elsewhere"], {*request["effects"]}
    target = next((each for each in sources.functions if line in each.lines), None)
    if target is None:
        return {"declined": "are not functions"}
    entries = [target]
    if target.is_private:
        acting = {each for each in sources.functions if effects.intersection(each.lines)}
        callers = [
            each
            for each in sources.functions
            if not each.is_private and target in sources.reached(each, only_private=True)
            if acting.isdisjoint(sources.reached(each))
        ]
        if any(not set(each.lines).isdisjoint(elsewhere) for each in callers):
            return {}
        entries = sorted(callers, key=lambda each: len(each.lines)) or entries
    found = filter(None, (_Entry(sources, examples, each).described() for each in entries))
    return next(found, {"declined": "take an argument that cannot be built"})


def looked_up(sources: Sources, examples: Examples, question: dict[str, Any]) -> Any:
    """The shape of a type as a file writes it, or of what has some attributes."""
    builder = Builder(sources, examples, {*question.get("having", ())}, 1)
    if builder.words:
        return builder.having(builder.words)
    file = f"{sources.root}/{question.get('file')}"
    homes = (m for m in [*sys.modules.values()] if type(m) is ModuleType and file in repr(m))
    return Hints(next(homes, sources.module), builder.instances).shape(question["type"])


class _Entry:
    def __init__(self, sources: Sources, examples: Examples, function: Function) -> None:
        self._sources, self._examples, self._function = sources, examples, function
        words = {word for each in sources.reached(function) for word in each.words}
        self._builder = Builder(sources, examples, words, 0)
        self._constructs = function.name in CONSTRUCTORS and function.owner is not None
        self._receiver: list[Parameter] = []

    def described(self) -> dict[str, Any] | None:
        function, sources = self._function, self._sources
        sets_globals = any(isinstance(node, ast.Global) for node in function.nodes)
        if sets_globals and function.parameters:
            return {"declined": "set a global variable"}
        template, parameters = self._call() if function.classes else self._plain_call()
        if parameters is None:
            return None
        reached = sources.reached(function, *self._builder.constructors[:3])
        helpers = sources.reached(function, only_private=True)[1:]
        helpers += [each for each in reached if self._receiver and each.name in CONSTRUCTORS]
        shown = self._documented(parameters)
        values = [each.value_of(node) for each in reached for node in each.nodes]
        patterns = [each for each in values if type(each) is re.Pattern]
        given = [*self._receiver, *parameters]
        return {
            "symbol": ".".join([*function.classes[-1:], function.name]),
            "lines": list(function.lines),
            "template": template,
            "parameters": [
                vars(p) for p in (*given, *around(function, given, self._builder, sources))
            ],
            "words": sorted(self._builder.words & {"json", "yaml"}),
            "has_models": bool(for_django.models()),
            "constructs": self._constructs,
            "answers": _may_answer(function),
            "uses_sets": any(_makes_a_set(node) for each in reached for node in each.nodes),
            "reached": [sources.place(each) for each in reached],
            "patterns": ["(?x)" * bool(p.flags & re.VERBOSE) + str(p.pattern) for p in patterns],
            "texts": [] if shown else self._examples.texts()[:12],
            "examples": shown,
            "helpers": [n for f in helpers if f.module is sources.module for n in f.lines],
        }

    def _plain_call(self) -> tuple[str, list[Parameter] | None]:
        module, name = self._function.module, self._function.name
        if not callable(called := getattr(module, name, None)):
            return "", None
        callee = exported(module.__name__, name)
        if any(base.__module__ == "click.core" for base in type(called).__mro__):
            invoke = f"{marked('click.testing', 'CliRunner')}().invoke"
            template = f"{invoke}({callee}, {{arguments}}, catch_exceptions=False)"
            return template, command_line(called, self._function, self._builder)
        template = f"{callee}({{arguments}})"
        return template, self._builder.parameters(called, self._function)

    def _call(self) -> tuple[str, list[Parameter] | None]:
        function, builder = self._function, self._builder
        name, owner = function.name, function.owner
        heirs = [c for c in concrete(owner) if _inherits(c, owner, name)] if owner else []
        if self._constructs and heirs:
            parameters = builder.parameters(heirs[0], function)
            return f"{name_of(heirs[0])}({{arguments}})", parameters
        member = vars(owner).get(name) if owner else None
        if isinstance(member, (classmethod, staticmethod)) and not name.startswith("__"):
            kind = (heirs or [owner])[0]
            parameters = builder.parameters(getattr(kind, name), function, owner=kind)
            return f"{name_of(kind)}.{name}({{arguments}})", parameters
        receiver = builder.instances(heirs[0], heirs) if heirs and member is not None else None
        if receiver is None:
            return "", None
        self._receiver = [Parameter("self", receiver, "", False)]
        if "setter" in function.decorators:
            return f"{{0}}.{name} = {{1}}", builder.parameters(member.fset, function, skip=1)  # type: ignore[union-attr]
        if name in ("__enter__", "__exit__"):
            return "{0}", []
        if "deleter" in function.decorators:
            return f"del {{0}}.{name}", []
        if any(each.endswith("property") for each in function.decorators):
            return f"{{0}}.{name}", []
        template = _SYNTAX.get(name[2:-2]) if name[:2] == "__" else f"{{0}}.{name}({{arguments}})"
        parameters = builder.parameters(getattr(owner, name), function, skip=1, owner=heirs[0])
        if template and parameters and "arguments" not in template:
            parameters = [each for each in parameters if not each.optional]
        return template or "", parameters if template else None

    def _documented(self, parameters: list[Parameter]) -> list[dict[str, str]]:
        function, found = self._function, []
        star = next((at for at, each in enumerate(parameters) if each.passing == "*"), None)
        names = [each.name for each in parameters]
        for example in self._examples.of(
            function.classes[-1] if self._constructs else function.name
        ):
            given = dict(zip(names[:star], example.positional), **example.named)  # noqa: B905
            if star is not None and example.positional[star:]:
                given[names[star]] = f"[{', '.join(example.positional[star:])}]"
            if self._receiver and example.callee and example.callee.endswith(f").{function.name}"):
                given["self"] = example.callee.rpartition(".")[0]
            needed = {each.name for each in parameters if not each.optional}
            if needed <= given.keys() <= {"self", *names}:
                found.append(given)
        return found


def _inherits(kind: type, owner: type, name: str) -> bool:
    return inspect.getattr_static(kind, name, None) is vars(owner).get(name)


def _may_answer(function: Function) -> bool:
    """Whether None says something: it might have been a value, or an error."""
    inner = (each for each in function.nodes if isinstance(each, ast.FunctionDef))
    nested = {node for each in inner for node in ast.walk(each)}
    return any(
        isinstance(node, ast.Raise) or (isinstance(node, ast.Return) and node.value is not None)
        for node in function.nodes
        if node not in nested
    )


def _makes_a_set(node: ast.AST) -> bool:
    named = getattr(getattr(node, "func", 0), "id", "") in ("set", "frozenset", "hash")
    return named or isinstance(node, (ast.Set, ast.SetComp))
