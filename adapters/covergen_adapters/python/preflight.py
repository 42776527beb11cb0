"""Checks that the project's interpreter has the runner and coverage.py."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from covergen_adapters.languages.python import interpreter
from covergen_core.api import Check, Project, Shell

_SCRIPT = Path(__file__).with_name("driver") / "versions.py"
_OLDEST = {"python": (3, 8), "pytest": (7, 0), "django": (3, 2), "coverage": (6, 0)}


def checks(
    project: Project, shell: Shell, runner: str, python: Sequence[str], packages: Sequence[str]
) -> list[Check]:
    done = shell.run([*python, "-"], stdin=_SCRIPT.read_text(encoding="utf-8"))
    if not done.ok:
        fix = (
            "Create the project's environment (`python3 -m venv .venv`), "
            f"or set `{runner}.command`."
        )
        return [Check("python", False, f"{python[-1]} did not run: {done.output[-300:]}", fix)]
    found = json.loads(done.stdout.splitlines()[-1])
    return [
        Check(
            "python",
            _is_recent("python", found["python"]),
            f"{found['python']} ({python[-1]}), packages {found['packages']}",
            "Use Python 3.8 or later.",
        ),
        *(_package(project, name, found.get(name)) for name in packages),
    ]


def _package(project: Project, name: str, version: str | None) -> Check:
    if version is None:
        problem = f"not installed for {interpreter.interpreter(project)}"
        return Check(name, False, problem, interpreter.install_command(project, name))
    if not _is_recent(name, version):
        newer = "'{}>={}.{}'".format(name, *_OLDEST[name]).replace(".0", "")
        return Check(
            name, False, f"{version} is too old", interpreter.install_command(project, newer)
        )
    return Check(name, True, version)


def _is_recent(name: str, version: str) -> bool:
    numbers = tuple(int(part) for part in version.split(".")[:2] if part.isdigit())
    return numbers >= _OLDEST[name]
