"""The hooks of the `go` runner."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from covergen_adapters.go import layout
from covergen_adapters.go.cold import ColdRun
from covergen_adapters.go.naming import packages_for, pattern_for
from covergen_adapters.go.profile import lcov_of
from covergen_adapters.go.warm import WovenHarness
from covergen_adapters.languages.go.project import building, toolchain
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
from covergen_idioms import idiom_pack


@hookimpl
def covergen_runner() -> Runner:
    return Runner(
        name="go",
        language="go",
        sources=("**/*.go",),
        specs=("**/*_test.go",),
        spec_template="{dir}/{base}_test.go",
        not_sources=("**/{vendor,testdata}/**", "**/_*/**", "**/_*.go", "**/*.pb.go"),
        options=("command", "packages", "race", "build_tags"),
        dependencies=("vendor",),
        carried=("**/go.work", "**/go.work.sum", "**/go.sum"),
        plants_mutants=True,
        shifts_clock=True,
        process_scope="folder",
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest, tools: Tools) -> list[str]:
    """The suite's packages; or, for each selected package, a -run flag and then the package."""
    if not request.selection:
        return toolchain.packages_of(workspace.project)
    selected = []
    for package in packages_for(workspace, tools, request.selection):
        selected.append(f"-run={pattern_for(package.tests(request.selection))}")
        selected.append(building.package_argument(workspace, package.folder))
    return selected


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    if request.mutant and building.embeds_source(workspace, request.mutant.source):
        reason = f"A spec embeds {request.mutant.source}, and so could read any planted bug."
        return RunResult(exit_code=1, broken={"": reason}, output=reason)
    run = ColdRun(workspace, request, tools)
    return run.selection(selected) if request.selection else run.suite(selected)


@hookimpl
def covergen_normalise_lcov(workspace: Workspace, request: RunRequest) -> str | None:
    return lcov_of(workspace, request)


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("go")


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    return layout.detect(folder, commands)


@hookimpl
def covergen_environment(project: Project) -> Environment:
    return toolchain.environment(project)


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> list[Check]:
    return toolchain.preflight(project, shell)


@hookimpl
def covergen_find_specs(project: Project) -> list[str]:
    return layout.find_specs(project)


@hookimpl
def covergen_place_spec(project: Project, source: str, proposed: str) -> str | None:
    return layout.place_spec(project, source, proposed)


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str) -> SpecContext:
    return layout.spec_context(project, source, spec)


@hookimpl
def covergen_format(workspace: Workspace, text: str) -> str | None:
    done = workspace.run(["gofmt"], stdin=text)
    return done.stdout if done.ok else None


@hookimpl
def covergen_warm_harness(workspace: Workspace, tools: Tools) -> WarmHarness:
    return WovenHarness(workspace, tools)


@hookimpl
def covergen_fixture() -> Path:
    return Path(str(files("covergen_fixtures"))) / "go"
