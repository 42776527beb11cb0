"""The page of `run`, `sweep`, `merge` and `gate`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from covergen_core.coverage.model import Coverage, Totals, totals
from covergen_core.gaps.model import Gaps
from covergen_core.gate.model import Status
from covergen_core.report.html.bugs import bugs_of
from covergen_core.report.html.page import (
    CoverageChange,
    Figure,
    Page,
    RepoRow,
    Step,
    TestCard,
    percent,
)
from covergen_core.report.html.sources import MeasuredRepo, file_rows
from covergen_core.report.model import CandidateResult, RepoResult, Report
from covergen_core.report.wording import ON_OLD_CODE, counted, duration, effects, spent

STEPS: dict[str, tuple[Status, ...]] = {
    "Could be judged": ("error", "frozen"),
    "Keep the rules": ("rule_violation",),
    "Build": ("build_failed",),
    "Pass every time": ("timeout", "test_failed", "flaky"),
    "Harm no other test": ("pollutes",),
    "Add coverage": ("no_coverage_gain",),
    "Catch planted bugs": ("tautological", "weak_assertions"),
    "Pass the repo's checks": ("validate_failed",),
}
_OUTPUT_SHOWN = 4000


def verdicts_page(report: Report, command: str) -> Page:
    several = len(report.repos) > 1
    measured = [
        MeasuredRepo(
            Gaps(repo.root, repo.after or repo.before), repo.before, f"{repo.name}: " * several
        )
        for repo in report.repos
    ]
    tests = [
        card(candidate, files)
        for repo, files in zip(report.repos, measured, strict=True)
        for candidate in repo.candidates
    ]
    facts = [
        f"{report.started:%Y-%m-%d %H:%M %Z}",
        duration((report.ended - report.started).total_seconds()),
        spent(report.spending) if report.spending.usage.total else "",
        "dry run: no test was written" if report.dry_run else "",
    ]
    return Page(
        command=command,
        title=report.repos[0].name if len(report.repos) == 1 else counted(len(measured), "repo"),
        facts=[*filter(None, facts)],
        figures=_figures(report, measured),
        notices=[*_notices(report)],
        repos=[_row(repo, files) for repo, files in zip(report.repos, measured, strict=True)],
        steps_title="Candidates left after each step",
        steps=_steps([each.verdict.status for repo in report.repos for each in repo.candidates]),
        tests=sorted(tests, key=lambda card: (card.tone == "good") == (command == "gate")),
        file_count=sum(len(files.now.coverage) for files in measured),
        files=file_rows(measured),
        compares=True,
    )


def _figures(report: Report, measured: Sequence[MeasuredRepo]) -> list[Figure]:
    before = _summed([repo.before for repo in report.repos])
    after = _summed([files.now.coverage for files in measured])
    gained = [len(files.gained(path)) for files in measured for path in files.now.coverage]
    offered, score = sum(len(repo.candidates) for repo in report.repos), report.score
    sampled = [
        Figure(
            "Bugs caught in the targeted files",
            str(now),
            f"{repo.name}: {now.tried} tried",
            str(was),
        )
        for repo in report.repos
        for was, now in filter(None, [repo.file_score])
    ]
    return [
        *sampled,
        Figure(
            "Line coverage",
            percent(after) if after.total else "none",
            f"{after.covered:,} of {counted(after.total, 'line')}",
            was=percent(before) if before != after else "",
        ),
        Figure(
            "Newly covered lines",
            f"{sum(gained):,}",
            f"in {counted(sum(map(bool, gained)), 'file')}",
        ),
        Figure("Accepted", f"{report.accepted:,}", f"of {counted(offered, 'candidate')}"),
        Figure(
            "Planted bugs caught", f"{score.killed:,}", f"of {score.tried:,}, by accepted tests"
        ),
    ]


def _summed(parts: Sequence[Coverage]) -> Totals:
    return totals({f"{n}/{path}": part[path] for n, part in enumerate(parts) for path in part})


def _notices(report: Report) -> Iterator[str]:
    if report.aborted_by:
        yield f"Stopped early by {report.aborted_by}."
    if report.ceiling_hit:
        yield f"Stopped at the ceiling on {report.ceiling_hit}."
    for repo in report.repos:
        said = [repo.reason, *repo.notes, *(f"pull request {url}" for url in repo.pr_urls)]
        if repo.fast:
            said.append("only the related specs ran, so the coverage is theirs alone.")
        said += (
            f"read first: {each.case or each.symbol or 'a test'} in {each.spec} {effects(kinds)}."
            for each in repo.accepted
            if (kinds := each.verdict.effects)
        )
        if repo.already_failing:
            said.append(f"these failed already: {'; '.join(repo.already_failing)}")
        yield from (f"{repo.name}: {text}" for text in said if text)


def _row(repo: RepoResult, files: MeasuredRepo) -> RepoRow:
    said = [repo.runner, f"{len(repo.accepted)} of {len(repo.candidates)} accepted"]
    if repo.status != "ran":
        said[1] = repo.status
    if repo.hardening:
        before, after = (f"{score.killed} of {score.tried}" for score in repo.hardening)
        said.append(f"the suite caught {before} planted bugs, and now {after}")
    change = (
        CoverageChange(totals(files.now.coverage), totals(repo.before)) if repo.before else None
    )
    return RepoRow(repo.name, " · ".join(said), change)


def _steps(statuses: Sequence[Status]) -> list[Step]:
    counts, steps = Counter(statuses), [Step("Candidates", len(statuses))]
    for label, reasons in STEPS.items():
        fell = sum(counts[status] for status in reasons)
        if fell or "error" not in reasons:
            note = ", ".join(f"{counts[status]} {status}" for status in reasons if counts[status])
            steps.append(Step(label, steps[-1].left - fell, fell, note))
    return steps if statuses else []


def card(candidate: CandidateResult, files: MeasuredRepo) -> TestCard:
    verdict = candidate.verdict
    name = candidate.case or candidate.symbol
    remarks = [
        verdict.reason,
        ON_OLD_CODE.get(candidate.on_old_code or ""),
        f"It {effects(verdict.effects)}." if verdict.effects else None,
        *(f"Possible bug: {text}" for text in candidate.possible_bugs),
        *(f"Warning: {text}" for text in verdict.warnings),
    ]
    return TestCard(
        name=name or candidate.spec,
        place=files.label + candidate.spec if name else files.label.removesuffix(": "),
        status=verdict.status,
        tone="good" if verdict.accepted else "warn" if verdict.status == "error" else "bad",
        text=candidate.text,
        bugs=bugs_of(verdict.trials, files),
        summary=counted(verdict.gain.line_count, "new line") if verdict.gain else "",
        remarks=[*filter(None, remarks)],
        output=verdict.detail.strip()[-_OUTPUT_SHOWN:],
    )
