"""Reads what PHPUnit reported."""

import re
from pathlib import Path

from covergen_core.api import (
    CaseResult,
    Completed,
    JUnitCase,
    Outcome,
    RunResult,
    Tools,
    Workspace,
)

_RISKY = tuple(
    f"PHPUnit\\Framework\\{name}"
    for name in (
        *("RiskyTestError", "OutputError", "UnintentionallyCoveredCodeError"),
        *("MissingCoversAnnotationException", "CoveredCodeNotExecutedException"),
    )
)
_WRONG_ERROR = re.compile(
    r"^Failed asserting that (exception of type \S+ matches|exception message"
    r"|\S+ is equal to expected exception code)",
    re.MULTILINE,
)


def class_of(file: Path) -> str:
    """The full name of the class that is named after its file."""
    text = file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
    found = re.search(r"^(?:<\?php.*?)?\s*namespace\s+([\w\\]+)", text, re.MULTILINE)
    return f"{found[1]}\\{file.stem}" if found else file.stem


def read_result(workspace: Workspace, done: Completed, report: Path, tools: Tools) -> RunResult:
    found = tools.junit(report)
    # A data provider that raises is reported as a case with no class.
    broken = {
        workspace.relative(case.file) or "": _message(case)
        for case in found
        if not case.classname and case.status == "error"
    }
    # PHPUnit opens the report once every spec has loaded.
    if not (report.exists() or done.ok or done.timed_out):
        named = re.search(r"/\S+Test\.php", done.output)
        broken[(named and workspace.relative(named[0])) or ""] = done.output
    return RunResult(
        exit_code=done.exit_code,
        cases=tuple(
            CaseResult(
                spec=workspace.relative(case.file) or case.file,
                name=f"{case.classname.rpartition('.')[2]} > {case.name}",
                outcome=_outcome(case),
                message=_message(case),
                seconds=case.seconds,
            )
            for case in found
            if case.classname
        ),
        broken=broken,
        output=done.output,
        timed_out=done.timed_out,
    )


def _message(case: JUnitCase) -> str:
    """Less its first line, which only repeats the case's name."""
    return case.message.partition("\n")[2] or case.message


def _outcome(case: JUnitCase) -> Outcome:
    if case.status == "skipped":
        return "skipped"
    # A risky case, such as one that checks nothing, has passed but is logged as an error.
    if case.status == "passed" or case.type in _RISKY:
        return "passed"
    if case.status == "error":
        return "crashed"
    if _WRONG_ERROR.search(case.message):
        return "wrong_error"
    # PHPUnit turns an AssertionError, such as that of an `assert` in a source, into a failure.
    converted = re.search(r" in \S+:\d+$", case.message, re.MULTILINE)
    return "crashed" if converted and case.type.endswith("AssertionFailedError") else "failed"
