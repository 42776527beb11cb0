"""The built-in languages."""

from importlib import import_module
from importlib.util import find_spec

from covergen_core.api import Language, hookimpl

_NAMES = ("python", "javascript", "go", "rust", "ruby")


@hookimpl
def covergen_languages() -> list[Language]:
    found = []
    for name in _NAMES:
        try:
            found.append(import_module(f"{__name__}.{name}").LANGUAGE)
        except Exception:  # TEMPORARY: while the languages are being written
            continue
    return found
