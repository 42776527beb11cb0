"""pytest, run by the project's own interpreter with a small driver plugin in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from covergen_adapters.languages.python import interpreter
from covergen_adapters.pytest import layout
from covergen_adapters.python import detection, hooks, imports, jobs, preflight, warm
from covergen_adapters.python.pytest_settings import PYTEST_FILES, coverage_settings
from covergen_core.api import (
    Check,
    Detection,
    Project,
    Runner,
    RunRequest,
    RunResult,
    Shell,
    SpecContext,
    Tools,
    WarmHarness,
    Workspace,
    hookimpl,
)
from covergen_idioms import idiom_pack

covergen_select_tests = hooks.covergen_select_tests
covergen_normalise_lcov = hooks.covergen_normalise_lcov
covergen_environment = hooks.covergen_environment
covergen_format = hooks.covergen_format


@hookimpl
def covergen_runner() -> Runner:
    return Runner(
        name="pytest",
        language="python",
        sources=("**/*.py",),
        specs=("**/test_*.py", "**/*_test.py"),
        spec_template="tests/{dir_sans_src}/test_{base}.py",
        not_sources=hooks.NOT_SOURCES,
        options=("command", "package", "test_glob"),
        dependencies=hooks.DEPENDENCIES,
        caches=hooks.CACHES,
        carried=hooks.CARRIED,
        plants_mutants=True,
    )


@hookimpl
def covergen_run(workspace: Workspace, request: RunRequest, selected: Sequence[str]) -> RunResult:
    return jobs.run(workspace, request, _launch(workspace), selected)


@hookimpl
def covergen_warm_harness(workspace: Workspace) -> WarmHarness | None:
    return warm.fork_server(workspace, _launch(workspace))


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("pytest")


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    return detection.detect(folder, commands)


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> Sequence[Check]:
    return preflight.checks(project, shell, "pytest", _python(project), ("pytest", "coverage"))


@hookimpl
def covergen_find_specs(project: Project, tools: Tools) -> Sequence[str]:
    if given := project.options.get("test_glob"):
        globs = [given] if isinstance(given, str) else given
        return [file for file in project.files if tools.matches(project.from_cwd(file), globs)]
    return layout.specs(project, tools)


@hookimpl
def covergen_scope(folder: Path, options: Mapping[str, Any]) -> Sequence[str] | None:
    given = options.get("package")
    return imports.package_globs(folder, str(given), "pytest") if given else None


@hookimpl
def covergen_place_spec(project: Project, source: str, proposed: str) -> str:
    return layout.place_spec(project, source, proposed)


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str) -> SpecContext:
    return layout.spec_context(project, source, spec)


@hookimpl
def covergen_fixture() -> Path:
    from covergen_fixtures import FIXTURES

    return FIXTURES / "pytest"


def _launch(workspace: Workspace) -> jobs.Launch:
    project = workspace.project
    # Emptied with the temporary folder, or a test could keep its expected values there.
    caches = workspace.scratch if project.foreign_toolchain else "$TMPDIR"
    return jobs.Launch(
        runner="pytest",
        argv=(
            *interpreter.command(project, "pytest"),
            *("-p", "covergen_driver.for_pytest.plugin", "-q"),
            *("-o", f"cache_dir={caches}/pytest-cache"),
        ),
        rcfile=coverage_settings(project.folder),
        settings_files=PYTEST_FILES,
    )


def _python(project: Project) -> list[str]:
    """The interpreter, behind whatever the command puts in front of pytest."""
    command = interpreter.command(project, "pytest")
    if "-m" in command[:-1] and command[command.index("-m") + 1] == "pytest":
        return command[: command.index("-m")]
    if "pytest" in command[1:]:
        return [*command[: command.index("pytest")], "python"]
    return [interpreter.interpreter(project)]
