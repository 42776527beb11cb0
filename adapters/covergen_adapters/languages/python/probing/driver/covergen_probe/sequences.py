"""What a test does around the call: set attributes, change the receiver, and use the result."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator

from . import catalogue as shapes
from . import for_django
from .building import Builder, Parameter, call_of, members
from .catalogue import Shape, either
from .names import marked
from .reading import Function, Sources
from .usage import Usage

CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
_CHANGERS = (
    *("append", "add", "extend", "insert", "update", "setdefault", "appendleft", "push"),
    *("__setitem__", "write"),
)
_BODIES = shapes.code("pass", "raise ValueError('boom')")


def around(
    function: Function, given: list[Parameter], builder: Builder, sources: Sources
) -> Iterator[Parameter]:
    usages = {each.name: Usage(sources, each.name, [(function, each.name)]) for each in given}
    if "self" in usages:
        family = function.owner.__mro__
        methods = [each for each in sources.reached(function) if each.owner in family]
        own = Usage(sources, "self", [(each, "self") for each in methods])
        present = members(function.owner)
        for name in own.attributes:
            usage = usages[f"self.{name}"] = own.part(f".{name}")
            is_set = any(isinstance(n, ast.Attribute) and _stores(n, name) for n in own.parents)
            if name not in present and name[0] != "_" and not (is_set or usage.is_called):
                yield _assigned(f"self.{name}", builder.guesser.shape(usage, []))
        if steps := _steps(function, builder, sources):
            yield Parameter("self.", steps, "before", True)
    for name, usage in usages.items():
        if usage.name == "request" and "user" in usage.attributes and for_django.models():
            nobody = shapes.code(f"{marked('django.contrib.auth.models', 'AnonymousUser')}()")
            user = either(builder.guesser.shape(usage.part(".user"), []), nobody)
            yield _assigned(f"{name}.user", user or nobody)
    if builder.uses_files:
        yield Parameter("(files)", either(shapes.TEXT, shapes.code("True")) or {}, "content", True)
    if "contextmanager" in function.decorators or function.name in ("__enter__", "__exit__"):
        yield Parameter("(inside)", _BODIES, "inside", False)
    elif after := _result_called(function, builder, sources):
        yield Parameter("(after)", after, "after", True)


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


def _result_called(outer: Function, builder: Builder, sources: Sources) -> Shape | None:
    """Arguments for the function that a decorator or a factory returns, and for its own."""
    returned = [each.value for each in outer.nodes if isinstance(each, ast.Return) and each.value]
    names = {getattr(node, "id", "") for each in returned for node in ast.walk(each)}
    nested = [n for n in outer.nodes if isinstance(n, ast.FunctionDef) and n.name in names]
    if not nested:
        return None
    inner = Function(nested[0], outer.module, ())
    usages = [Usage(sources, name, [(inner, name)]) for name in inner.parameters]
    given = [("", builder.guesser.shape(usage, [])) for usage in usages]
    given += [("", shapes.optional(shapes.PLAIN))] * bool(inner.node.args.vararg)
    call, further = shapes.joined("({})", given), _result_called(inner, builder, sources)
    return shapes.record("{}{}", call, further) if further else call


def _stores(node: ast.Attribute, name: str) -> bool:
    return node.attr == name and isinstance(node.ctx, ast.Store)


def _changes_self(function: Function) -> bool:
    for node in function.nodes if function.name not in CONSTRUCTORS else ():
        if isinstance(node, (ast.Attribute, ast.Subscript)):
            changes = isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _CHANGERS
            if changes and ast.unparse(node).startswith(("self", "super()")):
                return True
    return False
