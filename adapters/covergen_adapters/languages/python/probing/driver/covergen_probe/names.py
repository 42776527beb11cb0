"""Code that carries its own imports: each outside name is marked with the module it comes from."""

from __future__ import annotations

import importlib
import re
import sys
from functools import lru_cache
from types import CodeType
from typing import Any

# `repr` escapes these characters, so no string in the code can hold them.
_MARKED = re.compile("\x01([\\w.]+):(\\w*)\x02")
_SCOPE: dict[str, Any] = {}


def marked(module: str, name: str = "") -> str:
    """With no name, the module itself."""
    return f"\x01{module}:{name}\x02"


def name_of(thing: Any) -> str | None:
    """How a test names a class or function, or None if it cannot."""
    module, path = getattr(thing, "__module__", None), getattr(thing, "__qualname__", "<")
    if module not in sys.modules or "<" in path:
        return None
    found: Any = sys.modules[module]
    for part in path.split("."):
        found = getattr(found, part, None)
    if found is not thing:
        return None
    return path if module == "builtins" else exported(module, path)


def exported(module: str, path: str) -> str:
    """From the outermost package that offers it, as a user would import it."""
    top, dot, rest = path.partition(".")
    thing, parts = getattr(sys.modules[module], top), module.split(".")
    packages = [module.lstrip("_"), *(".".join(parts[:end]) for end in range(1, len(parts)))]
    offering = (p for p in packages if p != module and _offered(p, top) is thing)
    return marked(next(offering, module), top) + dot + rest


def _offered(package: str, name: str) -> object:
    return getattr(sys.modules.get(package), "__dict__", {}).get(name)


def run(code: str, variables: dict[str, Any] | None = None) -> Any:
    """The value of an expression, or None after a statement."""
    return eval(compiled(code), _SCOPE, {} if variables is None else variables)


@lru_cache(maxsize=4096)
def compiled(code: str) -> CodeType:
    text = _MARKED.sub(_bound, code)
    try:
        return compile(text, "<probe>", "eval")
    except SyntaxError:
        return compile(text, "<probe>", "exec")


def _bound(match: re.Match[str]) -> str:
    module, variable = importlib.import_module(match[1]), re.sub(r"\W", "_", match[0])
    _SCOPE[variable] = getattr(module, match[2]) if match[2] else module
    return variable


def width(code: str) -> int:
    return len(_MARKED.sub(lambda match: match[2] or match[1], code))
