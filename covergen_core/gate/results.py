"""Reads a run: which results belong to which cases, and what they said."""

from __future__ import annotations

import re
from collections.abc import Sequence

from covergen_core.api import Case, CaseResult, RunResult, Selection
from covergen_core.gate.model import Candidate

_GIST_LENGTH = 240
_TELLING = re.compile(r"error|fail|panic|cannot|undefined|expected", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def case_of(result: CaseResult, cases: Sequence[Case]) -> Case | None:
    """The written case that a result came from: by name, else by line, else by pattern."""
    return (
        next((case for case in cases if case.name == result.name), None)
        or next((case for case in cases if result.line in case.lines), None)
        or next((case for case in cases if case.is_reported_as(result.name)), None)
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
        case = case_of(each, written)
        if not wanted:
            found.setdefault(case.name if case else each.name, []).append(each)
        elif case := case if case and case.name in wanted else _shadowed(each, case, selection):
            found.setdefault(case.name, []).append(each)
    return found


def _shadowed(result: CaseResult, match: Case | None, selection: Selection) -> Case | None:
    """A selected case, where another case's loose pattern merely came first."""
    if match and (match.name == result.name or result.line in match.lines):
        return None
    return case_of(result, selection.cases)


def is_failure(result: CaseResult) -> bool:
    return result.outcome not in ("passed", "skipped")


def cases_named_in(output: str, candidate: Candidate) -> list[str]:
    """The cases whose lines a compiler or linter complains of."""
    name = re.escape(candidate.spec.rpartition("/")[2])
    lines = {int(number) for number in re.findall(rf"{name}(?:[:(]|\", line )(\d+)", output)}
    return [case.name for case in candidate.cases if lines.intersection(case.lines)]


def plain(output: str) -> str:
    return _COLOUR.sub("", output).strip()


def gist(output: str) -> str:
    """The one line of some output that says most."""
    lines = [line.strip() for line in plain(output).splitlines() if line.strip()]
    telling = (line for line in lines if _TELLING.search(line) and ":" in line.rstrip(":"))
    line = next(telling, lines[0] if lines else "no output")
    return line if len(line) <= _GIST_LENGTH else f"{line[:_GIST_LENGTH]}..."
