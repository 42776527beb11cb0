"""The command that starts a runner with the flags and variables that the project uses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node.scripts import COVERAGE_TOOLS, Invocation, invoked, scripted
from covergen_adapters.node.toolchain import command_of
from covergen_core.api import Project

_ENVIRONMENT_LOADERS = ("dotenv", "dotenvx", "env-cmd")
# A shell adds to these variables, where setting them would lose what the user has put there.
_WITH_BINS = 'PATH="$PWD/node_modules/.bin:$PATH" exec "$@"'
_WITH_PRELOAD = f'NODE_OPTIONS="$NODE_OPTIONS --require \\"$0\\"" {_WITH_BINS}'


@dataclass(frozen=True)
class Launch:
    program: tuple[str, ...]
    args: tuple[str, ...] = ()
    """What follows the program's name in the project's script. `argv` does not add it."""
    env: Mapping[str, str] = field(default_factory=dict)
    node: tuple[str, ...] = ()
    """`node` and its flags, when `program` is a script for it. Only then can a warm process
    stand in for the command."""
    wrapper: tuple[str, ...] = ()
    """The words of a tool such as nyc that the script starts the program with. It is not run."""

    def argv(self, args: Sequence[str | Path], preload: Path | None = None) -> list[str | Path]:
        if self.node:
            required: list[str | Path] = ["--require", preload] if preload else []
            return [*self.node, *required, *self.program, *args]
        shell: list[str | Path] = [_WITH_PRELOAD, preload] if preload else [_WITH_BINS, "sh"]
        return ["sh", "-c", *shell, *self.program, *args]


def launch_of(project: Project, runner: str) -> Launch:
    """How the config's `command`, or else the test script, starts the package `runner`."""
    scripts = Package.at(project.folder).scripts
    installed = command_of(project, runner) or ["npx", "--no-install", runner]
    if command := project.options.get("command"):
        found = invoked(command, scripts, runner)
        is_wrapped = found and set(_before_coverage(found.wrapper)) - {"npx"}
        if not found or is_wrapped or installed[0] != "node":
            needs_dashes = command[0] == "npm" and "--" not in command
            return Launch((*command, "--") if needs_dashes else tuple(command))
    else:
        found = scripted(scripts, runner) or Invocation()
    launch = Launch(tuple(installed), found.args, found.env, wrapper=found.wrapper)
    if found.wrapper and found.wrapper[0] in _ENVIRONMENT_LOADERS:
        return replace(launch, program=(*_before_coverage(found.wrapper), runner))
    if installed[0] != "node":
        return launch
    loader = ["--import=tsx"] if "tsx" in found.wrapper[-1:] else []
    return replace(launch, program=tuple(installed[1:]), node=("node", *loader, *found.node_flags))


def _before_coverage(wrapper: Sequence[str]) -> list[str]:
    return list(takewhile(lambda word: word not in COVERAGE_TOOLS, wrapper))
