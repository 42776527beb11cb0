"""From a ledger of verdicts to a repo's result."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.execution.git import head
from covergen_core.gate.ledger import Ledger
from covergen_core.gate.model import Candidate, Verdict
from covergen_core.repo.repo import Repo
from covergen_core.report.model import CandidateResult, RepoResult
from covergen_core.report.redaction import redacted


def repo_result(ledger: Ledger, candidates: list[CandidateResult], seconds: float) -> RepoResult:
    repo, baseline = ledger.gate.repo, ledger.gate.baseline
    return RepoResult(
        name=repo.name,
        runner=repo.runner.name,
        root=repo.root,
        candidates=tuple(replace(c, verdict=redacted(c.verdict, repo)) for c in candidates),
        targets_attempted=len(candidates),
        files_targeted=len({each.source for each in candidates if each.source}),
        before=baseline.coverage,
        after=ledger.coverage,
        already_failing=tuple(map(repo.workspaces.redact, baseline.describe_failing(most=50))),
        fast=baseline.scope is not None,
        seconds=seconds,
        base_sha=head(repo.root),
        sandbox=repo.workspaces.sandbox_name,
    )


def gate_result(ledger: Ledger, seconds: float, *, by_case: bool) -> RepoResult:
    repo = ledger.gate.repo
    candidates = [_offered(repo, c, verdict, by_case) for c, verdict in ledger.verdicts.items()]
    return repo_result(ledger, candidates, seconds)


def _offered(repo: Repo, candidate: Candidate, verdict: Verdict, by_case: bool) -> CandidateResult:
    """A test that nobody aimed is listed under the code where it gained most."""
    gained = verdict.gain.lines
    source = max(gained, key=lambda path: len(gained[path]), default=None)
    lines = set(gained[source]) if source else set()
    if source is None and verdict.trials:
        source, lines = verdict.trials[0].mutant.source, {verdict.trials[0].line}
    defined = repo.language.definitions(repo.document(source)) if source else []
    touched = [d for d in defined if d.kind == "function" and lines.intersection(d.lines)]
    busiest = max(touched, key=lambda d: len(lines.intersection(d.lines)), default=None)
    spec = repo.parsed(
        candidate.spec, candidate.files.get(candidate.spec) or repo.read(candidate.spec) or b""
    )
    own = b"\n\n".join(spec.data[case.start : case.end].strip(b"\n") for case in candidate.cases)
    return CandidateResult(
        spec=candidate.spec,
        verdict=verdict,
        source=source,
        symbol=busiest.symbol if busiest else None,
        case=candidate.cases[0].name if by_case and candidate.cases else None,
        on_old_code=candidate.on_old_code,
        text=spec.text if candidate.whole_file else own.decode("utf-8", "replace"),
    )
