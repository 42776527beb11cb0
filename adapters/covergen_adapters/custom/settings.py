"""The `custom` block of the config, and the command line that it makes."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from covergen_core.api import CovergenError

_SPECS = "{specs}"
_PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")
_KNOWN = ("specs", "out", "seed")
_NEEDED = {
    "command": "It runs the tests with coverage, and has {specs} where their files go.",
    "junit": "It is where the command writes JUnit XML, such as '{out}/junit.xml'.",
    "lcov": "It is where the command writes coverage, such as '{out}/lcov.info'.",
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    command: tuple[str, ...]
    junit: tuple[str, ...]
    lcov: tuple[str, ...]
    specs: tuple[str, ...]
    suite: tuple[str, ...]
    caches: tuple[str, ...]
    dialect: str

    @property
    def reports_in_tree(self) -> tuple[str, ...]:
        globs = (glob.removeprefix("./") for glob in (*self.junit, *self.lcov))
        return tuple(glob for glob in globs if not glob.startswith("{out}"))

    def argv(self, specs: Sequence[str], out: Path, seed: int) -> list[str]:
        """A word that holds more than `{specs}` is taken for a shell's script."""
        values = {"specs": shlex.join(specs), "out": str(out), "seed": str(seed)}
        argv: list[str] = []
        for word in self.command:
            argv += specs if word == _SPECS else [_PLACEHOLDER.sub(lambda m: values[m[1]], word)]
        return argv


KEYS = tuple(field.name for field in fields(Settings))


def settings_of(options: Mapping[str, Any]) -> Settings:
    for key, meaning in _NEEDED.items():
        if not options.get(key):
            raise CovergenError(f"The runner 'custom' needs `custom.{key}` in the config.", meaning)
    lists = {key: _texts(options, key) for key in KEYS}
    command = " ".join(lists["command"])
    if unknown := [name for name in _PLACEHOLDER.findall(command) if name not in _KNOWN]:
        raise CovergenError(
            f"`custom.command` has the unknown placeholder {{{unknown[0]}}}.",
            "Use {specs}, {out} or {seed}.",
        )
    if "specs" not in _PLACEHOLDER.findall(command):
        raise CovergenError("`custom.command` lacks {specs}.", "Put it where the tests' files go.")
    for key in ("junit", "lcov"):
        for glob in lists[key]:
            rest = glob.removeprefix("{out}/")
            if not rest or rest.startswith("/") or "{" in rest or ".." in rest.split("/"):
                problem = f"`custom.{key}` cannot be '{glob}'."
                raise CovergenError(problem, "Give a path under {out}/, or under the repo's `cwd`.")
    return Settings(dialect=" ".join(lists.pop("dialect")), **lists)


def _texts(options: Mapping[str, Any], key: str) -> tuple[str, ...]:
    given = options.get(key) or []
    values = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(value, str) for value in values):
        raise CovergenError(
            f"`custom.{key}` cannot be {given!r:.80}.",
            "Give text or a list of texts, and quote any that starts with {.",
        )
    return tuple(values)
