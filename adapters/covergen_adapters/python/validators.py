"""The lint, format and type checks that a Python project has, as `validate` commands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from covergen_adapters.languages.python.settings import pyproject, read, section

Commands = Sequence[Sequence[str]]

# Each tool's arguments, and the files of its own that configure it. Given only the changed files,
# a tool cannot wander into a virtual environment.
_TOOLS = {
    "isort": (("--check-only", "--diff", "--filter-files"), (".isort.cfg",)),
    "black": (("--check", "--diff", "--quiet"), ()),
    "ruff": (("check", "--no-fix", "--force-exclude"), ("ruff.toml", ".ruff.toml")),
    "flake8": ((), (".flake8",)),
    "mypy": ((), ("mypy.ini", ".mypy.ini")),
    "pyright": ((), ("pyrightconfig.json",)),
}
_HOOK = re.compile(r"(?m)^[ \t]*-\s*id:\s*['\"]?([\w-]+)")
_NARROWED = re.compile(r"\b(files|exclude|pass_filenames):")


def validators(folder: Path, commands: Commands) -> tuple[tuple[str, ...], ...]:
    found: list[tuple[str, ...]] = []
    for tool in (tool for tool in _TOOLS if uses(tool, folder, commands)):
        if _checks_tests(tool, folder, commands):
            found.append((tool, *_TOOLS[tool][0], "{files}"))
    if formats_with_ruff(folder, commands):
        found.append(("ruff", "format", "--diff", "--force-exclude", "{files}"))
    return tuple(found)


def uses(tool: str, folder: Path, commands: Commands = ()) -> bool:
    if any(_arguments(tool, commands)):
        return True
    return any(
        _settings(tool, above) is not None
        or any((above / name).is_file() for name in _TOOLS[tool][1])
        or not {tool, f"{tool}-check"}.isdisjoint(_hooks(above))
        for above in _upwards(folder)
    )


def formats_with_ruff(folder: Path, commands: Commands = ()) -> bool:
    return any(given[0] == "format" for given in _arguments("ruff", commands) if given) or any(
        "ruff-format" in _hooks(above) or "format" in (_settings("ruff", above) or {})
        for above in _upwards(folder)
    )


def _checks_tests(tool: str, folder: Path, commands: Commands) -> bool:
    """Many projects check only their sources. A test must not be held to more than they ask."""
    if any(_hook_takes_every_file(tool, above) for above in _upwards(folder)):
        return True
    runs = [
        [word for word in given if _is_path(word, folder)] for given in _arguments(tool, commands)
    ]
    if runs and all(runs):
        return any(_takes_in_tests(paths) for paths in runs)
    settings = next(filter(None, (_settings(tool, above) for above in _upwards(folder))), {})
    if re.search(r"\btests?\b", str(settings.get("exclude", ""))) and tool != "ruff":
        return False
    named = [settings[key] for key in ("files", "packages", "include") if key in settings]
    return not named or tool not in ("mypy", "pyright") or _takes_in_tests(named)


def _takes_in_tests(paths: Sequence[Any]) -> bool:
    return any(w in (".", "./") or "test" in w for w in re.findall(r"[\w./-]+", str(list(paths))))


def _is_path(word: str, folder: Path) -> bool:
    path = folder / word
    return word[:1] not in ("", "-") and len(word) < 200 and (path.is_dir() or word.endswith(".py"))


def _arguments(tool: str, commands: Commands) -> Iterator[Sequence[str]]:
    """What follows the tool's name in each command that starts it."""
    for words in commands:
        names = [PurePosixPath(word).name for word in words]
        if tool in names and {"install", "add", "echo", "tox", "nox", "make"}.isdisjoint(names):
            yield [*words[names.index(tool) + 1 :], ""]


def _settings(tool: str, folder: Path) -> Mapping[str, Any] | None:
    if tool in pyproject(folder, "tool"):
        return pyproject(folder, "tool", tool)
    files = ("setup.cfg", "tox.ini", *_TOOLS[tool][1])
    found = (section(folder / name, "" if name.endswith(".toml") else tool) for name in files)
    return next((settings for settings in found if settings), None)


def _hooks(folder: Path) -> set[str]:
    return set(_HOOK.findall(read(folder / ".pre-commit-config.yaml")))


def _hook_takes_every_file(tool: str, folder: Path) -> bool:
    parts = _HOOK.split(read(folder / ".pre-commit-config.yaml"))
    return any(
        name in (tool, f"{tool}-check") and not _NARROWED.search(parts[0] + settings)
        for name, settings in zip(parts[1::2], parts[2::2], strict=True)
    )


def _upwards(folder: Path) -> list[Path]:
    """The folder and those above it in its repository."""
    above = [folder, *folder.absolute().parents]
    top = next((at for at, each in enumerate(above) if (each / ".git").exists()), 0)
    return above[: top + 1]
