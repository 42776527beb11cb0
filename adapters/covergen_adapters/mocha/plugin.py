"""mocha, started as the project's test script starts it. `driver/hook.cjs` applies each request."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from covergen_adapters.mocha import coverage, specs
from covergen_adapters.mocha.options import mocha_launch, options_of
from covergen_adapters.mocha.report import result_of, write_plan
from covergen_adapters.node import api as node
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
    Workspace,
    hookimpl,
)
from covergen_fixtures import FIXTURES
from covergen_idioms import idiom_pack

_HOOK = Path(__file__).with_name("driver") / "hook.cjs"
_OLDEST = 8
# These come last, so they beat the project's own. The judge needs unfiltered stack traces.
_OVERRIDES = ("--reporter=dot", "--no-color", "--no-parallel", "--no-watch", "--full-trace")
# Babel's cache goes by a file's time, which a mutant may share with the original.
_VARIABLES = {"BABEL_DISABLE_CACHE": "1"}


@hookimpl
def covergen_runner() -> Runner:
    return replace(
        node.NODE_RUNNER,
        name="mocha",
        dialect="mocha",
        specs=(*node.NODE_RUNNER.specs, "test/*.{js,cjs,mjs,ts}"),
        spec_template="test/{base}.test{ext}",
        reports_unloaded=False,
    )


@hookimpl
def covergen_select_tests(workspace: Workspace) -> Sequence[str]:
    """The project's own arguments: a spec runs only if they collect it. The plan narrows them."""
    project = workspace.project
    return [*specs.expanded(project, workspace.root / project.cwd, mocha_launch(project).args)]


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    project = workspace.project
    launch = mocha_launch(project)
    plan = write_plan(workspace, request, _unneeded(workspace, request, tools))
    required = (workspace.install(_HOOK), *coverage.required_by_nyc(project, launch))
    args = [*(f"--require={module}" for module in required), *selected, *_OVERRIDES]
    wrapper, env = coverage.measuring(workspace, request, launch) if request.measure else ([], {})
    done = workspace.run(
        [*wrapper, *launch.argv(args)],
        env={**launch.env, **request.env, **env, **_VARIABLES, "COVERGEN_MOCHA_PLAN": str(plan)},
        timeout=request.timeout,
    )
    return result_of(workspace, request, done, tools)


@hookimpl
def covergen_normalise_lcov(workspace: Workspace, request: RunRequest) -> str:
    return coverage.lcov_of(workspace, request, mocha_launch(workspace.project))


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("mocha")


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    return node.detection("mocha", folder, commands)


@hookimpl
def covergen_environment(project: Project) -> Environment:
    return node.environment(project)


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> Sequence[Check]:
    checks = [node.node_check(shell), node.package_check(project, "mocha", oldest=_OLDEST)]
    tool = coverage.tool_of(project, mocha_launch(project))
    return [*checks, node.package_check(project, tool)] if tool else checks


@hookimpl
def covergen_find_specs(project: Project, tools: Tools) -> Sequence[str]:
    return specs.collected(project, options_of(project, tools), tools)


@hookimpl
def covergen_place_spec(project: Project, proposed: str, tools: Tools) -> str | None:
    return specs.place_for(project, options_of(project, tools), proposed, tools)


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str, tools: Tools) -> SpecContext:
    options = options_of(project, tools)
    loading = ("require", "import", "loader", "experimental-loader", "node-option")
    has_loader = any(options.get(key) for key in loading) or mocha_launch(project).wrapper
    is_compiled = has_loader and source.endswith((".ts", ".tsx", ".mts", ".cts"))
    return node.spec_context(project, source, spec, tools, native=not is_compiled, own_library=True)


@hookimpl
def covergen_format(workspace: Workspace, spec: str, text: str) -> str | None:
    return node.formatted(workspace, spec, text)


@hookimpl
def covergen_fixture() -> Path:
    return FIXTURES / "mocha"


def _unneeded(workspace: Workspace, request: RunRequest, tools: Tools) -> list[str]:
    """The specs that are not selected, and on which no selected one can depend."""
    if not request.selection:
        return []
    project, selected = workspace.project, {part.spec for part in request.selection}
    return [
        spec
        for spec in specs.collected(project, options_of(project, tools), tools)
        if spec not in selected and (file := workspace.root / spec).is_file()
        if specs.only_declares_cases(tools.parse, spec, file.read_bytes())
    ]
