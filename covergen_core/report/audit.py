"""An audit as JSON, as lines for a terminal, and as the body of a pull request."""

from __future__ import annotations

from collections.abc import Iterator

from covergen_core.report.as_json import VERSION, Json, milliseconds, moment, mutant_json
from covergen_core.report.audit_model import AuditReport, CaseAudit, RepoAudit
from covergen_core.report.markdown import rendered
from covergen_core.report.wording import counted, duration

_LEFT_OUT_SHOWN = 5
_MOST_ROWS = 100


def audit_json(report: AuditReport) -> Json:
    return {
        "version": VERSION,
        "startedAt": moment(report.started),
        "endedAt": moment(report.ended),
        "durationMs": milliseconds((report.ended - report.started).total_seconds()),
        "deep": report.deep,
        **({"abortedBy": report.aborted_by} if report.aborted_by else {}),
        "repos": [_repo_json(repo) for repo in report.repos],
    }


def audit_lines(report: AuditReport) -> Iterator[str]:
    for repo in report.repos:
        for case in repo.flagged:
            yield f"{case.verdict}  {case.spec}:{case.line} {case.case} ({cost(case.seconds)})"
            yield f"  {case.reason}"
            if case.removable:
                yield "  removable: the suite passes without it, and covers the same lines"
            elif case.stays_because:
                yield f"  stays: {case.stays_because}"
        for each in repo.left_out[:_LEFT_OUT_SHOWN]:
            yield f"left out  {each.spec} {each.case}".rstrip() + f": {each.reason}"
        yield f"{repo.name}: {repo.reason if repo.reason and not repo.cases else _summary(repo)}"
        yield from (f"{repo.name}: {note}" for note in (*repo.notes, repo.pr_url) if note)
    if report.aborted_by:
        yield f"{report.aborted_by} cut the audit short."


def removal_title(repo: RepoAudit) -> str:
    cases = counted(len(repo.removable), "test")
    return f"covergen: remove {cases} that caught no planted bug in {repo.name}"


def removal_markdown(repo: RepoAudit) -> str:
    stays = [case for case in repo.flagged if not case.removable]
    title = removal_title(repo)
    return rendered("audit.md.j2", repo=repo, title=title, stays=stays, cost=cost, most=_MOST_ROWS)


def cost(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else duration(seconds)


def _summary(repo: RepoAudit) -> str:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in repo.counts.items() if count)
    parts = [f"{counted(len(repo.cases), 'case')} in {duration(repo.seconds)}: {counts or 'none'}"]
    if unjudged := sum(not case.judged for case in repo.cases):
        parts.append(f"{unjudged} kept for lack of evidence")
    if repo.left_out:
        parts.append(f"{len(repo.left_out)} left out")
    if repo.removable:
        parts.append(f"{len(repo.removable)} removable, saving {cost(repo.saved_seconds)}")
    return "; ".join(parts)


def _repo_json(repo: RepoAudit) -> Json:
    return {
        "repo": repo.name,
        "runner": repo.runner,
        "status": repo.status,
        "reason": repo.reason,
        "durationMs": milliseconds(repo.seconds),
        "counts": repo.counts,
        "removable": len(repo.removable),
        "savingsMs": milliseconds(repo.saved_seconds),
        "prUrl": repo.pr_url,
        "notes": list(repo.notes),
        "cases": [_case_json(case) for case in repo.cases],
        "leftOut": [{"spec": e.spec, "case": e.case, "reason": e.reason} for e in repo.left_out],
    }


def _case_json(case: CaseAudit) -> Json:
    return {
        "spec": case.spec,
        "case": case.case,
        "line": case.line,
        "verdict": case.verdict,
        "reason": case.reason,
        "judged": case.judged,
        "durationMs": round(case.seconds * 1000, 2),
        "assertions": list(case.assertions),
        "mutants": [mutant_json(trial) for trial in case.trials],
        "exhaustive": case.exhaustive,
        "removable": case.removable,
        "staysBecause": case.stays_because,
    }
