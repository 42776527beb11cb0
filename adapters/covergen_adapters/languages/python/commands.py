"""Takes a test command apart: the interpreter, and the module or script that it runs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from covergen_adapters.languages.python import interpreter
from covergen_core.api import Project

MANAGE_TEST = ("manage.py", "test")
_PYTHON = re.compile(r"(python|pypy)[\d.]*t?|py")
_TAKES_A_VALUE = ("-W", "-X", "--source", "--omit", "--include", "--rcfile", "--data-file")


class Command(NamedTuple):
    python: tuple[str, ...]
    """The interpreter, with what stands before it and its own flags. Empty if none is named."""
    program: tuple[str, ...]
    """`-m` and a module, or a script, and then the arguments."""


def split(words: Sequence[str]) -> Command | None:
    """None for a command that runs no module or script. `coverage run` is left out."""
    for at, word in enumerate(words):
        name = PurePosixPath(word).name
        if name in ("django-admin", "django-admin.py"):
            return Command((), ("-m", "django", *words[at + 1 :]))
        if name.endswith(".py") and (at == 0 or words[at - 1] == "run" or "=" in words[at - 1]):
            return Command((), tuple(words[at:]))
        is_coverage = name == "coverage" and "run" in words[at + 1 : at + 2]
        if is_coverage or _PYTHON.fullmatch(name):
            start = _after_flags(words, at + 1 + is_coverage)
            python, program = () if is_coverage else tuple(words[:start]), tuple(words[start:])
            if program[:3] == ("-m", "coverage", "run"):
                program = program[_after_flags(program, 3) :]
            return Command(python, program) if program and program != ("-m",) else None
    return None


def of_project(project: Project, default: Sequence[str]) -> Command | None:
    """The config's command, or else `default`, with the project's interpreter if it names none."""
    given = interpreter.command(project, "") if project.options.get("command") else None
    found = split(given) if given else Command((), tuple(default))
    return found and found._replace(python=found.python or (interpreter.interpreter(project),))


def _after_flags(words: Sequence[str], at: int) -> int:
    while at < len(words) and words[at].startswith("-") and words[at] != "-m":
        at += len(words) if words[at] == "-c" else 1 + (words[at] in _TAKES_A_VALUE)
    return at
