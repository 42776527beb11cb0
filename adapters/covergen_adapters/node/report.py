"""Reads the report that the jest and vitest drivers both write."""

from __future__ import annotations

import json
import re
from typing import Any

from covergen_adapters.node.failures import Failure, Judge
from covergen_adapters.node.plan import REPORT
from covergen_core.api import (
    CaseResult,
    Completed,
    CovergenError,
    Outcome,
    RunRequest,
    RunResult,
    Tools,
    Workspace,
)

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FOREIGN_FRAME = re.compile(r"\n\s+at .*(node_modules|node:|<anonymous>\)).*")


def require_start(runner: str, request: RunRequest, done: Completed) -> None:
    """A runner that cannot read its settings must not pass for a suite with no tests."""
    has_started = any((request.out / name).exists() for name in ("started", REPORT))
    if not (has_started or done.ok or done.timed_out or request.selection):
        raise CovergenError(
            f"{runner} ended before it looked for tests:\n{_readable(done.output)[-2000:]}",
            f"Make the project's own `{runner}` command work, or set `{runner}.command`.",
        )


def result_of(
    workspace: Workspace, request: RunRequest, done: Completed, tools: Tools
) -> RunResult:
    try:
        report = json.loads((request.out / REPORT).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return RunResult(exit_code=done.exit_code, output=done.output, timed_out=done.timed_out)
    judge = Judge(workspace, tools)
    cases: list[CaseResult] = []
    broken: dict[str, str] = {}
    for entry in report["specs"]:
        spec = workspace.relative(entry["file"]) or entry["file"]
        if entry["error"] and not entry["cases"]:
            broken[spec] = _readable(entry["error"])
        results = (_case(spec, case, request, judge) for case in entry["cases"])
        cases += [result for result in results if _was_asked_for(result, request)]
    problems = [*report["errors"], *(entry["error"] for entry in report["specs"])]
    problems += [f"{case.name}: {case.message}" for case in cases if case.message]
    return RunResult(
        exit_code=done.exit_code,
        cases=tuple(cases),
        broken=broken,
        output=_readable("\n".join(filter(None, (done.output, *problems)))),
        timed_out=done.timed_out,
    )


def _case(spec: str, case: dict[str, Any], request: RunRequest, judge: Judge) -> CaseResult:
    failures = [
        Failure(error["name"], _COLOUR.sub("", error["message"]), error["stack"], error["matcher"])
        for error in case["errors"]
    ]
    outcome: Outcome = case["status"]
    # A pass on a second try will do for the project's own suite, but not for a case on trial.
    if outcome == "failed" or (case["retried"] and request.selection):
        outcome = judge.outcome(spec, failures[0]) if failures else "crashed"
    message = "\n".join(failure.text for failure in failures) or "It passed only when retried."
    return CaseResult(
        spec=spec,
        name=" > ".join(case["titles"]),
        outcome=outcome,
        message="" if outcome in ("passed", "skipped") else _readable(message),
        seconds=case["ms"] / 1000,
    )


def _was_asked_for(result: CaseResult, request: RunRequest) -> bool:
    """Both runners list the cases that a name filter left out, as skipped."""
    if result.outcome == "passed" or not request.selection:
        return True
    return any(
        not part.cases or any(case.is_reported_as(result.name) for case in part.cases)
        for part in request.selection
        if part.spec == result.spec
    )


def _readable(text: str) -> str:
    return _FOREIGN_FRAME.sub("", _COLOUR.sub("", text)).strip()
