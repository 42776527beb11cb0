"""The hooks for RSpec. The driver in driver/ measures, selects, mutates and reports."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from covergen_adapters.languages.ruby.toolchain import environment, read
from covergen_adapters.rspec import jobs, layout, toolchain
from covergen_adapters.rspec.warm import ForkServer
from covergen_core.api import (
    Check,
    CovergenError,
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
        not_sources=("{spec,test,features,vendor,config,db}/**", "lib/generators/**/templates/**"),
        dependencies=("vendor/bundle", "vendor/gems", ".bundle", "node_modules"),
        caches=("*.log", ".rspec_status", ".byebug_history"),
        carried=(
            "**/Gemfile.lock",
            "**/gems.locked",
            "**/.ruby-version",
            "**/.rspec",
            "**/.rspec-local",
        ),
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
    job = request.out / "rspec.job"
    jobs.write_job(job, workspace, request)
    argv = [*jobs.launch(workspace, job), *selected]
    done = workspace.run(argv, env=request.env, timeout=request.timeout)
    started = (request.out / "started").exists()
    if not started and not done.timed_out and request.mutant is None:
        command = " ".join(toolchain.command(workspace.project))
        raise CovergenError(
            f"`{command}` ended without starting RSpec:\n{done.output[-2000:]}",
            "Run `covergen preflight`, or set `rspec.command` to the command that runs your specs.",
        )
    ended = RunResult(exit_code=done.exit_code, output=done.output, timed_out=done.timed_out)
    return jobs.read_result(workspace, request, tools, ended)


@hookimpl
def covergen_normalise_lcov(request: RunRequest) -> str | None:
    report = request.out / "lcov.info"
    return read(report) if report.is_file() else None


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("rspec")


@hookimpl
def covergen_detect(folder: Path) -> Detection | None:
    return layout.detect(folder)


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
    return None if workspace.project.uses_services else ForkServer(workspace, tools)


@hookimpl
def covergen_fixture() -> Path:
    return Path(str(files("covergen_fixtures") / "rspec"))
