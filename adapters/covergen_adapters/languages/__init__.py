"""The built-in languages."""

from importlib import import_module

from covergen_core.api import Language, hookimpl

_NAMES = ("python", "javascript", "go", "rust", "ruby")


@hookimpl
def covergen_languages() -> list[Language]:
    return [import_module(f"{__name__}.{name}").LANGUAGE for name in _NAMES]
