"""The page of `audit`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from covergen_core.gaps.model import source_text
from covergen_core.gaps.source_check import ParseSource
from covergen_core.report.audit_model import AuditReport, AuditVerdict, CaseAudit, RepoAudit
from covergen_core.report.html.bugs import bugs_of
from covergen_core.report.html.page import Figure, Page, RepoRow, Step, TestCard
from covergen_core.report.wording import counted, duration

_STEPS: dict[AuditVerdict, str] = {
    "weak_static": "Assert something",
    "weak_dynamic": "Catch planted bugs",
    "redundant": "Repeat no other case",
}
_LEFT_OUT_SHOWN = 5

_CaseTexts = Callable[[Path], dict[int, str]]


def audit_page(report: AuditReport, parse: ParseSource) -> Page:
    texts = lru_cache(None)(lambda spec: _texts_by_line(spec, parse))
    cases = [(repo, case) for repo in report.repos for case in repo.cases]
    flagged = sum(len(repo.flagged) for repo in report.repos)
    removable = sum(len(repo.removable) for repo in report.repos)
    saved = sum(repo.saved_seconds for repo in report.repos)
    killed, tried = sum(case.killed for _, case in cases), sum(case.tried for _, case in cases)
    steps = [Step("Cases", len(cases))]
    for verdict, label in _STEPS.items():
        fell = sum(repo.counts[verdict] for repo in report.repos)
        steps.append(Step(label, steps[-1].left - fell, fell, f"{fell} {verdict}" if fell else ""))
    several = len(report.repos) > 1
    return Page(
        command="audit --deep" if report.deep else "audit",
        title=report.repos[0].name
        if len(report.repos) == 1
        else counted(len(report.repos), "repo"),
        facts=[
            f"{report.started:%Y-%m-%d %H:%M %Z}",
            duration((report.ended - report.started).total_seconds()),
        ],
        figures=[
            Figure("Flagged", f"{flagged:,}", f"of {counted(len(cases), 'case')}"),
            Figure("Safe to remove", f"{removable:,}", f"which saves {duration(saved)} a run"),
            Figure("Planted bugs caught", f"{killed:,}", f"of {tried:,}"),
        ],
        notices=[*_notices(report)],
        repos=[
            RepoRow(r.name, f"{r.runner} · {len(r.flagged)} of {len(r.cases)} flagged", None)
            for r in report.repos
        ],
        steps_title="Cases left after each step",
        steps=steps if cases else [],
        tests=[
            _card(repo, case, texts, f"{repo.name}: " * several)
            for repo, case in sorted(cases, key=lambda each: not each[1].flagged)
        ],
    )


def _notices(report: AuditReport) -> Iterator[str]:
    if report.aborted_by:
        yield f"Stopped early by {report.aborted_by}."
    for repo in report.repos:
        said = [repo.reason, *repo.notes, repo.pr_url and f"pull request {repo.pr_url}"]
        for each in repo.left_out[:_LEFT_OUT_SHOWN]:
            said.append(f"no verdict on {f'{each.spec} {each.case}'.strip()}: {each.reason}")
        if (more := len(repo.left_out) - _LEFT_OUT_SHOWN) > 0:
            said.append(f"{more} more have no verdict.")
        yield from (f"{repo.name}: {text}" for text in said if text)


def _card(repo: RepoAudit, case: CaseAudit, texts: _CaseTexts, label: str) -> TestCard:
    return TestCard(
        name=case.case,
        place=f"{label}{case.spec}:{case.line}",
        status=case.verdict,
        tone="bad" if case.flagged else "good" if case.judged else "plain",
        text=texts(repo.root / case.spec).get(case.line, ""),
        bugs=bugs_of(case.trials),
        summary="safe to remove" if case.removable else "",
        remarks=[*filter(None, [case.reason, case.stays_because])],
    )


def _texts_by_line(spec: Path, parse: ParseSource) -> dict[int, str]:
    parsed = parse(spec.name, source_text(spec) or "")
    if parsed is None:
        return {}
    language, document = parsed
    rows, texts = document.text.split("\n"), {}
    for case in language.cases(document):
        texts.update(dict.fromkeys(case.lines, "\n".join(rows[line - 1] for line in case.lines)))
    return texts
