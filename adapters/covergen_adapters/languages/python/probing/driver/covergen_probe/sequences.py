"""What a test does around the call: set attributes, change the receiver, and use the result."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterator
from typing import Any

from . import catalogue as shapes
from . import for_django
from .building import Builder, Parameter, call_of, members
from .catalogue import Shape, either
from .names import marked
from .reading import Function, Sources

CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
_CHANGERS = (
    *("append", "add", "extend", "insert", "update", "setdefault", "appendleft", "push"),
    *("__setitem__", "write"),
)
_SET_OR_CALLED = re.compile(r"self\.(\w+)(?:\(| =)")
_BODIES = shapes.code("pass", "raise ValueError('boom')")


def around(
    function: Function, given: list[Parameter], builder: Builder, sources: Sources
) -> Iterator[Parameter]:
    paths = {each.name: function for each in given}
    if "self" in paths:
        family = function.owner.__mro__
        texts = {f: ast.unparse(f.node) for f in sources.reached(function) if f.owner in family}
        known = members(function.owner).union(_SET_OR_CALLED.findall(str(texts.values())))
        for method, text in texts.items():
            for name in re.findall(r"\bself\.([a-z]\w*)", text):
                if f"self.{name}" not in paths and name not in known:
                    yield _assigned(f"self.{name}", builder.used(method, f"self.{name}"))
                paths.setdefault(f"self.{name}", method)
        if steps := _steps(function, builder, sources):
            yield Parameter("self.", steps, "before", True)
    for path, method in paths.items():
        if path.endswith("request") and "user" in builder.words and for_django.models():
            nobody = shapes.code(f"{marked('django.contrib.auth.models', 'AnonymousUser')}()")
            user = either(builder.used(method, f"{path}.user"), nobody)
            yield _assigned(f"{path}.user", user or nobody)
    if builder.uses_files:
        yield Parameter("(files)", either(shapes.TEXT, shapes.code("True")) or {}, "content", True)
    if "contextmanager" in function.decorators or function.name in ("__enter__", "__exit__"):
        yield Parameter("(inside)", _BODIES, "inside", False)
    elif after := _result_called(function, builder):
        yield Parameter("(after)", after, "after", True)


def command_line(command: Any, function: Function, builder: Builder) -> list[Parameter]:
    """The arguments of a command of click's, and the object that its group would have given it."""
    words = []
    for each in command.params:
        choices = [repr(str(choice)) for choice in getattr(each.type, "choices", ())]
        value = shapes.code(*choices) if choices else shapes.TEXT
        if each.param_type_name == "option":
            flags = shapes.code(*map(repr, [max(each.opts, key=len), *each.secondary_opts]))
            value = flags if each.is_flag else shapes.record("{}, {}", flags, value)
        words.append(value)
    found = [Parameter("args", shapes.listing(either(*words) or shapes.TEXT), "", False)]
    if function.decorators & {"pass_obj", "pass_context"}:
        is_plain = "pass_obj" in function.decorators
        path = next(name for name in function.parameters if not (is_plain and name == "ctx"))
        shape = builder.used(function, path if is_plain else f"{path}.obj", is_part=True)
        found.append(Parameter("obj", shape, "obj=", not is_plain))
    return found


def _assigned(path: str, shape: Shape) -> Parameter:
    """An attribute that a framework or a subclass would have set."""
    return Parameter(
        path, shapes.record(f".{path.partition('.')[2]} = {{}}", shape), "before", False
    )


def _steps(entry: Function, builder: Builder, sources: Sources) -> Shape | None:
    """Calls that put something into the receiver, to be made before the one under test."""
    found = []
    for name in dir(entry.owner):
        member = inspect.getattr_static(entry.owner, name, None)
        is_public = name == "__setitem__" or not name.startswith("_")
        function = sources.find(member) if is_public and inspect.isfunction(member) else None
        if not function or not any(map(_changes_self, sources.reached(function)[:4])):
            continue
        parameters = builder.parameters(member, function, skip=1)
        if parameters and name == "__setitem__" and len(parameters) > 1:
            found.append(shapes.record("[{}] = {}", *(each.shape for each in parameters[:2])))
        elif parameters is not None and not inspect.iscoroutinefunction(member):
            found.append(call_of(f".{name}", parameters, 2))
    step = either(*found[:8])
    return step and {**shapes.listing(step), "bounds": (1, 3)}


def _result_called(outer: Function, builder: Builder) -> Shape | None:
    """Arguments for the function that a decorator or a factory returns, and for its own."""
    returned = [each.value for each in outer.nodes if isinstance(each, ast.Return) and each.value]
    names = {getattr(node, "id", "") for each in returned for node in ast.walk(each)}
    nested = [n for n in outer.nodes if isinstance(n, ast.FunctionDef) and n.name in names]
    if not nested:
        return None
    inner = Function(nested[0], outer.module, ())
    given = [("", builder.used(inner, name)) for name in inner.parameters]
    given += [("", shapes.optional(shapes.PLAIN))] * bool(inner.node.args.vararg)
    call, further = shapes.joined("({})", given), _result_called(inner, builder)
    return shapes.record("{}{}", call, further) if further else call


def _changes_self(function: Function) -> bool:
    for node in function.nodes if function.name not in CONSTRUCTORS else ():
        if isinstance(node, (ast.Attribute, ast.Subscript)):
            changes = isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _CHANGERS
            if changes and ast.unparse(node).startswith(("self", "super()")):
                return True
    return False
