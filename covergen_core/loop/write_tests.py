"""Puts the accepted tests into the user's tree."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.api import CovergenError
from covergen_core.coverage.model import raised
from covergen_core.execution.workspace.writeback import write_back
from covergen_core.repo.codebase import Codebase
from covergen_core.report.model import CandidateResult, RepoResult


def write_tests(repo: Codebase, result: RepoResult) -> RepoResult:
    """A spec that cannot be written is set aside in the state folder, and reported as an error."""
    refused: dict[str, str] = {}
    for path, data in sorted(result.files.items()):
        if lenders := repo.language.neighbours(path, refused):
            refused[path] = f"It may use new helpers of {lenders[0]}."
        else:
            refused |= write_back(repo.root, {path: (repo.read(path), data)})
    if not refused:
        return result
    reasons = {
        spec: f"{spec} was not written: {why.rstrip('.')}. "
        f"{_set_aside(repo, spec, result.files[spec])}"
        for spec, why in refused.items()
    }
    candidates = tuple(_unwritten(each, reasons) for each in result.candidates)
    after = result.before
    for each in candidates:
        after = raised(after, each.verdict.ran) if each.verdict.accepted else after
    return replace(
        result,
        status="failed",
        reason=" ".join(reasons.values()),
        candidates=candidates,
        after=after,
        file_score=None,
        files={spec: data for spec, data in result.files.items() if spec not in refused},
    )


def _unwritten(candidate: CandidateResult, reasons: dict[str, str]) -> CandidateResult:
    if not candidate.verdict.accepted or candidate.spec not in reasons:
        return candidate
    verdict = replace(candidate.verdict, status="error", reason=reasons[candidate.spec])
    return replace(candidate, verdict=verdict)


def _set_aside(repo: Codebase, spec: str, data: bytes) -> str:
    # The suffix keeps a runner from collecting the copy.
    name = f"unwritten/{spec}.txt"
    try:
        return f"The version with the new tests is at {repo.state.write(name, data)}."
    except CovergenError:
        return f"The version with the new tests follows.\n{data.decode('utf-8', 'replace')}"
