"""The lint, format and type checks that a Python project has, as `validate` commands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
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
    "ty": (("check",), ("ty.toml",)),
    "pylint": ((), ()),
}
# The options that say what a tool's rules are. The others choose files, reports or fixes.
_RULE_WITH_VALUE = re.compile(
    r"-[del]|--[\w-]*(config|config-file|rcfile|ignores?|select|length|complexity|version|profile"
    r"|disable|enable|exclude|error-code)"
)
_RULE = re.compile(
    r"-[SE]|--(strict|preview|errors-only|ignore-missing-imports|explicit-package-bases"
    r"|(allow|check|disallow|warn)-[\w-]+|no-(strict|implicit|warn)-[\w-]+"
    r"|skip-(string-normalization|magic-trailing-comma))"
)
_JUDGES_NO_FILE = re.compile(r"--(exit-zero|version|fail-under(=.*)?)")
_HOOK = re.compile(r"(?m)^[ \t]*-\s*id:\s*['\"]?([\w-]+)")
_NARROWED = re.compile(r"\b(files|exclude|pass_filenames):")


def validators(folder: Path, commands: Commands) -> tuple[tuple[str, ...], ...]:
    found: list[tuple[str, ...]] = []
    for tool in (tool for tool in _TOOLS if uses(tool, folder, commands)):
        if _checks_tests(tool, folder, commands):
            found.append((tool, *_TOOLS[tool][0], *_rules(tool, folder, commands), "{files}"))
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
    runs = [_paths(run, folder) for run in _runs(tool, commands)]
    settings = next(filter(None, (_settings(tool, above) for above in _upwards(folder))), {})
    settings = inner if isinstance(inner := settings.get("src"), Mapping) else settings
    if any("test" in path for paths in runs for path in paths):
        return True
    if re.search(r"\btests?\b", str(settings.get("exclude", ""))) and tool != "ruff":
        return False
    if runs and all(runs):
        return any(_takes_in_tests(paths, folder) for paths in runs)
    if tool == "pylint":
        return False  # Its settings alone do not show that anyone holds the tests to them.
    named = [settings[key] for key in ("files", "packages", "include") if key in settings]
    return not named or tool not in ("mypy", "pyright", "ty") or _takes_in_tests(named, folder)


def _runs(tool: str, commands: Commands) -> list[Sequence[str]]:
    return [
        run for run in _arguments(tool, commands) if not any(map(_JUDGES_NO_FILE.fullmatch, run))
    ]


def _paths(run: Sequence[str], folder: Path) -> list[str]:
    given = (
        word for before, word in pairwise(["", *run]) if not _RULE_WITH_VALUE.fullmatch(before)
    )
    return [word for word in given if _is_path(word, folder)]


def _takes_in_tests(paths: Sequence[Any], folder: Path) -> bool:
    """An application often keeps its tests inside its packages."""
    return any(
        word in (".", "./")
        or "test" in word
        or any(any((folder / word).glob(glob)) for glob in ("**/test_*.py", "**/tests.py"))
        for word in re.findall(r"[\w.][\w./-]*", str(list(paths)))
    )


def _rules(tool: str, folder: Path, commands: Commands) -> Iterator[str]:
    """The options, such as a line length, of the project's first run that takes in the tests."""
    runs = (
        run
        for run in _runs(tool, commands)
        if "format" not in run and _takes_in_tests(_paths(run, folder) or ["."], folder)
    )
    for word, after in pairwise(next(runs, ())):
        option, has_value, value = word.partition("=")
        value = value if has_value else after
        if _RULE.fullmatch(word):
            yield word
        elif _RULE_WITH_VALUE.fullmatch(option) and re.fullmatch(r"[^-${][^${]*", value):
            is_a_file = value.endswith((".toml", ".ini", ".cfg", "rc", "flake8"))
            is_meant = tool == "pylint" or option not in ("-d", "-e")
            if is_meant and (not is_a_file or (folder / value).is_file()):
                yield from (option, value)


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
