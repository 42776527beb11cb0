"""`bun test`. It starts in milliseconds, so every run is a new process."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from covergen_adapters.bun.report import REPORT, result_of
from covergen_adapters.bun.settings import SPECS, bunfig_flags, launch_of
from covergen_adapters.languages.advice import in_package
from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node import toolchain
from covergen_adapters.node.detection import detection
from covergen_adapters.node.formatting import formatted
from covergen_adapters.node.imports import spec_context
from covergen_adapters.node.runner import NODE_RUNNER
from covergen_adapters.node.stand_ins import rearranged_specs, stand_ins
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

_PRELOAD = Path(__file__).with_name("driver") / "preload.js"
_OLDEST = (1, 3)


@hookimpl
def covergen_runner() -> Runner:
    return replace(
        NODE_RUNNER,
        name="bun",
        dialect="bun:test",
        specs=SPECS,
        spec_template="src/__tests__/{dir_sans_src}/{base}.test{ext}",
        plants_mutants=True,
        reports_unloaded=False,
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest, tools: Tools) -> Sequence[str]:
    """The specs; without `./` each would be a substring. A stand-in selects within a spec."""
    specs = [part.spec for part in request.selection]
    early = [part.spec for part in request.first]
    if early and not specs:  # Left to find the suite itself, bun also chooses its order.
        suite = covergen_find_specs(workspace.project, tools)
        specs = [*early, *(spec for spec in suite if (workspace.root / spec).is_file())]
    ordered = sorted(dict.fromkeys(specs), key=lambda spec: spec not in early)
    return [f"./{workspace.project.from_cwd(spec)}" for spec in ordered]


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    launch = launch_of(workspace.project)
    specs = rearranged_specs(workspace, request, tools, shuffles=True)
    variables = stand_ins(workspace, request, specs)
    preload = workspace.visible(workspace.install(_PRELOAD)) if variables else None
    argv = [*launch.command, *bunfig_flags(launch, request.out, preload), *launch.flags]
    argv += ["--no-install", "--reporter=junit", f"--reporter-outfile={request.out / REPORT}"]
    if not selected:
        argv.append("--pass-with-no-tests")
    if request.measure:
        argv += ["--coverage", "--coverage-reporter=lcov", f"--coverage-dir={request.out}"]
    if request.variation and not request.first:
        argv += ["--randomize", f"--seed={request.variation % 2**32}"]
    done = workspace.run(
        [*argv, *(selected or launch.expanded_filters(workspace.root / workspace.project.cwd))],
        env={**launch.env, **request.env, **variables},
        timeout=request.timeout,
    )
    return result_of(workspace, request, done, tools, moved=specs if request.first else ())


@hookimpl
def covergen_normalise_lcov(request: RunRequest) -> str | None:
    report = request.out / "lcov.info"
    if report.is_file():
        return report.read_text(encoding="utf-8", errors="replace")
    # When the tests load no source at all, bun writes no coverage.
    return "" if (request.out / REPORT).is_file() else None


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("bun")


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    return detection("bun", folder, commands, has_projects=bool(Package.at(folder).members))


@hookimpl
def covergen_environment(project: Project) -> Environment:
    return toolchain.environment(project, "bun", image="oven/bun:1")


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> Sequence[Check]:
    command = launch_of(project).command
    if command[-1] != "test":
        return [Check("bun", True, f"started by {command[0]}")]
    done = shell.run([*command[:-1], "--version"])
    version = done.stdout.strip()
    package = Package.at(project.folder)
    if not done.ok:
        local = package.declares("bun") and package.manager != "bun"
        fix = package.install_command("bun") if local else "npm install --global bun"
        return [Check("bun", False, "not installed", in_package(project, fix))]
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST:
        fix = package.add_command("bun", "latest") if package.declares("bun") else "bun upgrade"
        return [Check("bun", False, f"{version} is older than 1.3", fix)]
    return [Check("bun", True, version)]


@hookimpl
def covergen_find_specs(project: Project, tools: Tools) -> Sequence[str]:
    launch = launch_of(project)
    return [path for path in project.files if launch.runs(project.from_cwd(path), tools)]


@hookimpl
def covergen_place_spec(project: Project, proposed: str, tools: Tools) -> str | None:
    launch = launch_of(project)
    beside = (f"{folder}/{Path(proposed).name}" for folder in (*launch.filters, launch.root))
    places = (proposed, *map(project.from_root, beside))
    return next((path for path in places if launch.runs(project.from_cwd(path), tools)), None)


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str, tools: Tools) -> SpecContext:
    context = spec_context(project, source, spec, tools, always_esm=True)
    framework = 'import { describe, expect, test } from "bun:test";'
    return replace(context, import_hint=f"{framework}\n{context.import_hint}")


@hookimpl
def covergen_format(workspace: Workspace, spec: str, text: str) -> str | None:
    return formatted(workspace, spec, text)


@hookimpl
def covergen_fixture() -> Path:
    return FIXTURES / "bun"
