"""The body of a pull request. Whatever came from the repo or a model stays text in it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from covergen_core.coverage.model import raised, totals
from covergen_core.mutation.selection import describe
from covergen_core.report import wording
from covergen_core.report.github import fenced
from covergen_core.report.model import CandidateResult, RepoResult, Report
from covergen_core.syntax.inert import printable, unlinked, unlinked_code

if TYPE_CHECKING:
    import jinja2

_MARKUP = re.compile(r"([\\`*_\[\]|~$])")


@dataclass(frozen=True)
class _Row:
    candidate: CandidateResult
    before: str
    after: str


def title(repo: RepoResult) -> str:
    return f"covergen: {wording.counted(len(repo.accepted), 'test')} accepted in {repo.name}"


def report_markdown(report: Report) -> str:
    return "\n\n".join(repo_markdown(report, repo) for repo in report.repos)


def repo_markdown(report: Report, repo: RepoResult, *, most_rows: int | None = None) -> str:
    """`most_rows` shortens each list, for a forge's size limit."""
    rejected = {
        status: [each for each in repo.candidates if each.verdict.status == status]
        for status in repo.rejected
    }
    body = rendered(
        "body.md.j2",
        report=report,
        repo=repo,
        title=title(repo),
        rows=_rows(repo),
        rejected=rejected,
        generators=sorted({each.generator for each in repo.accepted if each.generator}),
        most=most_rows,
    )
    for url in repo.pr_urls:  # The reader will want to open these, so they get no hidden break.
        body = body.replace(code(url), f"`{printable(url)}`")
    return body


def rendered(template: str, **values: object) -> str:
    body = _environment().get_template(template).render(**values)
    return re.sub(r"\n{3,}", "\n\n", body).strip()


def text(value: object) -> str:
    """One line of prose that cannot become markup, HTML, a mention or a reference."""
    line = _MARKUP.sub(r"\\\1", unlinked(str(value)))
    return line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def code(value: object) -> str:
    """A code span that is safe in a table's cell."""
    line = unlinked_code(str(value))
    if not line or re.search(r"[`|<@\\]", line):
        return text(value)
    return f"`{line}`"


def prose(value: object) -> str:
    """Text whose parts between backticks are code."""
    parts = str(value).split("`")
    if len(parts) % 2 == 0:
        return text(value)
    pieces = [
        code(part)
        if index % 2
        else f"{' ' * part[:1].isspace()}{text(part)}{' ' * part[-1:].isspace()}"
        for index, part in enumerate(parts)
    ]
    return " ".join("".join(pieces).split())


def _diff(value: str) -> str:
    rows = (f"{row[:1]} {unlinked_code(row[1:])}" for row in value.split("\n"))
    return fenced("\n".join(rows), "diff")


def _rows(repo: RepoResult) -> list[_Row]:
    """Before and after are of the test's source file."""
    rows, known = [], repo.before
    for candidate in repo.accepted:
        then, known = known, raised(known, candidate.verdict.ran)
        before, after = (
            wording.percent({p: f for p, f in coverage.items() if p == candidate.source})
            for coverage in (then, known)
        )
        rows.append(_Row(candidate, before, after))
    return rows


@cache
def _environment() -> jinja2.Environment:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("covergen_core.report"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(text=text, code=code, prose=prose, describe=describe, totals=totals)
    environment.filters.update(html=lambda value: escape(unlinked(str(value))), diff=_diff)
    environment.globals.update(wording=wording, counted=wording.counted)
    return environment
