"""The hooks that unittest and Django share: each runs the project's command inside the driver."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from covergen_adapters.languages.python import commands
from covergen_adapters.python import detection, hooks, jobs, preflight, warm
from covergen_adapters.python.discovery import SPECS, Discovery
from covergen_core.api import (
    Check,
    CovergenError,
    Detection,
    Project,
    Runner,
    RunRequest,
    RunResult,
    Shell,
    WarmHarness,
    Workspace,
    hookimpl,
)
from covergen_idioms import idiom_pack


class UnittestPlugin(ABC):
    """An instance is a plugin."""

    name: str
    packages: tuple[str, ...]
    """What the project's interpreter must have."""

    covergen_select_tests = staticmethod(hooks.covergen_select_tests)
    covergen_normalise_lcov = staticmethod(hooks.covergen_normalise_lcov)
    covergen_environment = staticmethod(hooks.covergen_environment)
    covergen_format = staticmethod(hooks.covergen_format)

    @abstractmethod
    def default_program(self, project: Project) -> Sequence[str]:
        """What to give to `python`, where the config has no command."""

    @abstractmethod
    def discovery(self, project: Project) -> Discovery: ...

    def command(self, project: Project) -> commands.Command:
        default = self.default_program(project)
        found = commands.of_project(project, default)
        if found is None:
            raise CovergenError(
                f"`{self.name}.command` must run a Python module or script, and does not.",
                f"Write what it comes down to, such as [python, {', '.join(default)}].",
            )
        return found

    @hookimpl
    def covergen_runner(self) -> Runner:
        return Runner(
            name=self.name,
            language="python",
            dialect=self.name,
            sources=("**/*.py",),
            specs=SPECS,
            spec_template="tests/{dir_sans_src}/test_{base}.py",
            not_sources=hooks.NOT_SOURCES,
            dependencies=hooks.DEPENDENCIES,
            caches=hooks.CACHES,
            carried=hooks.CARRIED,
            plants_mutants=True,
        )

    @hookimpl
    def covergen_run(self, workspace: Workspace, request: RunRequest) -> RunResult:
        return jobs.run(workspace, request, self._launch(workspace.project), ())

    @hookimpl
    def covergen_warm_harness(self, workspace: Workspace) -> WarmHarness | None:
        return warm.fork_server(workspace, self._launch(workspace.project))

    @hookimpl
    def covergen_idiom_pack(self) -> str:
        return idiom_pack(self.name)

    @hookimpl
    def covergen_detect(self, folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
        return detection.detect(folder, commands, self.name)

    @hookimpl
    def covergen_preflight(self, project: Project, shell: Shell) -> Sequence[Check]:
        python, program = self.command(project)
        checks = preflight.checks(project, shell, self.name, python, self.packages)
        if program[0] != "-m" and not (project.folder / program[0]).is_file():
            fix = f"Set `cwd` to the folder that holds it, or set `{self.name}.command`."
            checks.append(Check(program[0], False, f"not in {project.folder}", fix))
        return checks

    @hookimpl
    def covergen_find_specs(self, project: Project) -> Sequence[str]:
        return self.discovery(project).specs()

    @hookimpl
    def covergen_fixture(self) -> Path:
        from covergen_fixtures import FIXTURES

        return FIXTURES / self.name

    def _launch(self, project: Project) -> jobs.Launch:
        python, program = self.command(project)
        argv = (*python, "-m", f"covergen_driver.for_{self.name}", *program)
        return jobs.Launch(runner=self.name, argv=argv, takes_specs=False)
