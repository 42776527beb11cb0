"""The hooks and facts that are the same for every Python runner."""

from __future__ import annotations

import os
from collections.abc import Sequence

from covergen_adapters.python import formatting, jobs
from covergen_adapters.python.environment import environment
from covergen_core.api import Environment, Project, RunRequest, Workspace, hookimpl

NOT_SOURCES = (
    "**/{tests,test}/**",
    "**/{conftest,tests,_version,*_pb2,*_pb2_grpc}.py",
    "**/{migrations,_vendor,vendored}/**",
    "{setup,noxfile,manage,fabfile,hatch_build,versioneer}.py",
    "{docs,examples,build}/**",
)
DEPENDENCIES = ("*/pyvenv.cfg", "__pypackages__")
CACHES = (
    *("__pycache__", "*.pyc", ".pytest_cache", ".hypothesis", ".benchmarks"),
    *(".mypy_cache", ".ruff_cache", ".tox", ".nox", ".coverage", ".coverage.*", "htmlcov"),
)
CARRIED = ("**/*.{so,pyd,dylib,mo}", "**/*.egg-info/**")


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest) -> Sequence[str]:
    """Files only: the driver picks the cases, which no test id can do for inherited tests."""
    return jobs.spec_arguments(workspace, request)


@hookimpl
def covergen_normalise_lcov(request: RunRequest) -> str | None:
    report = request.out / "lcov.info"
    return os.fsdecode(report.read_bytes()) if report.is_file() else None


@hookimpl
def covergen_environment(project: Project) -> Environment:
    return environment(project)


@hookimpl
def covergen_format(workspace: Workspace, spec: str, text: str) -> str | None:
    return formatting.formatted(workspace, spec, text)
