"""The page of `check`."""

from __future__ import annotations

from covergen_core.gaps.model import Gaps
from covergen_core.report.check_model import TITLES, CheckFinding, CheckReport, RepoCheck
from covergen_core.report.check_text import conclusion, figures, grouped, place
from covergen_core.report.html.bugs import bugs_of
from covergen_core.report.html.of_verdicts import card
from covergen_core.report.html.page import Figure, Page, RepoRow, TestCard
from covergen_core.report.html.sources import MeasuredRepo, file_rows


def check_page(report: CheckReport) -> Page:
    repos, several = report.repos, len({repo.root for repo in report.repos}) > 1
    files = [MeasuredRepo(Gaps(r.root, r.coverage), label=f"{r.name}: " * several) for r in repos]
    cases = [case for repo in repos for case in repo.cases]
    proven = sum(case.on_old_code == "fails" and case.verdict.accepted for case in cases)
    killed, tried = sum(r.score.killed for r in repos), sum(r.score.tried for r in repos)
    cards = [
        _finding_card(finding, lines, repo, own)
        for repo, own in zip(repos, files, strict=True)
        for finding, lines in grouped(repo.findings)
        if finding.kind != "uncovered"
    ]
    cards += (
        card(case, own) for repo, own in zip(repos, files, strict=True) for case in repo.cases
    )
    return Page(
        command="check",
        title=conclusion(report),
        facts=[f"since {report.ref}", report.base[:12]],
        figures=[
            Figure("Findings that block", str(len(report.blocking))),
            Figure("Fail on the old code", str(proven), f"of {len(cases)} new or changed cases"),
            Figure("Bugs caught", str(killed), f"of {tried} planted on changed lines"),
        ],
        notices=[f"{repo.name}: not judged: {note}" for repo in repos for note in repo.not_judged],
        repos=[RepoRow(repo.name, repo.error or figures(repo), None) for repo in repos],
        tests=cards,
        file_count=sum(len(repo.coverage) for repo in repos),
        files=file_rows(files),
    )


def _finding_card(
    finding: CheckFinding, lines: range, repo: RepoCheck, files: MeasuredRepo
) -> TestCard:
    return TestCard(
        name=TITLES[finding.kind],
        place=place(finding, lines),
        status=finding.kind,
        tone="bad" if finding.blocking else "warn",
        text=finding.diff,
        bugs=bugs_of([t for t in repo.trials if t.mutant.id == finding.mutant_id], files),
        remarks=[finding.message],
    )
