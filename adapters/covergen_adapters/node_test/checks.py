"""Preflight: a Node that writes lcov, and that can load the project's specs."""

from __future__ import annotations

import re

from covergen_adapters.languages.advice import in_package
from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node import toolchain
from covergen_adapters.node_test.settings import Launch, is_typescript, launch_of
from covergen_core.api import Check, Project, Shell

_WRITES_LCOV = (20, 11)
_STRIPS_TYPES = (22, 18)
_LOADER_FLAG = re.compile(
    r"--(?:import|require|(?:experimental-)?loader)=((?:@[\w-]+/)?[\w-]+)(/.*)?"
)
_UPGRADE = "Install Node.js 20.11 or later, on PATH."


def checks_of(project: Project, shell: Shell) -> list[Check]:
    launch = launch_of(project)
    done = shell.run([*launch.command, "--version"])
    printed = done.stdout.strip()
    version = tuple(map(int, re.findall(r"\d+", printed)[:2]))
    if not done.ok:
        return [Check("node", False, done.output.strip(), _UPGRADE)]
    if version < _WRITES_LCOV:
        return [Check("node", False, f"{printed} has no lcov reporter", _UPGRADE)]
    loaders = (match[1] for flag in launch.flags if (match := _LOADER_FLAG.fullmatch(flag)))
    checks = [Check("node", True, printed), *(toolchain.package_check(project, n) for n in loaders)]
    if version < _STRIPS_TYPES and _lacks_loader(project, launch):
        install = in_package(project, Package.at(project.folder).install_command("tsx"))
        fix = (
            f"{install}, and add `--import tsx` to the test script; or use Node.js 22.18 or later."
        )
        checks.append(Check("TypeScript", False, f"Node {printed} cannot load it", fix))
    return checks


def _lacks_loader(project: Project, launch: Launch) -> bool:
    all_typed = bool(project.sources) and all(map(is_typescript, project.sources))
    return all_typed and not launch.loads_typescript
