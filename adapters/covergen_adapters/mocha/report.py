"""Writes the plan that `driver/hook.cjs` follows, and reads the report that it leaves."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from covergen_adapters.node.api import Failure, Judge
from covergen_core.api import (
    CaseResult,
    Completed,
    CovergenError,
    Project,
    RunRequest,
    RunResult,
    Selection,
    Tools,
    Workspace,
)

_REPORT = "report.json"
_STARTED = "started"
_FOREIGN_FRAME = re.compile(r"\n\s+at .*(node_modules|node:|hook\.cjs).*")


def write_plan(workspace: Workspace, request: RunRequest, unneeded: Sequence[str]) -> Path:
    """`unneeded` are the specs that this run need not load."""
    project = workspace.project
    plan = {
        "selection": _table(project, request.selection) or None,
        "first": _table(project, request.first),
        "unneeded": [project.from_cwd(spec) for spec in unneeded],
        "seed": request.variation and request.variation % (2**32 - 1) + 1,
        "started": workspace.visible(request.out / _STARTED),
        "report": workspace.visible(request.out / _REPORT),
    }
    file = request.out / "plan.json"
    file.write_text(json.dumps(plan), encoding="utf-8")
    return file


def result_of(
    workspace: Workspace, request: RunRequest, done: Completed, tools: Tools
) -> RunResult:
    output, project = _FOREIGN_FRAME.sub("", done.output), workspace.project
    if done.timed_out or not (request.out / _REPORT).is_file():
        if not (done.timed_out or request.selection or (request.out / _STARTED).exists()):
            return _without_specs(output)
        return RunResult(exit_code=done.exit_code, output=output, timed_out=done.timed_out)
    report = json.loads((request.out / _REPORT).read_bytes())
    judge = Judge(workspace, tools)
    broken = {
        project.from_root(file): _FOREIGN_FRAME.sub("", error)
        for file, error in report["broken"].items()
    }
    return RunResult(
        exit_code=done.exit_code,
        cases=tuple(_case(project.from_root(c["file"]), c, judge) for c in report["cases"]),
        broken=broken,
        output="\n".join((output, *broken.values())),
    )


def _without_specs(output: str) -> RunResult:
    """A project may have no specs yet, but one whose set-up fails must not pass for such a one."""
    if "No test files found" in output:
        return RunResult(exit_code=0, output=output)
    raise CovergenError(
        f"mocha ended before it looked for tests:\n{output[-2000:]}",
        "Make the project's own `mocha` command work, or set `mocha.command`.",
    )


def _case(spec: str, case: Mapping[str, Any], judge: Judge) -> CaseResult:
    failure = Failure(**case["failure"]) if case.get("failure") else None
    return CaseResult(
        spec=spec,
        name=" > ".join(case["titles"]),
        outcome=judge.outcome(spec, failure) if failure else case["status"],
        message=_FOREIGN_FRAME.sub("", failure.text) if failure else "",
        seconds=case["ms"] / 1000,
    )


def _table(project: Project, selection: Sequence[Selection]) -> dict[str, list[dict[str, Any]]]:
    whole = {part.spec for part in selection if not part.cases}
    table: dict[str, list[dict[str, Any]]] = {}
    for part in selection:
        cases = () if part.spec in whole else part.cases
        listed = table.setdefault(project.from_cwd(part.spec), [])
        listed += [{"name": case.name, "pattern": case.pattern} for case in cases]
    return table
