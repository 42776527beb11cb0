"""Reads bun's JUnit report."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache

from covergen_adapters.languages.javascript.arranging import expected_to_fail
from covergen_adapters.node.failures import Failure, Judge
from covergen_adapters.node.stand_ins import is_selected
from covergen_core.api import (
    CaseResult,
    Completed,
    JUnitCase,
    Outcome,
    RunRequest,
    RunResult,
    Tools,
    Workspace,
)

REPORT = "junit.xml"
_OUTSIDE_ANY_CASE = "(unhandled error)"
_HOOK = "(unnamed)"
_RELATIVE_FRAME = re.compile(r"^(\s+at (?:.*? \()?)(?!/|\w+:\w)(.+:\d+:\d+\)?)$", re.M)


def result_of(
    workspace: Workspace, request: RunRequest, done: Completed, tools: Tools, moved: Collection[str]
) -> RunResult:
    """`moved` are the specs whose cases did not run from the lines that they are written on."""
    judge = Judge(workspace, tools)

    @cache
    def inverted(spec: str) -> list[range]:
        file = workspace.root / spec
        data = file.read_bytes() if file.is_file() else b""
        return expected_to_fail(tools.parse(spec, data)) if b".fail" in data else []

    cases, broken = [], {}
    for case in tools.junit(request.out / REPORT):
        if case.retried and request.selection:  # A case on trial must pass its first try.
            case = replace(case, status="failure")
        spec = workspace.project.from_root(case.file)
        name = " > ".join((*case.suites[1:], case.name))
        line = None if spec in moved else case.line
        if case.name == _OUTSIDE_ANY_CASE and case.line is None:
            broken[spec] = case.message
            continue
        outcome = _outcome(workspace, judge, spec, case)
        if outcome == "passed" and any(line in lines for lines in inverted(spec)):
            outcome = "skipped"
        if case.name == _HOOK or is_selected(request, spec, name, line):
            message = _text(case) if case.status in ("failure", "error") else ""
            cases.append(
                CaseResult(
                    spec=spec,
                    name=name,
                    outcome=outcome,
                    message=message,
                    seconds=case.seconds,
                    line=line,
                )
            )
    # In older versions, a spec that does not load is missing from the report.
    if done.exit_code and not broken and "# Unhandled error between tests" in done.stderr:
        silent = {part.spec for part in request.selection} - {case.spec for case in cases}
        broken = dict.fromkeys(sorted(silent), done.stderr)
    return RunResult(
        exit_code=done.exit_code,
        cases=tuple(cases),
        broken=broken,
        output=done.output,
        timed_out=done.timed_out,
    )


def _outcome(workspace: Workspace, judge: Judge, spec: str, case: JUnitCase) -> Outcome:
    if case.status in ("passed", "skipped"):
        return "passed" if case.status == "passed" else "skipped"
    folder = posixpath.normpath(workspace.visible(workspace.root / workspace.project.cwd))
    stack = _RELATIVE_FRAME.sub(lambda frame: f"{frame[1]}{folder}/{frame[2]}", case.message)
    if "Received promise that rejected" in case.message:
        return "crashed"
    if "Received promise that resolved" in case.message:
        return "failed"
    return judge.outcome(spec, Failure(case.type, case.message, stack))


def _text(case: JUnitCase) -> str:
    """The report gives the message, and then the error's class with the message again."""
    start = case.message.find(f"\n{case.type}: ")
    return case.message[start + 1 :]
