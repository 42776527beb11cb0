"""Which of pytest, unittest and Django's runner a project really uses."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PurePosixPath

from covergen_adapters.languages.python.commands import MANAGE_TEST, split
from covergen_adapters.languages.python.settings import read
from covergen_adapters.python.pytest_settings import pytest_settings

_BUILD_FILES = ("pyproject.toml", "setup.py")
_MANIFESTS = (*_BUILD_FILES, "setup.cfg", "requirements.txt", "Pipfile", "tox.ini")
_NOT_A_RUN = {"install", "add", "echo", "uninstall"}
_SPEC = re.compile(r"tests?(_.*)?\.py|.*_tests?\.py|conftest\.py")
_NEEDS_PYTEST = re.compile(r"(?m)^((import|from) pytest\b|(async )?def test|class Test\w*(\(\))?:)")
_SPECS_READ = 200
_PLACEHOLDER = re.compile(r"[${}<>]")
_SETTINGS = re.compile(r"DJANGO_SETTINGS_MODULE\s*=\s*([\w.]+)")


@dataclass(frozen=True)
class Evidence:
    runner: str
    reason: str
    is_named: bool = True
    """False where only the style of the specs points to it."""
    program: tuple[str, ...] = ()
    """What the project gives to `python`, where that says more than the runner's default."""


def weigh(folder: Path, commands: Sequence[Sequence[str]]) -> Evidence | None:
    """What CI runs counts most, then settings, then how the specs are written."""
    runs = [words for words in commands if _NOT_A_RUN.isdisjoint(words)]
    if any(PurePosixPath(word).name in ("pytest", "py.test") for words in runs for word in words):
        return Evidence("pytest", "CI or a task file runs pytest")
    found = [each for words in runs if (each := _from_command(folder, words))]
    if found:
        return _widest(found)
    is_django = has_manage(folder)
    tops = dict.fromkeys([folder, (is_django and manifest_above(folder)) or folder])
    if any(pytest_settings(top) is not None for top in tops):
        return Evidence("pytest", "it has settings for pytest")
    named = "pytest.django" if is_django else "pytest"
    if manifest := next(
        (f for t in tops for f in _manifests(t) if re.search(named, read(f))), None
    ):
        return Evidence("pytest", f"{manifest.name} names {named.replace('.', '-')}")
    if not (is_django or has_manifest(folder)):
        return None  # Or every folder of a tree would be walked.
    specs = {file: read(file) for file in islice(_specs(folder), _SPECS_READ)}
    if any(f.name == "conftest.py" or _NEEDS_PYTEST.search(text) for f, text in specs.items()):
        return Evidence("pytest", "its specs are written for pytest", is_named=is_django)
    if is_django:
        return Evidence("django", "it has manage.py, and nothing names pytest-django")
    text = "\n".join(specs.values())
    if re.search(r"(?m)^(import|from) unittest\b", text) and "django.test" not in text:
        return Evidence("unittest", "its specs are unittest classes", is_named=False)
    return None


def has_manage(folder: Path) -> bool:
    return "django" in read(folder / "manage.py").lower()


def manifest_above(folder: Path) -> Path | None:
    """A Django project often keeps manage.py a folder or two below its dependencies."""
    for above in islice((folder.absolute(), *folder.absolute().parents), 3):
        if any(_manifests(above)):
            return above
        if (above / ".git").exists():
            break
    return None


def _widest(found: Sequence[Evidence]) -> Evidence:
    """Of several jobs, the one with the fewest arguments is likeliest to run everything."""
    best = min(found, key=lambda each: (each.runner != "django", len(each.program)))
    alike = [each.program for each in found if len(each.program) == len(best.program)]
    # Jobs that differ only in a folder or a label each run a part, so none of them is taken.
    if len({*alike}) == 1 or best.program[:2] == ("-m", "django"):
        return best
    settings = [word for word in best.program if word.startswith("--settings=")]
    return replace(best, program=(*best.program[:2], *settings) if settings else ())


def _from_command(folder: Path, words: Sequence[str]) -> Evidence | None:
    command = split([re.sub(r"^(\{envpython\}|\$[({]?PYTHON[)}]?)$", "python", w) for w in words])
    if command is None:
        return None
    program = tuple(word for word in command.program if not _PLACEHOLDER.search(word))
    is_whole = all(re.search(r"posargs|\$[@*]|\$\{@", w) for w in set(command.program) - {*program})
    if program[:2] == ("-m", "unittest"):
        names = [word for word in program[2:] if not word.startswith("-")]
        # Only the shell can expand `tests/test_*.py`.
        is_usable = is_whole and bool(names) and (names[0] == "discover" or "*" not in str(names))
        return Evidence("unittest", "CI or a task file runs unittest", program=program * is_usable)
    script = folder / program[0] if program else folder
    if program[:3] == ("-m", "django", "test") or (script.name, *program[1:2]) == MANAGE_TEST:
        if script.name == "manage.py" and has_manage(folder):
            program = (*MANAGE_TEST, *program[2:])
        elif program[0] != "-m" and not script.is_file():
            return None
        program = program if is_whole else program[: program.index("test") + 1]
        settings = _SETTINGS.search(" ".join(words)) or _SETTINGS.search(read(folder / "tox.ini"))
        if settings and not any(word.startswith("--settings") for word in program):
            program += (f"--settings={settings[1]}",)
        reason = "CI or a task file runs Django's test command"
        return Evidence("django", reason, program=program * (program != MANAGE_TEST))
    if re.fullmatch(r"run_?tests\.py", script.name) and "django" in (text := read(script)):
        runner = "pytest" if "pytest" in text else "django"
        reason = f"CI or a task file runs {script.name}"
        return Evidence(runner, reason, program=program * (runner == "django"))
    return None


def has_manifest(folder: Path) -> bool:
    return any(_is_manifest(folder / name) for name in _MANIFESTS)


def stands_apart(folder: Path) -> bool:
    """Whether it is a project or a virtual environment, and so no part of the one above it."""
    return any(_is_manifest(folder / name) for name in ("pyvenv.cfg", *_BUILD_FILES))


def _is_manifest(file: Path) -> bool:
    """Applications have modules that are called `setup.py`."""
    if file.name == "setup.py" and (text := read(file)).strip():
        return re.search(r"\b(setuptools|distutils)\b|^\s*setup\(", text, re.MULTILINE) is not None
    return file.is_file()


def _manifests(folder: Path) -> list[Path]:
    listed = [*sorted(folder.glob("*requirements*.txt")), *sorted(folder.glob("requirements/*"))]
    return [
        file for file in (*(folder / name for name in _MANIFESTS), *listed) if _is_manifest(file)
    ]


def _specs(folder: Path) -> Iterator[Path]:
    """Those of this package, and not of one further down."""
    for place, folders, names in os.walk(folder):
        if place != str(folder) and stands_apart(Path(place)):
            folders.clear()
            continue
        folders[:] = sorted(f for f in folders if f.isidentifier() and f != "node_modules")
        yield from (Path(place, name) for name in sorted(names) if _SPEC.fullmatch(name))
