"""The page of `gaps`."""

from __future__ import annotations

from covergen_core.gaps.model import Gaps
from covergen_core.report.html.page import Figure, Page, percent
from covergen_core.report.html.sources import MeasuredRepo, file_rows
from covergen_core.report.wording import counted


def gaps_page(gaps: Gaps, verdict: str = "") -> Page:
    total, files = gaps.totals, gaps.coverage.values()
    with_gaps = sum(1 for file in files if file.uncovered)
    figures = [
        Figure(
            "Coverage of changed lines" if gaps.since else "Line coverage",
            percent(total) if total.total else "none",
            f"{total.covered:,} of {counted(total.total, 'line')}",
        ),
        Figure("Uncovered lines", f"{total.total - total.covered:,}", "that no test runs"),
        Figure("Files with gaps", f"{with_gaps:,}", f"of {counted(total.files, 'file')}"),
    ]
    if any(file.branches for file in files):
        untaken = sum(len(file.untaken) for file in files)
        figures.append(Figure("Branches not taken", f"{untaken:,}", "from lines that run"))
    stale = gaps.stale.intersection(gaps.coverage)
    notices = [
        verdict and f"Coverage is {percent(total)}. {verdict}",
        f"The report no longer fits {counted(len(stale), 'file')}." if stale else "",
    ]
    return Page(
        command="gaps",
        title=gaps.root.name,
        facts=[f"lines changed since {gaps.since}"] if gaps.since else [],
        figures=figures,
        notices=[*filter(None, notices)],
        file_count=total.files,
        files=file_rows([MeasuredRepo(gaps)]),
    )
