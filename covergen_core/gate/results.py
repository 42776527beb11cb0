"""Reads a run: which results belong to which cases, and whether it was a pass."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from covergen_core.api import Case, CaseResult, RunResult, Selection
from covergen_core.execution.output import gist, plain
from covergen_core.gate.model import Candidate, Rejection


def case_of(name: str, line: int | None, cases: Sequence[Case]) -> Case | None:
    """The written case that a result came from: by name, else by line, else by pattern."""
    return (
        next((case for case in cases if case.name == name), None)
        or next((case for case in cases if line in case.lines), None)
        or next((case for case in cases if case.is_reported_as(name)), None)
    )


def results_by_case(
    result: RunResult, selection: Selection, written: Sequence[Case]
) -> dict[str, list[CaseResult]]:
    """The selection's own results. `written` is every case in the spec, selected or not."""
    wanted = {case.name for case in selection.cases}
    found: dict[str, list[CaseResult]] = {}
    for each in result.cases:
        if each.spec != selection.spec:
            continue
        case = case_of(each.name, each.line, written)
        if not wanted:
            found.setdefault(case.name if case else each.name, []).append(each)
        elif case := case if case and case.name in wanted else _shadowed(each, case, selection):
            found.setdefault(case.name, []).append(each)
    return found


def _shadowed(result: CaseResult, match: Case | None, selection: Selection) -> Case | None:
    """A selected case, where another case's loose pattern merely came first."""
    if match and (match.name == result.name or result.line in match.lines):
        return None
    return case_of(result.name, result.line, selection.cases)


def is_failure(result: CaseResult) -> bool:
    return result.outcome not in ("passed", "skipped")


def build_error(spec: str, result: RunResult) -> str | None:
    own = [result.broken[each] for each in (spec, "") if each in result.broken]
    # A compiler may report the error under another spec of the same package.
    errors = own or ([] if result.cases else list(result.broken.values()))
    return (plain(errors[0]) or plain(result.output) or "no output") if errors else None


def cases_named_in(output: str, spec: str, cases: Sequence[Case]) -> list[Case]:
    """Those whose lines a compiler complains of."""
    name = re.escape(spec.rpartition("/")[2])
    lines = {int(number) for number in re.findall(rf"{name}(?:[:(]|\", line )(\d+)", output)}
    return [case for case in cases if lines.intersection(case.lines)]


def fault_in(
    result: RunResult, candidate: Candidate, selection: Selection, written: Sequence[Case]
) -> Rejection | None:
    """Why this run is not a pass of the selection, if it is not."""
    by_case = results_by_case(result, selection, written)
    failed = {name: bad for name, all_ in by_case.items() if (bad := [*filter(is_failure, all_)])}
    if failed:
        name, (first, *_) = next(iter(failed.items()))
        detail = "\n\n".join(f"{r.name}\n{plain(r.message)}" for rs in failed.values() for r in rs)
        each_why = {name: f"it fails: {gist(bad[0].message)}" for name, bad in failed.items()}
        return Rejection("test_failed", f"`{name}` fails: {gist(first.message)}", detail, each_why)
    passed = {name for name, all_ in by_case.items() if any(r.outcome == "passed" for r in all_)}
    idle = [case.name for case in selection.cases if case.name not in passed]
    if passed and not (idle and candidate.policy.judges_each_case):
        if result.exit_code and not any(map(is_failure, result.cases)):
            reason = (
                f"its cases pass, but the runner exits {result.exit_code}: {gist(result.output)}"
            )
            return Rejection("test_failed", reason, plain(result.output))
        return None
    if by_case and all(name in by_case for name in idle):
        reason = "no-skipped-tests: it is skipped, or expected to fail, so it checks nothing"
        return Rejection("rule_violation", reason, bad_cases=idle)
    reason = (
        f"{f'`{idle[0]}` was never reported' if passed else 'no test ran'}: the process ended "
        f"early (exit code {result.exit_code}), or the runner does not collect it"
    )
    return Rejection("test_failed", reason, plain(result.output), idle)


def as_flaky(fault: Rejection, when: str) -> Rejection:
    reason = f"it passes only sometimes. In {when}, {fault.reason}"
    return replace(fault, status="flaky", reason=reason)
