"""Verdicts and checks as lines for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from covergen_core.api import Check
from covergen_core.mutation.selection import describe
from covergen_core.report.model import CandidateResult, Report
from covergen_core.report.wording import ON_OLD_CODE, counted, percent

_MISSES_SHOWN = 5
_BROKEN_RULE = re.compile(r"line (\d+): ([\w-]+): ")


def verdict_lines(report: Report) -> Iterator[str]:
    for repo in report.repos:
        for candidate in repo.candidates:
            yield from _candidate_lines(candidate)
        if repo.reason:
            yield f"{repo.name}: {repo.reason}"
        if repo.candidates:
            scope = " (related specs only)" if repo.fast else ""
            yield (
                f"{repo.name}: {len(repo.accepted)} of {len(repo.candidates)} accepted; "
                f"line coverage {percent(repo.before)} to {percent(repo.after)}{scope}"
            )


def check_lines(checks: Iterable[Check]) -> Iterator[str]:
    for check in checks:
        mark = "ok" if check.ok else "warning" if check.warning else "missing"
        yield f"  {mark:<8}{check.name}: {check.detail}".removesuffix(": ")
        if check.fix and not check.ok:
            yield f"  {'':<8}fix: {check.fix}"


def _candidate_lines(candidate: CandidateResult) -> Iterator[str]:
    verdict = candidate.verdict
    name = f"{candidate.spec} > {candidate.case}" if candidate.case else candidate.spec
    gained = counted(verdict.gain.line_count, "new line")
    summary = f"{gained}, {verdict.killed} of {verdict.tried} planted bugs caught"
    yield f"{verdict.status}  {name}: {verdict.reason or summary}"
    if candidate.on_old_code:
        yield f"  {ON_OLD_CODE[candidate.on_old_code]}"
    missed = [trial for trial in verdict.trials if trial.outcome == "survived"]
    for trial in missed[:_MISSES_SHOWN]:
        yield f"  missed  {trial.mutant.source}:{trial.line}: {describe(trial.mutant)}"
    if more := len(missed[_MISSES_SHOWN:]):
        yield f"  missed  {more} more, which --report lists"
    for warning in _once_a_rule(verdict.warnings):
        yield f"  warning  {warning}"


def _once_a_rule(warnings: Iterable[str]) -> Iterator[str]:
    """A rule that is broken on many lines would bury the other warnings."""
    alike: dict[str, list[tuple[str, str]]] = {}
    for warning in warnings:
        match = _BROKEN_RULE.match(warning)
        line, key = match.groups() if match else ("", warning)
        alike.setdefault(key, []).append((line, warning))
    for (first, warning), *rest in alike.values():
        lines = [*dict.fromkeys(line for line, _ in rest if line != first)]
        noun = "line" if len(lines) == 1 else "lines"
        yield f"{warning} (also on {noun} {', '.join(lines)})" if lines else warning
