"""The command that starts jest or vitest with the flags and variables that the project uses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node.scripts import Invocation, invoked, scripted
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
    env: Mapping[str, str] = field(default_factory=dict)
    node: tuple[str, ...] = ()
    """`node` and its flags, when `program` is a script for it. Only then can a warm process
    stand in for the command."""

    def argv(self, args: Sequence[str | Path], preload: Path | None = None) -> list[str | Path]:
        if self.node:
            required: list[str | Path] = ["--require", preload] if preload else []
            return [*self.node, *required, *self.program, *args]
        shell: list[str | Path] = [_WITH_PRELOAD, preload] if preload else [_WITH_BINS, "sh"]
        return ["sh", "-c", *shell, *self.program, *args]


def launch_of(project: Project, runner: str) -> Launch:
    scripts = Package.at(project.folder).scripts
    installed = command_of(project, runner) or ["npx", "--no-install", runner]
    if command := project.options.get("command"):
        found = invoked(command, scripts, runner)
        if not found or found.wrapper or installed[0] != "node":
            needs_dashes = command[0] == "npm" and "--" not in command
            return Launch((*command, "--") if needs_dashes else tuple(command))
    else:
        found = scripted(scripts, runner) or Invocation()
    if found.wrapper and found.wrapper[0] in _ENVIRONMENT_LOADERS:
        return Launch((*found.wrapper, runner), found.args, found.env)
    if installed[0] != "node":
        return Launch(tuple(installed), found.args, found.env)
    return Launch(tuple(installed[1:]), found.args, found.env, ("node", *found.node_flags))
