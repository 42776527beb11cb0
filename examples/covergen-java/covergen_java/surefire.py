"""Reads what Surefire reported."""

import re
from pathlib import Path

from covergen_core.api import (
    CaseResult,
    Completed,
    CovergenError,
    JUnitCase,
    Outcome,
    Project,
    RunResult,
    Tools,
)

MAIN, TEST = "src/main/java", "src/test/java"
_FRAME = re.compile(r"^\s*at (?:\S+/)?([\w.]+?)(?:\$[\w$]*)?\.[\w$<>]+\(", re.MULTILINE)


def class_of(project: Project, spec: str) -> str:
    local = project.from_cwd(spec).removeprefix(f"{TEST}/")
    return local.removesuffix(".java").replace("/", ".")


def read_result(project: Project, done: Completed, reports: Path, tools: Tools) -> RunResult:
    found = [case for file in sorted(reports.glob("TEST-*.xml")) for case in tools.junit(file)]
    if not found and "in offline mode" in done.output:
        raise CovergenError(done.output[-1000:], "Run `mvn test` once, to fetch what it needs.")
    compiles = bool(found) or "COMPILATION ERROR" not in done.output
    return RunResult(
        exit_code=done.exit_code,
        cases=tuple(_case(project, each) for each in found),
        broken={} if compiles else {"": done.stdout.partition("COMPILATION ERROR :")[2]},
        output=done.output,
        timed_out=done.timed_out,
    )


def _case(project: Project, case: JUnitCase) -> CaseResult:
    classes = case.classname.rpartition(".")[2].split("$")
    return CaseResult(
        spec=_file_of(project, TEST, case.classname.partition("$")[0]),
        name=" > ".join([*classes, case.name]),
        outcome=_outcome(project, case),
        message=case.message,
        seconds=case.seconds,
    )


def _outcome(project: Project, case: JUnitCase) -> Outcome:
    if case.status == "passed":
        return "passed"
    if case.status == "skipped":
        return "skipped"
    if "Unexpected exception type thrown" in case.message:
        return "wrong_error"
    if case.status == "error" or "Unexpected exception thrown" in case.message:
        return "crashed"
    # Surefire calls any AssertionError a failure, even that of an `assert` in a source.
    thrower = _FRAME.search(case.message)
    in_source = thrower and _file_of(project, MAIN, thrower[1]) in project.sources
    return "crashed" if in_source else "failed"


def _file_of(project: Project, folder: str, name: str) -> str:
    return project.from_root(f"{folder}/{name.replace('.', '/')}.java")
