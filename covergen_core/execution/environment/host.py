"""Finds the tools that a user has installed, so that they work with the home folder hidden."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

_PROGRAM_FOLDERS = ("bin", "sbin", "shims", ".bin")
_SYSTEM = ("/usr/", "/bin", "/sbin", "/nix/", "/snap/")


@cache
def facts() -> Mapping[str, Any]:
    return tomllib.loads(Path(__file__).with_name("host.toml").read_text(encoding="utf-8"))


def home() -> Path:
    return Path(os.path.expanduser("~"))


def manager_variables() -> dict[str, str]:
    known = {**facts()["managers"], **facts()["bases"]}
    folders = {name: os.environ.get(name) or str(home() / path) for name, path in known.items()}
    return {name: folder for name, folder in folders.items() if os.path.isdir(folder)}


def tool_folders(variables: Mapping[str, str]) -> list[Path]:
    """All that the programs on this PATH need to read."""
    found = [home() / path for path in facts()["libraries"]]
    found += [Path(variables[name]) for name in facts()["managers"] if name in variables]
    for name in ("JAVA_HOME", "CONDA_PREFIX", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        found += map(Path, filter(os.path.isabs, variables.get(name, "").split(os.pathsep)))
    for folder in dict.fromkeys(variables.get("PATH", "").split(os.pathsep)):
        if os.path.isabs(folder) and not folder.startswith(_SYSTEM):
            found += installation(Path(folder))
    return [path for path in dict.fromkeys(found) if os.path.exists(path)]


def installation(folder: Path) -> Iterator[Path]:
    """A folder of programs, what was installed with it, and the same for where its links lead."""
    seen: set[Path] = set()
    pending = [folder]
    while pending:
        if (current := pending.pop()) not in seen:
            seen.add(current)
            yield from (current, _top_of(current))
            if not str(current).startswith(_SYSTEM):
                pending += _linked_folders(current)


def _top_of(folder: Path) -> Path:
    parent = folder.parent
    shared = parent in (home(), home() / ".local", parent.parent) or _is_checkout(parent)
    return parent if folder.name in _PROGRAM_FOLDERS and not shared else folder


def _is_checkout(folder: Path) -> bool:
    """A project's `bin` on PATH is no reason to show the project. Tools hide in dot folders."""
    return not folder.name.startswith(".") and os.path.exists(folder / ".git")


def _linked_folders(folder: Path) -> Iterable[Path]:
    with suppress(OSError):
        links = [entry.path for entry in os.scandir(folder) if entry.is_symlink()]
        targets = (os.path.join(folder, os.readlink(link)) for link in links)
        return {Path(os.path.normpath(os.path.dirname(target))) for target in targets}
    return ()


def named_by(commands: Iterable[Sequence[str]]) -> Iterator[Path]:
    """The programs, scripts and settings that the config's commands name by absolute path."""
    for argv in commands:
        for word in argv:
            path = Path(word.rpartition("=")[2])
            if path.is_absolute() and os.path.exists(path):
                is_program = path.parent.name in _PROGRAM_FOLDERS
                yield from installation(path.parent) if is_program else [path]
