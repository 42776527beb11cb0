"""Runs the config's command on whole specs. The core selects and shuffles the cases in them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from covergen_adapters.custom.relative import relative_of
from covergen_adapters.custom.report import Reports, result_of
from covergen_adapters.custom.settings import KEYS, settings_of
from covergen_core.api import (
    Check,
    Completed,
    CovergenError,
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

_LCOV = "covergen-joined.info"
_SEEDS = 99_999


@hookimpl
def covergen_runner() -> Runner:
    return Runner(
        name="custom",
        language="",
        sources=(),
        specs=(),
        spec_template="",
        options=KEYS,
        reports_unloaded=False,
        selects_cases=False,
    )


@hookimpl
def covergen_configure(language: str, options: Mapping[str, Any]) -> Runner:
    settings = settings_of(options)
    like = relative_of(language, settings.dialect).runner
    is_its_name = settings.dialect in ("", like.name)
    return replace(
        covergen_runner(),
        language=language,
        sources=like.sources,
        specs=settings.specs or like.specs,
        spec_template=like.spec_template,
        not_sources=(*like.not_sources, *like.specs),
        dependencies=like.dependencies,
        caches=(*like.caches, *settings.caches, *settings.reports_in_tree),
        carried=like.carried,
        inline_specs=like.inline_specs,
        process_scope="folder" if like.process_scope == "folder" else "suite",
        dialect=like.dialect if is_its_name else settings.dialect,
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest) -> Sequence[str]:
    project = workspace.project
    if not request.selection:
        return settings_of(project.options).suite
    specs = list(dict.fromkeys(part.spec for part in request.selection))
    if request.variation:
        Random(request.variation).shuffle(specs)
    early = {part.spec for part in request.first}
    paths = map(project.from_cwd, sorted(specs, key=lambda spec: spec not in early))
    return [f"./{path}" if path.startswith("-") else path for path in paths]


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    project = workspace.project
    settings = settings_of(project.options)
    junit, lcov = (Reports(workspace, request, globs) for globs in (settings.junit, settings.lcov))
    argv = settings.argv(selected, request.out, request.variation % _SEEDS + 1)
    done = workspace.run(argv, env=request.env, timeout=request.timeout)
    specs = list(dict.fromkeys(part.spec for part in request.selection)) or _specs(project, tools)
    if specs and not request.selection and not done.timed_out:
        _require(junit, "junit", settings.junit, done)
        if request.measure and done.ok:
            _require(lcov, "lcov", settings.lcov, done)
    if request.measure and (files := lcov.fresh()):
        texts = (tools.to_lcov(file) for file in files if file.read_bytes().strip())
        (request.out / _LCOV).write_text("".join(texts), encoding="utf-8")
    result = result_of(workspace, request, done, junit.fresh(), specs, tools)
    # Many runners call it an error to find no tests.
    return result if specs or result.cases else replace(result, exit_code=0)


@hookimpl
def covergen_normalise_lcov(workspace: Workspace, request: RunRequest, tools: Tools) -> str | None:
    if (report := request.out / _LCOV).is_file():
        return report.read_text(encoding="utf-8")
    return None if _specs(workspace.project, tools) else ""


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("custom")


@hookimpl
def covergen_environment(project: Project) -> Environment | None:
    found: Environment | None = _ask("environment", project)
    return found


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> Sequence[Check]:
    """Nothing more can be known of the command without running the suite."""
    program = settings_of(project.options).command[0]
    done = shell.run(["sh", "-c", 'command -v "$0"', program])
    fix = "Install it, or correct `custom.command`."
    return [Check(program, True, "found") if done.ok else Check(program, False, "not found", fix)]


@hookimpl
def covergen_spec_context(
    project: Project, source: str, spec: str, tools: Tools
) -> SpecContext | None:
    found: SpecContext | None = _ask("spec_context", project, source=source, spec=spec, tools=tools)
    return found


@hookimpl
def covergen_format(workspace: Workspace, spec: str, text: str) -> str | None:
    found: str | None = _ask("format", workspace.project, workspace=workspace, spec=spec, text=text)
    return found


@hookimpl
def covergen_fixture() -> Path:
    return FIXTURES / "custom"


def _ask(hook: str, project: Project, **arguments: object) -> Any:
    relative = relative_of(project.language, settings_of(project.options).dialect)
    return relative.ask(hook, project=project, **arguments)


def _specs(project: Project, tools: Tools) -> list[str]:
    runner = covergen_configure(project.language, project.options)
    local = ((path, project.from_cwd(path)) for path in project.files)
    specs = [p for p, name in local if name[:3] != "../" and tools.matches(name, runner.specs)]
    return list(dict.fromkeys([*specs, *(project.sources if runner.inline_specs else ())]))


def _require(reports: Reports, key: str, globs: Sequence[str], done: Completed) -> None:
    if not reports.fresh():
        raise CovergenError(
            f"`custom.command` exited {done.exit_code}, and wrote nothing at {', '.join(globs)}:\n"
            f"{done.output[-2000:]}",
            f"Make it write there, or correct `custom.{key}`. For the whole suite, {{specs}} "
            "stands for `custom.suite`, which is empty unless you set it.",
        )
