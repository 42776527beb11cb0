"""The hooks for minitest. The driver in driver/ selects, orders and reports."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from covergen_adapters.languages.ruby.toolchain import environment
from covergen_adapters.minitest import commands, layout
from covergen_adapters.ruby import jobs, projects
from covergen_adapters.ruby.detection import detect
from covergen_adapters.ruby.preflight import Framework, checks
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

_MINITEST = Framework(name="minitest", gem="minitest", oldest=(5, 11), unbundled="ruby")


@hookimpl
def covergen_runner() -> Runner:
    return Runner(
        name="minitest",
        language="ruby",
        dialect="minitest",
        sources=("lib/**/*.rb", "app/**/*.rb"),
        specs=("{test,tests,spec}/**/{*_test,test_*,*_spec,spec_*}.rb",),
        spec_template="test/{dir_sans_app}/{base}_test.rb",
        not_sources=(*projects.NOT_SOURCES, "tests/**"),
        dependencies=projects.DEPENDENCIES,
        caches=projects.CACHES,
        carried=projects.CARRIED,
        plants_mutants=True,
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest) -> Sequence[str]:
    """Only the files. The driver picks the tests, since `--name` cannot tell two classes apart."""
    return [*dict.fromkeys(workspace.project.from_cwd(each.spec) for each in request.selection)]


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    return jobs.run(commands.launch(workspace, tools, selected), workspace, request, tools)


@hookimpl
def covergen_normalise_lcov(request: RunRequest) -> str | None:
    return jobs.lcov(request)


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("minitest")


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    return detect("minitest", folder, commands)


@hookimpl
def covergen_environment(project: Project) -> Environment:
    return environment(project, "rake")


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> Sequence[Check]:
    return checks(_MINITEST, commands.command(project), project, shell)


@hookimpl
def covergen_find_specs(project: Project, tools: Tools) -> Sequence[str]:
    return layout.find_specs(project, tools)


@hookimpl
def covergen_place_spec(project: Project, source: str, proposed: str, tools: Tools) -> str | None:
    return layout.place_spec(project, source, proposed, tools)


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str, tools: Tools) -> SpecContext:
    return layout.spec_context(project, source, spec, tools)


@hookimpl
def covergen_warm_harness(workspace: Workspace, tools: Tools) -> WarmHarness | None:
    launch = commands.launch(workspace, tools)
    return fork_server(launch, workspace, tools) if commands.loads_specs_itself(launch) else None


@hookimpl
def covergen_fixture() -> Path:
    return Path(str(files("covergen_fixtures") / "minitest"))
