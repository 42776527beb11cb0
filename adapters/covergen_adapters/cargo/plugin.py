"""The hooks. Cargo builds the test programs, and covergen starts them itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from covergen_adapters.cargo.compile_time import unmeasured
from covergen_adapters.cargo.detection import detect
from covergen_adapters.cargo.measuring import REPORT
from covergen_adapters.cargo.running import Session, targets_of, unreachable
from covergen_adapters.cargo.warm import WovenHarness
from covergen_adapters.languages.rust.project import toolchain
from covergen_adapters.languages.rust.project.building import build
from covergen_adapters.languages.rust.project.layout import (
    edition_of,
    package_folder,
)
from covergen_adapters.languages.rust.project.modules import Crates
from covergen_adapters.languages.rust.project.options import options_of
from covergen_adapters.languages.rust.project.planting import build_mutated
from covergen_adapters.languages.rust.project.slots import claimed_slot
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

RUNNER = Runner(
    name="cargo",
    language="rust",
    sources=("**/src/**/*.rs",),
    specs=("**/tests/**/*.rs", "**/{test,tests}.rs", "**/*_{test,tests}.rs"),
    spec_template="{dir}/{base}{ext}",
    not_sources=("{vendor,target}/**", "**/{benches,examples,fuzz}/**", "build.rs"),
    options=("command", "packages", "test_args"),
    caches=("target", "proptest-regressions"),
    carried=("**/Cargo.lock", "**/.cargo/config.toml"),
    inline_specs=True,
    plants_mutants=True,
)


@hookimpl
def covergen_runner() -> Runner:
    return RUNNER


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest, tools: Tools) -> list[str]:
    """The targets to build. Each of their programs is then given the exact names of its cases."""
    targets = targets_of(Crates(workspace.root, tools), request.selection)
    return options_of(workspace.project).scope(targets) if targets or not request.selection else []


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    if not selected:
        return unreachable(request.selection)
    crates = Crates(workspace.root, tools)
    with claimed_slot(workspace) as slot:
        if request.mutant and request.mutated:
            mutated = {request.mutant.source: request.mutated.read_bytes().decode()}
            built, overlay = build_mutated(workspace, crates, request, slot, selected, mutated)
        else:
            built, overlay = build(workspace, slot, selected, {}, request.build_timeout), {}
        result = Session(workspace, crates, request, overlay).run(built)
    return replace(result, unmeasured=unmeasured(workspace, crates, request))


@hookimpl
def covergen_normalise_lcov(request: RunRequest) -> str | None:
    report = request.out / REPORT
    return report.read_text(encoding="utf-8") if report.is_file() else None


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("cargo")


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    return detect(folder, commands)


@hookimpl
def covergen_environment(project: Project) -> Environment:
    return toolchain.environment(project)


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> list[Check]:
    return toolchain.checks(project, shell)


@hookimpl
def covergen_find_test_code(project: Project, tools: Tools) -> list[str]:
    own = (path for path in project.files if not project.from_cwd(path).startswith("../"))
    return Crates(project.root, tools).only_in_tests(own)


@hookimpl
def covergen_place_spec(project: Project, source: str, proposed: str, tools: Tools) -> str | None:
    return Crates(project.root, tools).test_module_file(source) if proposed == source else None


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str, tools: Tools) -> SpecContext:
    crates = Crates(project.root, tools)
    home = next(crates.homes(source), None)
    if home is None or spec in (source, crates.test_module_file(source)):
        return SpecContext(import_hint="use super::*;")
    target, path = home
    inside = spec in crates.modules(target.file).values()
    crate = "crate" if inside else target.name.replace("-", "_")
    shared = project.root / spec.rpartition("/")[0]
    helpers = (file.relative_to(project.root).as_posix() for file in shared.glob("*/mod.rs"))
    return SpecContext(
        import_hint=f"use {'::'.join((crate, *path))}::*;",
        support_files=() if inside else tuple(sorted(helpers)),
    )


@hookimpl
def covergen_format(workspace: Workspace, spec: str, text: str) -> str | None:
    project = workspace.project
    argv = ["rustfmt", *options_of(project).toolchain, "--edition", edition_of(project.root, spec)]
    done = workspace.run(argv, stdin=text, cwd=package_folder(project.root, spec))
    return done.stdout if done.ok else None


@hookimpl
def covergen_warm_harness(workspace: Workspace, tools: Tools) -> WarmHarness:
    return WovenHarness(workspace, tools)


@hookimpl
def covergen_fixture() -> Path:
    return FIXTURES / "cargo"
