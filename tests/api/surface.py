"""The public API, one promise a line. Run this file to add new ones to `surface.txt`."""

import dataclasses
import inspect
import re
import typing
from pathlib import Path

from covergen_adapters.node import api as node
from covergen_core import api, testing
from covergen_core.api.hooks import ProviderHooks, RunnerHooks

PINNED = Path(__file__).with_name("surface.txt")


def promises():
    for prefix, module in {"api": api, "testing": testing, "node": node}.items():
        for name in module.__all__:
            yield from _of(f"{prefix}.{name}", getattr(module, name))
    for hooks in (RunnerHooks, ProviderHooks):
        for name, hook in vars(hooks).items():
            if name.startswith("covergen_"):
                yield f"hook {name} -> {hook.__annotations__['return']}"
                # A plugin names the arguments that it wants, so their order is no promise.
                for argument, kind in list(hook.__annotations__.items())[:-1]:
                    yield f"hook {name}({argument}: {kind})"


def new_demands(lines, known):
    """What old plugins would have to supply: a required part of something that is pinned."""
    owners = {line.partition("() -> ")[0] for line in known}
    return sorted(
        line
        for line in lines - known
        if line.endswith((" required", " abstract")) and _owner(line) in owners
    )


def _owner(line):
    name = re.match(r"[\w.]+", line)[0]
    is_an_argument = line.startswith(f"{name}(") and not line.endswith(" abstract")
    return name if is_an_argument else name.rpartition(".")[0]


def pinned():
    return set(PINNED.read_text().splitlines())


def _of(name, thing):
    if typing.get_origin(thing) is typing.Literal:
        yield from (f"{name} may be {value!r}" for value in typing.get_args(thing))
    elif inspect.isfunction(thing):
        yield from _of_function(name, thing)
    elif inspect.isclass(thing) and thing.__module__.startswith("covergen_"):
        yield from _of_class(name, thing)
    else:
        yield name


def _of_class(name, kind):
    yield name
    for base in kind.__bases__:
        if base.__module__.startswith("covergen_core"):
            yield f"{name} is a {base.__name__}"
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    for place, field in enumerate(fields):
        if field.name.startswith("_"):
            continue
        required = field.default is field.default_factory is dataclasses.MISSING
        how = "" if field.kw_only else f" at {place}"
        yield f"{name}.{field.name}: {field.type}{how}{' required' if required else ''}"
    for member, declared in inspect.get_annotations(kind).items() if not fields else ():
        yield f"{name}.{member}: {declared}"
    for member, value in vars(kind).items():
        if any(member == field.name for field in fields):
            continue
        if isinstance(value, property):
            yield f"{name}.{member} -> {value.fget.__annotations__['return']}"
        elif inspect.isfunction(value) and _is_public(kind, member):
            yield from _of_function(f"{name}.{member}", value)


def _is_public(kind, member):
    constructs_an_error = member == "__init__" and issubclass(kind, Exception)
    return not member.startswith("_") or member == "__call__" or constructs_an_error


def _of_function(name, function):
    signature = inspect.signature(function)
    abstract = " abstract" if getattr(function, "__isabstractmethod__", False) else ""
    yield f"{name}() -> {_type(signature.return_annotation)}{abstract}"
    arguments = [each for each in signature.parameters.values() if each.name != "self"]
    for place, each in enumerate(arguments):
        how = "" if each.kind is each.KEYWORD_ONLY else f" at {place}"
        required = " required" if each.default is each.empty else ""
        yield f"{name}({each.name}: {_type(each.annotation)}){how}{required}"


def _type(annotation):
    return annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)


if __name__ == "__main__":
    if demands := new_demands(set(promises()), pinned()):
        raise SystemExit("\n".join(["These would break plugins. Give each a default:", *demands]))
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | set(promises()))))
