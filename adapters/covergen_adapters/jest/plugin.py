"""jest. A preloaded script lays each request over the settings: see `node/driver/jest`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from covergen_adapters.jest import config
from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node import globs, settings, toolchain
from covergen_adapters.node.detection import detection
from covergen_adapters.node.formatting import formatted
from covergen_adapters.node.imports import spec_context
from covergen_adapters.node.launch import Launch, launch_of
from covergen_adapters.node.plan import DRIVER, lcov_of, plan_variable
from covergen_adapters.node.report import require_start, result_of
from covergen_adapters.node.runner import NODE_RUNNER
from covergen_adapters.node.scripts import scripted, without_flags
from covergen_adapters.node.warm import WarmNode
from covergen_core.api import (
    Check,
    Detection,
    Environment,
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
from covergen_fixtures import FIXTURES
from covergen_idioms import idiom_pack

_SPECS = (
    *globs.SPECS,
    f"**/__tests__/**/*.{globs.EXTENSIONS}",
    f"**/{{test,spec}}.{globs.EXTENSIONS}",
)
_WRAPPERS = ("craco", "react-app-rewired", "react-scripts")
_OLDEST = 27


@hookimpl
def covergen_runner() -> Runner:
    return replace(
        NODE_RUNNER,
        name="jest",
        dialect="jest",
        specs=_SPECS,
        spec_template="{dir}/__tests__/{base}.test{ext}",
        plants_mutants=True,
        process_scope="spec",
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest) -> Sequence[str]:
    """The specs. The plan names the cases, since a filter can outgrow a command line."""
    specs = [workspace.project.from_cwd(part.spec) for part in request.selection]
    return ["--runTestsByPath", *specs] if specs else []


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    launch = _launch(workspace.project)
    preload = workspace.install(DRIVER) / "jest/preload.cjs"
    done = workspace.run(
        launch.argv([*_own_args(launch), *selected], preload),
        env={**launch.env, **request.env, **plan_variable(workspace, request)},
        timeout=request.timeout,
    )
    require_start("jest", request, done)
    return result_of(workspace, request, done, tools)


@hookimpl
def covergen_warm_harness(workspace: Workspace, tools: Tools) -> WarmHarness | None:
    launch = _launch(workspace.project)
    if not launch.node:
        return None
    return WarmNode(workspace, tools, launch, "jest/warm.cjs", _own_args(launch))


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    has_projects = config.has_projects(config.config_text(folder))
    return detection("jest", folder, commands, has_projects=has_projects)


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> Sequence[Check]:
    package = Package.at(project.folder)
    checks = [toolchain.node_check(shell)]
    if project.options.get("command") and not package.installed("jest"):
        return checks
    checks.append(
        toolchain.package_check(
            project, _wrapper(package) or "jest", oldest=0 if _wrapper(package) else _OLDEST
        )
    )
    checks += (toolchain.package_check(project, n) for n in config.needed_packages(project.folder))
    return checks


@hookimpl
def covergen_normalise_lcov(request: RunRequest) -> str | None:
    return lcov_of(request)


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("jest")


@hookimpl
def covergen_environment(project: Project) -> Environment:
    return toolchain.environment(project)


@hookimpl
def covergen_find_specs(project: Project, tools: Tools) -> Sequence[str] | None:
    layout = config.layout_of(project, _launch(project))
    return settings.find_specs(project, layout, _SPECS, tools)


@hookimpl
def covergen_place_spec(project: Project, source: str, proposed: str, tools: Tools) -> str | None:
    layout = config.layout_of(project, _launch(project))
    return settings.place_spec(project, layout, _SPECS, source, proposed, tools)


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str, tools: Tools) -> SpecContext:
    return spec_context(project, source, spec, tools)


@hookimpl
def covergen_format(workspace: Workspace, spec: str, text: str) -> str | None:
    return formatted(workspace, spec, text)


@hookimpl
def covergen_fixture() -> Path:
    return FIXTURES / "jest"


def _launch(project: Project) -> Launch:
    wrapper = _wrapper(Package.at(project.folder))
    if wrapper and not project.options.get("command"):
        found = launch_of(project, wrapper)
        return Launch((*found.node, *found.program), found.args, found.env)
    return launch_of(project, "jest")


def _wrapper(package: Package) -> str | None:
    """Create React App and its kin start jest with settings of their own."""
    return next((name for name in _WRAPPERS if scripted(package.scripts, name)), None)


def _own_args(launch: Launch) -> list[str]:
    """The project's flags, less those that jest acts on before it reads its settings."""
    return without_flags(launch.args, ("--watch", "--watchAll", "--json"), ("--outputFile",))
