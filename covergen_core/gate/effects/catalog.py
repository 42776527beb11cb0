"""A language's `queries/library.toml`: what the functions of its libraries do."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from pathlib import Path

_GLOB = str.maketrans({"*": ".*", "{": "(?:", "}": ")", ",": "|"} | {c: f"\\{c}" for c in ".()$?"})


class Catalog:
    """A role lists globs of qualified names, or a table of them by the arguments that count."""

    def __init__(self, text: str) -> None:
        roles = tomllib.loads(text)
        self.aliases: dict[str, str] = roles.pop("aliases", {})
        self._roles = {
            role: [
                (re.compile("|".join(globs.translate(_GLOB).split())), arguments.split())
                for arguments, globs in (
                    entry if isinstance(entry, dict) else {"0:": entry}
                ).items()
            ]
            for role, entry in roles.items()
        }

    def arguments(self, role: str, name: str) -> list[str]:
        """The arguments that count if the function has this role, and otherwise none."""
        rows = self._roles.get(role, ())
        return next((arguments for names, arguments in rows if names.fullmatch(name)), [])

    def qualified(self, *segments: str) -> str:
        """One dotted name, however the language spells it and whichever alias it goes by."""
        name = ""
        for segment in filter(None, re.split(r"::|[./]", ".".join(segments))):
            name = f"{name}.{segment}" if name else segment
            name = self.aliases.get(name, name)
        return name


@cache
def catalog_in(queries: Path) -> Catalog:
    file = queries / "library.toml"
    return Catalog(file.read_text(encoding="utf-8") if file.is_file() else "")
