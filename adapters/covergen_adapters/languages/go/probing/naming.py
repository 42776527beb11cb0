"""The driver's code names a package by its path and its name. This gives it the imports."""

from __future__ import annotations

import re
from collections.abc import Collection

from covergen_adapters.languages.go.declarations import unique_name
from covergen_adapters.languages.go.imports import (
    Import,
    known_packages,
    used_packages,
    with_imports,
)
from covergen_core.api import Tools

HIDDEN = "\x03"
"""Comes before a field that is not exported."""
QUALIFIER = re.compile(r"\x01([^\x01]*)\x01(\w+)\.")


def qualifier(path: str, name: str) -> str:
    return f"\x01{path}\x01{name}."


def plain(code: str, own: str) -> str:
    """On one line, as it reads inside the package whose path is `own`."""
    code = QUALIFIER.sub(lambda found: f"{found[2]}." * (found[1] != own), code.replace(HIDDEN, ""))
    return re.sub(r"(?<=[{(])\n|,\n(?=[})])", "", code).replace("\n", " ")


def with_packages(tools: Tools, text: str, own: str, declared: Collection[str]) -> str:
    """A whole file. `own` is the path of its package, which has `declared` these names."""
    text = text.replace(HIDDEN, "")
    bare = used_packages(tools.parse("bare.go", QUALIFIER.sub("", text)))
    names = {known_packages()[name].path: name for name in bare & known_packages().keys()}
    for path, name in QUALIFIER.findall(text):
        if path != own and path not in names:
            taken, longer = {*declared, *names.values()}, re.sub(r"\W", "", path.split("/")[-2:][0])
            options = (name, longer + name, unique_name(name, taken))
            names[path] = next(option for option in options if option not in taken)
    text = QUALIFIER.sub(lambda found: f"{names[found[1]]}." if found[1] != own else "", text)
    wanted = (Import(path, name * (Import(path).name != name)) for path, name in names.items())
    return with_imports(tools.parse("named.go", text), sorted(wanted, key=str)).text
