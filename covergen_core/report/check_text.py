"""What `check` found, for a terminal and for a coding agent."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from covergen_core.report.check_model import CheckFinding, CheckReport, RepoCheck
from covergen_core.report.wording import counted

_MOST_OF_A_KIND = 10
_MOST_NOTES = 8


def summary_lines(report: CheckReport) -> Iterator[str]:
    for repo in report.repos:
        shown = Counter[str]()
        for finding, lines in grouped(repo.findings):
            shown[finding.kind] += 1
            if shown[finding.kind] <= _MOST_OF_A_KIND:
                yield from _finding_lines(finding, lines)
        for kind, count in shown.items():
            if count > _MOST_OF_A_KIND:
                yield f"{kind}  {count - _MOST_OF_A_KIND} more, which --json lists"
        yield from (f"not judged  {note}" for note in repo.not_judged[:_MOST_NOTES])
        if more := len(repo.not_judged[_MOST_NOTES:]):
            yield f"not judged  {more} more, which --json lists"
        yield f"{repo.name}: {repo.error or figures(repo)}"
    yield conclusion(report)


def figures(repo: RepoCheck) -> str:
    said, files = [], repo.coverage.values()
    if repo.cases:
        proven = sum(c.on_old_code == "fails" and c.verdict.accepted for c in repo.cases)
        said.append(
            f"{counted(len(repo.cases), 'new or changed case')}, {proven} proven on the old code"
        )
    if total := sum(len(file.lines) for file in files):
        said.append(f"{sum(len(f.covered) for f in files)} of {counted(total, 'changed line')} run")
    if repo.score.tried:
        said.append(
            f"{repo.score.killed} of {counted(repo.score.tried, 'bug')} planted there caught"
        )
    return "; ".join(said) or "no new case or changed line was judged"


def conclusion(report: CheckReport) -> str:
    if not report.repos:
        return f"No code has changed since {report.ref}."
    if count := len(report.blocking):
        return f"Blocked by {counted(count, 'finding')}."
    unfinished = report.aborted_by or any(repo.error or repo.not_judged for repo in report.repos)
    return "Nothing that was judged blocks." if unfinished else "Nothing blocks."


def grouped(findings: Sequence[CheckFinding]) -> list[tuple[CheckFinding, range]]:
    """Uncovered lines that follow one another are one finding."""
    groups: list[tuple[CheckFinding, range]] = []
    for each in findings:
        first, lines = groups[-1] if groups else (each, range(0))
        alike = (first.kind, first.path) == ("uncovered", each.path) and each.kind == first.kind
        if alike and lines and each.line <= lines.stop + 1:
            more = replace(first, message=f"{first.message.removesuffix(' and on')} and on")
            groups[-1] = more, range(lines.start, each.line + 1)
        else:
            groups.append((each, range(each.line, each.line + 1)))
    return groups


def place(finding: CheckFinding, lines: range) -> str:
    return f"{finding.path}:{lines[0]}{f'-{lines[-1]}' if len(lines) > 1 else ''}"


def _finding_lines(finding: CheckFinding, lines: range) -> Iterator[str]:
    kind = f"{finding.kind} (blocks)" if finding.blocking else finding.kind
    name = f" [{finding.mutant_id}]" if finding.mutant_id else ""
    yield f"{kind}  {place(finding, lines)}: {finding.message}{name}"
    if finding.diff:
        yield textwrap.indent(finding.diff, "    ")
