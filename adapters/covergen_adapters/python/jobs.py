"""Talks to the driver: writes a job for it, and reads the results that it leaves."""

from __future__ import annotations

import json
import marshal
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import Any

from covergen_core.api import (
    CaseResult,
    CovergenError,
    Project,
    RunRequest,
    RunResult,
    Selection,
    SideEffect,
    Trace,
    Workspace,
)

_DRIVER = Path(__file__).with_name("driver")
# The shell keeps whatever PYTHONPATH the project's own settings give.
_WITH_DRIVER = 'PYTHONPATH="$0${PYTHONPATH:+:$PYTHONPATH}" exec "$@"'
_NO_TESTS = 5
_OLDEST_MARSHAL = 4


@dataclass(frozen=True, kw_only=True)
class Launch:
    """How one runner is started with the driver in it."""

    runner: str
    argv: tuple[str, ...]
    rcfile: str | None = None
    """coverage.py's settings, where the project's command names the file."""
    settings_files: tuple[str, ...] = ()
    """Names of the files that the runner reads before the driver can watch it."""
    takes_specs: bool = True
    """Whether the selected specs are arguments too. The driver always has them from the job."""

    def command(self, workspace: Workspace, specs: Sequence[str]) -> list[str | Path]:
        driver = workspace.install(_DRIVER)
        return ["sh", "-c", _WITH_DRIVER, driver, *self.argv, *(specs if self.takes_specs else ())]


def run(
    workspace: Workspace, request: RunRequest, launch: Launch, specs: Sequence[str]
) -> RunResult:
    job = write_job(workspace, request, launch)
    done = workspace.run(
        launch.command(workspace, specs), env=variables(request, job), timeout=request.timeout
    )
    if not (read_records(request) or done.timed_out or request.mutant):
        raise CovergenError(
            f"{launch.runner} did not start:\n{done.output[-2000:]}",
            f"Run `covergen preflight`, or set `{launch.runner}.command` to the command that "
            "runs the tests.",
        )
    return result_of(request, done.exit_code, done.output, done.timed_out)


def spec_arguments(workspace: Workspace, request: RunRequest) -> list[str]:
    specs = (workspace.project.from_cwd(selection.spec) for selection in request.selection)
    return list(dict.fromkeys(specs))


def variables(request: RunRequest, job: Path) -> dict[str, str]:
    seed = str(request.variation % 2**32)
    return {"PYTHONHASHSEED": seed, **request.env, "COVERGEN_PYTHON_JOB": str(job)}


def write_job(
    workspace: Workspace, request: RunRequest, launch: Launch, *, warm: bool = False
) -> Path:
    project = workspace.project
    sources = workspace.scratch / "sources.txt"
    if not sources.exists():
        sources.write_bytes(os.fsencode("\n".join(project.sources)))
    cache = workspace.cache / "compiled"
    cache.mkdir(parents=True, exist_ok=True)
    mutant = request.mutant and request.mutated
    fields = {
        "root": workspace.visible(workspace.root),
        "cache": workspace.visible(cache),
        "out": workspace.visible(request.out),
        "sources": workspace.visible(sources),
        "folders": _folders(project, request),
        "runner": launch.runner,
        "rcfile": launch.rcfile,
        "selection": _plain(request.selection),
        "first": _plain(request.first),
        "measure": tuple(request.measure),
        "mutant": (request.mutant.source, workspace.visible(mutant))
        if request.mutant and mutant
        else None,
        "variation": request.variation,
        "timeout": float(request.timeout),
        "warm": warm,
        "traced": request.traced and not warm,
    }
    # marshal, because every Python process of the run reads this, and json is slow to import.
    job = request.out / "job"
    job.write_bytes(marshal.dumps(fields, _OLDEST_MARSHAL))
    return job


def read_records(request: RunRequest) -> list[dict[str, Any]]:
    file = request.out / "results.jsonl"
    lines = file.read_bytes().split(b"\n")[:-1] if file.is_file() else []
    return [json.loads(line) for line in lines]


def result_of(request: RunRequest, exit_code: int, output: str, timed_out: bool) -> RunResult:
    records = read_records(request)
    cases = [CaseResult(**record) for record in records if "outcome" in record]
    broken, skipped, copies, unmeasured = (
        {record[kind]: record["message"] for record in records if kind in record}
        for kind in ("broken", "skipped", "copied", "unmeasured")
    )
    cases += (
        CaseResult(spec=chosen.spec, name=case.name, outcome="skipped", message=reason)
        for chosen in request.selection
        if (reason := skipped.get(chosen.spec)) is not None
        for case in chosen.cases
    )
    if exit_code == _NO_TESTS and not request.selection:
        exit_code = 0  # A project may have no tests yet.
    elif exit_code not in (0, _NO_TESTS) and not (cases or broken or timed_out):
        broken[""] = output[-4000:]  # A conftest or a plugin did not load.
    traced = request.out / "traces.json"
    return RunResult(
        exit_code=exit_code,
        cases=tuple(cases),
        broken=broken,
        output=output,
        timed_out=timed_out,
        copies=copies,
        unmeasured=unmeasured,
        effects=tuple(SideEffect(**record["effect"]) for record in records if "effect" in record),
        traces=tuple(starmap(Trace, json.loads(traced.read_bytes()) if traced.is_file() else ())),
    )


def _plain(selections: tuple[Selection, ...]) -> tuple[Any, ...]:
    return tuple(
        (
            selection.spec,
            tuple((c.titles[-1], c.pattern or re.escape(c.name)) for c in selection.cases),
        )
        for selection in selections
    )


def _folders(project: Project, request: RunRequest) -> tuple[str, ...]:
    tops = {source.partition("/")[:2] for source in (*project.sources, *request.measure)}
    return tuple(sorted(f"{top}/*" if slash else top for top, slash in tops))
