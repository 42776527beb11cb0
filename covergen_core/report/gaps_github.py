"""Gaps as GitHub Actions annotations, and as the Markdown of a step summary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from covergen_core.gaps.model import Gaps, file_entries
from covergen_core.report.gaps_text import entry_rows, summary
from covergen_core.report.github import annotation, escaped, fenced
from covergen_core.syntax.inert import printable

_MOST_SUMMARY_BYTES = 500_000  # GitHub drops a step's summary of over 1 MiB.
_MOST_LINES_QUOTED = 10
_MOST_LINES_OF_A_FILE = 200


def notices(gaps: Gaps, *, prefix: str, branches: bool, failed: bool) -> Iterator[str]:
    """One for each stretch of uncovered lines. `prefix` leads from the checkout to the root."""
    level = "error" if failed else "warning"
    for entry in file_entries(gaps):
        path = entry["path"]
        file = path if path in gaps.missing else prefix + path
        for stretch in _stretches(entry["uncovered"], sorted(gaps.coverage[path].lines)):
            yield _annotation(level, file, "Not covered by tests", stretch)
        for gap in entry["partialBranches"] if branches else ():
            yield _annotation("notice", file, "Branch not taken", [gap])


def step_summary(gaps: Gaps, *, branches: bool, verdict: str) -> str:
    heading = "Coverage of changed lines" if gaps.since else "Coverage"
    parts = [f"### {heading}\n\n{escaped(f'{summary(gaps)} {verdict}'.strip())}\n\n"]
    room, left_out = _MOST_SUMMARY_BYTES, 0
    for entry in file_entries(gaps):
        if rows := [row for _, row in entry_rows(entry, branches=branches)]:
            part = _section(entry, rows)
            room -= len(part.encode("utf-8", "replace"))
            parts += [part] if room > 0 else []
            left_out += room <= 0
    if left_out:
        parts.append(f"{left_out} more files have gaps. `covergen gaps` lists them all.\n\n")
    return "".join(parts)


def _section(entry: dict[str, Any], rows: Sequence[str]) -> str:
    more = len(rows) - _MOST_LINES_OF_A_FILE
    code = "\n".join([*rows[:_MOST_LINES_OF_A_FILE], *([f"and {more} more"] if more > 0 else [])])
    title = f"**{escaped(entry['path'])}**: {entry['covered']} of {entry['total']} covered"
    return f"{title}\n\n{fenced(code, 'text')}\n\n"


def _stretches(
    uncovered: Sequence[dict[str, Any]], measured: Sequence[int]
) -> list[list[dict[str, Any]]]:
    """Uncovered lines with no other measured line, and at most two lines at all, between them."""
    before = dict(zip(measured[1:], measured, strict=False))
    stretches: list[list[dict[str, Any]]] = []
    for gap in uncovered:
        last = stretches[-1][-1]["line"] if stretches else -1
        if before.get(gap["line"]) == last and gap["line"] - last <= 3:
            stretches[-1].append(gap)
        else:
            stretches.append([gap])
    return stretches


def _annotation(level: str, file: str, title: str, stretch: Sequence[dict[str, Any]]) -> str:
    first, last = stretch[0]["line"], stretch[-1]["line"]
    quoted = (
        f"line {gap['line']}: {printable((gap['code'] or '')[:200])}".removesuffix(": ")
        for gap in stretch[:_MOST_LINES_QUOTED]
    )
    return annotation(level, file, range(first, last + 1), title, "\n".join(quoted))
