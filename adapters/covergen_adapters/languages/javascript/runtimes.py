"""Finds Bun, for a project that runs on it instead of Node."""

from __future__ import annotations

import os

from covergen_adapters.languages.javascript.package import Package
from covergen_core.api import Project


def bun_command(project: Project) -> list[str]:
    """The command that starts Bun: what stands before `test` in the config's, if that is Bun."""
    given = list(project.options.get("command") or ())
    before = given[: given.index("test")] if "test" in given else []
    is_bun = bool(before) and before[-1] not in ("run", "npm", "pnpm", "yarn")
    return before if is_bun else [bun_program(project)]


def bun_program(project: Project) -> str:
    installed = Package.at(project.folder).installed("bun")
    program = installed.bin("bun") if installed and not project.foreign_toolchain else None
    if program is None or not program.is_file():
        return "bun"
    inside = program.is_relative_to(project.root)
    return f"./{os.path.relpath(program, project.folder)}" if inside else str(program)
