"""What the tools say: short plain text, since each word takes up an agent's context."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from covergen_core.gaps.model import Gaps, rows_of, source_text
from covergen_core.gaps.source_check import ParseSource
from covergen_core.gate.model import Verdict
from covergen_core.mutation.selection import describe
from covergen_core.report.gaps_text import summary, text_pieces
from covergen_core.report.model import CandidateResult, RepoResult
from covergen_core.report.wording import counted
from covergen_core.syntax.inert import printable

_LONGEST_ROW = 240
_MOST_MISSES = 8
_MOST_DETAIL = 1200
_MOST_IN_FULL = 20
_SPEAK_FOR_THEMSELVES = ("accepted", "no_coverage_gain", "tautological", "weak_assertions")


def gaps_answer(
    gaps: Gaps, parse: ParseSource, *, branches: bool, offset: int, limit: int
) -> list[str]:
    """One page of the lines, each under the name of its function."""
    rows = list(islice(_headed_rows(gaps, parse, branches), offset, offset + limit + 1))
    answer, last = [summary(gaps)], None
    for heading, row in rows[:limit]:
        answer += [_cut(row)] if heading == last else [heading, _cut(row)]
        last = heading
    if len(rows) > limit:
        answer.append(f"More follow: pass offset={offset + limit}, or narrow it with `paths`.")
    return answer


def gate_answer(results: Sequence[RepoResult], root: Path) -> list[str]:
    """The rejected tests come first. Paths are from `root`."""
    judged = [(repo, each) for repo in results for each in repo.candidates]
    judged.sort(key=lambda entry: entry[1].verdict.accepted)
    accepted = sum(len(repo.accepted) for repo in results)
    answer = [f"{accepted} of {len(judged)} accepted."]
    for index, (repo, each) in enumerate(judged):
        spec = os.path.relpath(repo.root / each.spec, root)
        answer.append(_cut(_headline(spec, each), 3 * _LONGEST_ROW))
        if index < _MOST_IN_FULL:
            answer += _evidence(root, repo, each.verdict)
    return answer


def _headed_rows(gaps: Gaps, parse: ParseSource, branches: bool) -> Iterator[tuple[str, str]]:
    for piece in text_pieces(gaps, branches=branches, parse=parse):
        heading, *rows = piece.rstrip("\n").split("\n")
        yield from ((heading, row) for row in rows)


def _headline(spec: str, candidate: CandidateResult) -> str:
    verdict = candidate.verdict
    name = " > ".join(filter(None, [spec, candidate.case]))
    gained = counted(verdict.gain.line_count, "new line")
    said = verdict.reason or f"{gained}, {verdict.killed} of {verdict.tried} planted bugs caught"
    return printable(f"{verdict.status} {name}: {said}")


def _evidence(root: Path, repo: RepoResult, verdict: Verdict) -> Iterator[str]:
    missed = [trial for trial in verdict.trials if trial.outcome == "survived"]
    for trial in missed[:_MOST_MISSES]:
        source = os.path.relpath(repo.root / trial.mutant.source, root)
        rows = rows_of(source_text(root / source) or "")
        code = rows[trial.line - 1].strip() if trial.line <= len(rows) else ""
        yield _cut(printable(f"  missed {source}:{trial.line}: {code}"))
        yield printable(f"    {describe(trial.mutant)}")
    if len(missed) > _MOST_MISSES:
        yield f"  and {len(missed) - _MOST_MISSES} more missed"
    yield from (_cut(printable(f"  warning: {each}")) for each in verdict.warnings[:_MOST_MISSES])
    if verdict.status not in _SPEAK_FOR_THEMSELVES:
        detail = verdict.detail.strip()[-_MOST_DETAIL:]
        yield from (printable(f"  | {row}") for row in detail.splitlines() if row.strip())


def _cut(text: str, most: int = _LONGEST_ROW) -> str:
    return text if len(text) <= most else f"{text[:most]} [cut]"
