"""Node's own test runner, `node:test`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from covergen_adapters.node import toolchain
from covergen_adapters.node.detection import detection, untested
from covergen_adapters.node.formatting import formatted
from covergen_adapters.node.imports import spec_context
from covergen_adapters.node.runner import NODE_RUNNER
from covergen_adapters.node.stand_ins import rearranged_specs, stand_ins
from covergen_adapters.node_test import settings
from covergen_adapters.node_test.checks import checks_of
from covergen_adapters.node_test.coverage import COUNTS, LCOV, lcov_of
from covergen_adapters.node_test.report import REPORT, result_of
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

_DRIVER = Path(__file__).with_name("driver")
_GLOB_SYNTAX = re.compile(r"[\[(*?]")
_IMPORTS = 'import assert from "node:assert/strict";\nimport { describe, it } from "node:test";'
_REQUIRES = (
    'const assert = require("node:assert/strict");\nconst { describe, it } = require("node:test");'
)


@hookimpl
def covergen_runner() -> Runner:
    return replace(
        NODE_RUNNER,
        name="node-test",
        dialect="node:test",
        specs=settings.SPECS,
        spec_template="test/{dir_sans_src}/{base}.test{ext}",
        options=("command", "test_glob", "coverage_include"),
        plants_mutants=True,
        reports_unloaded=False,
        process_scope="spec",
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest, tools: Tools) -> Sequence[str]:
    """The specs. A stand-in selects within a spec, as Node 20 cannot by a case's full name."""
    project = workspace.project
    specs = list(dict.fromkeys(project.from_cwd(part.spec) for part in request.selection))
    if len(specs) == 1:
        return [f"./{specs[0]}"]  # `--test` would only start a second process to run it.
    found = settings.specs_in(workspace.root / project.cwd, settings.launch_of(project), tools)
    specs = specs or list(found)
    if any(map(_GLOB_SYNTAX.search, specs)) and _takes_globs(workspace):
        specs = [_GLOB_SYNTAX.sub(r"[\g<0>]", spec) for spec in specs]
    return ["--test", *specs]


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    launch, driver = settings.launch_of(workspace.project), workspace.install(_DRIVER)
    specs = rearranged_specs(workspace, request, tools, shuffles=False)
    env = {**launch.env, **request.env}
    argv = [*launch.command, "--enable-source-maps"]
    if variables := stand_ins(workspace, request, specs):
        env |= variables
        argv.append(f"--require={driver / 'preload.cjs'}")
    argv += [*launch.flags, *_reporter(str(driver / "reporter.cjs"), request.out / REPORT)]
    if request.measure:
        argv += ["--experimental-test-coverage", *_reporter("lcov", request.out / LCOV)]
        if launch.loads_typescript:
            env["NODE_V8_COVERAGE"] = str(request.out / COUNTS)
    done = workspace.run([*argv, *selected], env=env, timeout=request.timeout)
    moved = specs if request.first or request.variation else ()
    return result_of(workspace, request, done, tools, moved)


@hookimpl
def covergen_normalise_lcov(workspace: Workspace, request: RunRequest, tools: Tools) -> str | None:
    return lcov_of(workspace, request, tools)


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("node-test")


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    return detection("node-test", folder, commands) or untested(folder, commands)


@hookimpl
def covergen_environment(project: Project) -> Environment:
    return toolchain.environment(project)


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> Sequence[Check]:
    return checks_of(project, shell)


@hookimpl
def covergen_find_specs(project: Project, tools: Tools) -> Sequence[str]:
    launch = settings.launch_of(project)
    return [p for p in project.files if settings.is_spec(project.from_cwd(p), launch, tools)]


@hookimpl
def covergen_place_spec(project: Project, proposed: str, tools: Tools) -> str | None:
    launch = settings.launch_of(project)
    stem = Path(proposed).name.split(".")[0]
    places = (proposed, *(project.from_root(settings.instance(g, stem)) for g in launch.specs))
    return next((p for p in places if settings.is_spec(project.from_cwd(p), launch, tools)), None)


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str, tools: Tools) -> SpecContext:
    has_loader = "--import=tsx" in settings.launch_of(project).flags
    context = spec_context(project, source, spec, tools, native=not has_loader)
    framework = _IMPORTS if context.import_hint.startswith("import") else _REQUIRES
    return replace(context, import_hint=f"{framework}\n{context.import_hint}")


@hookimpl
def covergen_format(workspace: Workspace, spec: str, text: str) -> str | None:
    return formatted(workspace, spec, text)


@hookimpl
def covergen_fixture() -> Path:
    return FIXTURES / "node_test"


def _takes_globs(workspace: Workspace) -> bool:
    """After Node 20, `[id].test.js` is a pattern."""
    command = settings.launch_of(workspace.project).command
    return not workspace.run([*command, "--version"]).stdout.startswith("v20.")


def _reporter(name: str, destination: Path) -> list[str]:
    return [f"--test-reporter={name}", f"--test-reporter-destination={destination}"]
