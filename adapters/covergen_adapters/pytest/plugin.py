"""pytest, run by the project's own interpreter with a small driver plugin in it."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from covergen_adapters.languages.python import interpreter
from covergen_adapters.pytest import container, detection, formatting, jobs, layout, preflight
from covergen_adapters.pytest.warm import ForkServer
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
        name="pytest",
        language="python",
        sources=("**/*.py",),
        specs=("**/test_*.py", "**/*_test.py"),
        spec_template="tests/{dir_sans_src}/test_{base}.py",
        not_sources=(
            "**/{tests,test}/**",
            "**/{conftest,tests,_version,*_pb2,*_pb2_grpc}.py",
            "**/{migrations,_vendor,vendored}/**",
            "{setup,noxfile,manage,fabfile,hatch_build,versioneer}.py",
            "{docs,examples,build}/**",
        ),
        options=("command", "package", "test_glob"),
        dependencies=("*/pyvenv.cfg", "__pypackages__"),
        caches=(
            *("__pycache__", "*.pyc", ".pytest_cache", ".hypothesis", ".benchmarks"),
            *(".mypy_cache", ".ruff_cache", ".tox", ".nox", ".coverage", ".coverage.*", "htmlcov"),
        ),
        carried=("**/*.{so,pyd,dylib,mo}", "**/*.egg-info/**"),
        plants_mutants=True,
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest) -> Sequence[str]:
    """Files only: the driver picks the cases, which no node id can do for inherited tests."""
    return jobs.spec_arguments(workspace, request)


@hookimpl
def covergen_run(workspace: Workspace, request: RunRequest, selected: Sequence[str]) -> RunResult:
    job = jobs.write_job(workspace, request)
    done = workspace.run(
        [*jobs.launch(workspace), *selected],
        env=jobs.variables(request, job),
        timeout=request.timeout,
    )
    if not (jobs.read_records(request) or done.timed_out or request.mutant):
        raise CovergenError(
            f"pytest did not start:\n{done.output[-2000:]}",
            "Run `covergen preflight`, or set `pytest.command` to the command that runs the tests.",
        )
    return jobs.result_of(request, done.exit_code, done.output, done.timed_out)


@hookimpl
def covergen_normalise_lcov(request: RunRequest) -> str | None:
    report = request.out / "lcov.info"
    return os.fsdecode(report.read_bytes()) if report.is_file() else None


@hookimpl
def covergen_idiom_pack() -> str:
    return idiom_pack("pytest")


@hookimpl
def covergen_detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    return detection.detect(folder, commands)


@hookimpl
def covergen_environment(project: Project) -> Environment:
    variables = {
        "PYTHONPATH": os.pathsep.join(str(root) for root in layout.import_roots(project)),
        "PYTHONDONTWRITEBYTECODE": "1",
        "UV_NO_SYNC": "1",
        "UV_OFFLINE": "1",
    }
    if project.foreign_toolchain:
        return container.environment(project, variables)
    prefixes = interpreter.prefixes(project)
    if not prefixes:
        return Environment(variables=variables)
    readable = [*prefixes, *layout.outside_roots(project)]
    if (prefixes[0] / "pyvenv.cfg").is_file():
        variables["VIRTUAL_ENV"] = str(prefixes[0])
    if base := interpreter.user_base(project):
        variables["PYTHONUSERBASE"] = str(base)
        readable += [base / "lib", base / "bin"]
    return Environment(
        variables=variables,
        path=(Path(interpreter.interpreter(project)).parent,),
        readable=tuple(path for path in readable if not path.is_relative_to(project.root)),
    )


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> Sequence[Check]:
    return preflight.checks(project, shell)


@hookimpl
def covergen_find_specs(project: Project, tools: Tools) -> Sequence[str]:
    if given := project.options.get("test_glob"):
        globs = [given] if isinstance(given, str) else given
        return [file for file in project.files if tools.matches(project.from_cwd(file), globs)]
    return layout.specs(project, tools)


@hookimpl
def covergen_scope(folder: Path, options: Mapping[str, Any]) -> Sequence[str] | None:
    given = options.get("package")
    return layout.package_globs(folder, str(given)) if given else None


@hookimpl
def covergen_place_spec(project: Project, source: str, proposed: str) -> str:
    return layout.place_spec(project, source, proposed)


@hookimpl
def covergen_spec_context(project: Project, source: str, spec: str) -> SpecContext:
    return layout.spec_context(project, source, spec)


@hookimpl
def covergen_format(workspace: Workspace, spec: str, text: str) -> str | None:
    return formatting.formatted(workspace, spec, text)


@hookimpl
def covergen_warm_harness(workspace: Workspace) -> WarmHarness | None:
    # A connection must not be forked, and macOS's system libraries may not survive a fork.
    can_fork = sys.platform == "linux" and not workspace.project.uses_services
    return ForkServer(workspace) if can_fork else None


@hookimpl
def covergen_fixture() -> Path:
    from covergen_fixtures import FIXTURES

    return FIXTURES / "pytest"
