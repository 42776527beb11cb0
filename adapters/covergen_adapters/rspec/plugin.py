"""The hooks for RSpec. The driver in driver/ measures, selects, mutates and reports."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from covergen_adapters.languages.ruby.toolchain import environment
from covergen_adapters.rspec import layout, toolchain
from covergen_adapters.ruby import jobs, projects
from covergen_adapters.ruby.detection import detect
from covergen_adapters.ruby.warm import fork_server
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
        name="rspec",
        language="ruby",
        sources=("lib/**/*.rb", "app/**/*.rb"),
        specs=("spec/**/*_spec.rb",),
        spec_template="spec/{dir_sans_app}/{base}_spec.rb",
        not_sources=projects.NOT_SOURCES,
        dependencies=projects.DEPENDENCIES,
        caches=(*projects.CACHES, ".rspec_status"),
        carried=(*projects.CARRIED, "**/.rspec", "**/.rspec-local"),
        plants_mutants=True,
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest) -> Sequence[str]:
    """Only the files. The driver picks the examples, since `FILE:LINE` misses shared ones."""
    specs = dict.fromkeys(selection.spec for selection in request.selection)
    return [f"./{workspace.project.from_cwd(spec)}" for spec in specs]


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    return jobs.run(toolchain.launch(workspace.project, selected), workspace, request, tools)


@hookimpl
def covergen_normalise_lcov(request: RunRequest) -> str | None:
    return jobs.lcov(request)


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("rspec")


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    return detect("rspec", folder, commands)


@hookimpl
def covergen_environment(project: Project) -> Environment:
    return environment(project, "rspec")


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> Sequence[Check]:
    return toolchain.preflight(project, shell)


@hookimpl
def covergen_find_specs(project: Project, tools: Tools) -> Sequence[str]:
    return layout.find_specs(project, tools)


@hookimpl
def covergen_place_spec(project: Project, proposed: str) -> str | None:
    return layout.place_spec(project, proposed)


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str) -> SpecContext:
    return layout.spec_context(project, source, spec)


@hookimpl
def covergen_warm_harness(workspace: Workspace, tools: Tools) -> WarmHarness | None:
    return fork_server(toolchain.launch(workspace.project), workspace, tools)


@hookimpl
def covergen_fixture() -> Path:
    return Path(str(files("covergen_fixtures") / "rspec"))
