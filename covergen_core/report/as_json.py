"""The JSON report of `run`, `sweep`, `merge` and `gate`."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from covergen_core.coverage.model import Coverage, totals
from covergen_core.gate.model import Trial
from covergen_core.report.model import CandidateResult, RepoResult, Report, Score, Spending

VERSION = 1
Json = dict[str, Any]


def report_json(report: Report) -> Json:
    return {
        "version": VERSION,
        "startedAt": moment(report.started),
        "endedAt": moment(report.ended),
        "durationMs": milliseconds((report.ended - report.started).total_seconds()),
        "dryRun": report.dry_run,
        "tokens": report.spending.usage.total,
        "usage": _usage(report.spending),
        "mutation": _score(report.score),
        **_present(ceilingHit=report.ceiling_hit, abortedBy=report.aborted_by),
        "repos": [_repo(repo) for repo in report.repos],
        **_present(shard=report.shard),
    }


def coverage_json(coverage: Coverage) -> Json:
    """Only sources are measured, so `all` is the same set."""
    total = totals(coverage)
    figures = {
        "covered": total.covered,
        "total": total.total,
        "pct": total.pct,
        "files": total.files,
    }
    return {"sources": figures, "all": figures}


def candidate_json(candidate: CandidateResult) -> Json:
    verdict = candidate.verdict
    branches = {path: sorted({at for at, _ in b}) for path, b in verdict.gain.branches.items()}
    return {
        "spec": candidate.spec,
        "source": candidate.source,
        "symbol": candidate.symbol,
        "status": verdict.status,
        "reason": verdict.reason,
        "durationMs": milliseconds(verdict.seconds),
        "rounds": candidate.rounds,
        "newLines": {path: list(lines) for path, lines in verdict.gain.lines.items()},
        "mutants": [mutant_json(trial) for trial in verdict.trials],
        "warnings": list(verdict.warnings),
        **_present(
            case=candidate.case,
            cases=list(candidate.cases),
            effects=list(verdict.effects),
            generator=candidate.generator,
            newBranches=branches,
            onOldCode=candidate.on_old_code,
            possibleBugs=list(candidate.possible_bugs),
        ),
    }


def _repo(repo: RepoResult) -> Json:
    hardening = repo.hardening and dict(
        zip(("before", "after"), map(_score, repo.hardening), strict=True)
    )
    sampled = zip(("before", "after"), repo.file_score or (), strict=False)
    file_score = {when: {**_score(score), "margin": score.margin} for when, score in sampled}
    return {
        "repo": repo.name,
        "runner": repo.runner,
        "status": repo.status,
        "targetsAttempted": repo.targets_attempted,
        "accepted": len(repo.accepted),
        "rejected": repo.rejected,
        "tokens": repo.spending.usage.total,
        "durationMs": milliseconds(repo.seconds),
        "baseSha": repo.base_sha,
        "sandbox": repo.sandbox,
        "journal": repo.journal,
        "prUrl": next(iter(repo.pr_urls), None),
        "prUrls": list(repo.pr_urls),
        "mutation": _score(repo.score),
        "coverage": {"before": coverage_json(repo.before), "after": coverage_json(repo.after)},
        "fast": repo.fast,
        "alreadyFailing": list(repo.already_failing),
        **_present(
            reason=repo.reason,
            mutationScore=hardening,
            fileScore=file_score,
            notes=list(repo.notes),
        ),
        "acceptedSpecs": [
            {
                "spec": each.spec,
                "symbol": each.symbol,
                "newlyCovered": each.verdict.gain.line_count,
                "mutantsKilled": each.verdict.killed,
                "mutantsTried": each.verdict.tried,
                "assertions": list(each.verdict.assertions),
                "effects": list(each.verdict.effects),
            }
            for each in repo.accepted
        ],
        "candidates": [candidate_json(each) for each in repo.candidates],
    }


def mutant_json(trial: Trial) -> Json:
    mutant = trial.mutant
    return {
        "id": mutant.id,
        "file": mutant.source,
        "line": trial.line,
        "operator": mutant.operator,
        "original": mutant.original,
        "replacement": mutant.shown or mutant.replacement,
        "outcome": trial.outcome,
    }


def _usage(spending: Spending) -> Json:
    usage = spending.usage
    return {
        "input": usage.input,
        "output": usage.output,
        "cacheRead": usage.cache_read,
        "cacheWrite": usage.cache_write,
        "usd": spending.usd,
        **_present(thinking=usage.thinking, unpriced=list(spending.unpriced)),
    }


def _score(score: Score) -> Json:
    return {"killed": score.killed, "tried": score.tried, "score": score.ratio}


def _present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}


def moment(when: datetime) -> str:
    return when.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)
