"""vitest. A reporter lays each request over the project's settings: see `node/driver/vitest`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from covergen_adapters.languages.advice import in_package
from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node import globs, settings, toolchain
from covergen_adapters.node.detection import detection
from covergen_adapters.node.formatting import formatted
from covergen_adapters.node.imports import spec_context
from covergen_adapters.node.launch import Launch, launch_of
from covergen_adapters.node.plan import COVERAGE, DRIVER, lcov_of, plan_variable
from covergen_adapters.node.report import require_start, result_of
from covergen_adapters.node.runner import NODE_RUNNER
from covergen_adapters.node.scripts import without_flags
from covergen_adapters.node.warm import WarmNode
from covergen_adapters.vitest import config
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

_OLDEST = 2
_OLDEST_WARM = 3
_SUBCOMMANDS = ("run", "watch", "dev")
_DROPPED_SWITCHES = (
    "--run",
    "--watch",
    "-w",
    "--ui",
    "--open",
    "--coverage",
    "--cache",
    "--fsModuleCache",
    "--update",
    "-u",
    "--typecheck",
)
_DROPPED_VALUES = ("--reporter", "--outputFile", "--changed", "--shard")


@hookimpl
def covergen_runner() -> Runner:
    return replace(
        NODE_RUNNER,
        name="vitest",
        dialect="vitest",
        plants_mutants=True,
        process_scope="spec",
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest) -> Sequence[str]:
    """The specs. The plan names the cases, since a filter can outgrow a command line."""
    return [workspace.project.from_cwd(part.spec) for part in request.selection]


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    launch = _launch(workspace.project)
    reporter = workspace.install(DRIVER) / "vitest/reporter.mjs"
    args = _args(workspace, launch, request.out, measuring=bool(request.measure))
    done = workspace.run(
        launch.argv([*selected, *args, "--reporter", reporter]),
        env={**launch.env, **request.env, **plan_variable(workspace, request)},
        timeout=request.timeout,
    )
    require_start("vitest", request, done)
    return result_of(workspace, request, done, tools)


@hookimpl
def covergen_warm_harness(workspace: Workspace, tools: Tools) -> WarmHarness | None:
    launch = _launch(workspace.project)
    if not launch.node or _major(workspace.project) < _OLDEST_WARM:
        return None
    args = _args(workspace, launch, workspace.scratch, measuring=True)
    return WarmNode(workspace, tools, launch, "vitest/warm.mjs", args)


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    return detection("vitest", folder, commands, has_projects=config.has_projects(folder))


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> Sequence[Check]:
    checks = [
        toolchain.node_check(shell),
        toolchain.package_check(project, "vitest", oldest=_OLDEST),
    ]
    provider = config.coverage_provider(project, _launch(project))
    if Package.at(project.folder).installed("vitest") and _major(project) < _OLDEST:
        command = Package.at(project.folder).add_command(f"vitest@3 @vitest/coverage-{provider}@3")
        checks[-1] = replace(checks[-1], fix=in_package(project, command))
    elif provider != "custom":
        # A provider works only with the very version of vitest that it was released with.
        vitest = Package.at(project.folder).installed("vitest")
        version = vitest.version if vitest else ""
        checks.append(toolchain.package_check(project, f"@vitest/coverage-{provider}", version))
    return checks


@hookimpl
def covergen_normalise_lcov(request: RunRequest) -> str | None:
    return lcov_of(request)


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("vitest")


@hookimpl
def covergen_environment(project: Project) -> Environment:
    found = toolchain.environment(project)
    # The variable turns the module cache off where the version of vitest cannot be read.
    return replace(found, variables={**found.variables, "VITEST_FS_MODULE_CACHE": "false"})


@hookimpl
def covergen_find_specs(project: Project, tools: Tools) -> Sequence[str] | None:
    layout = config.layout_of(project, _launch(project))
    return settings.find_specs(project, layout, globs.SPECS, tools)


@hookimpl
def covergen_place_spec(project: Project, source: str, proposed: str, tools: Tools) -> str | None:
    layout = config.layout_of(project, _launch(project))
    return settings.place_spec(project, layout, globs.SPECS, source, proposed, tools)


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str, tools: Tools) -> SpecContext:
    return spec_context(project, source, spec, tools, always_esm=True)


@hookimpl
def covergen_format(workspace: Workspace, spec: str, text: str) -> str | None:
    return formatted(workspace, spec, text)


@hookimpl
def covergen_fixture() -> Path:
    return FIXTURES / "vitest"


def _launch(project: Project) -> Launch:
    return launch_of(project, "vitest")


def _major(project: Project) -> int:
    vitest = Package.at(project.folder).installed("vitest")
    return vitest.major if vitest else 0


def _without_module_cache(project: Project) -> list[str]:
    """That cache goes by a file's text on disk, so it would serve the original for a mutant."""
    vitest = Package.at(project.folder).installed("vitest")
    version = tuple(map(int, re.findall(r"\d+", vitest.version)[:3])) if vitest else ()
    if version >= (5,):
        return ["--fsModuleCache=false"]
    return ["--experimental.fsModuleCache=false"] if version >= (4, 0, 11) else []


def _args(workspace: Workspace, launch: Launch, out: Path, *, measuring: bool) -> list[str]:
    """The project's own flags, and those of ours that vitest acts on before a reporter can."""
    own = launch.args[1:] if launch.args and launch.args[0] in _SUBCOMMANDS else launch.args
    args = [*without_flags(own, _DROPPED_SWITCHES, _DROPPED_VALUES), "--watch=false", "--no-cache"]
    args += _without_module_cache(workspace.project)
    if not measuring:
        return [*args, "--coverage.enabled=false"]
    provider = config.coverage_provider(workspace.project, launch)
    return [
        *args,
        "--coverage.enabled",
        f"--coverage.reportsDirectory={workspace.visible(out / COVERAGE)}",
        *(["--coverage.provider=istanbul"] if provider == "istanbul" else []),
    ]
