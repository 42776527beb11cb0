"""Step 1: it builds."""

from __future__ import annotations

from covergen_core.api import RunResult
from covergen_core.gate.model import Candidate, Rejection
from covergen_core.gate.results import cases_named_in, gist, plain


def build_error(candidate: Candidate, result: RunResult) -> str | None:
    own = [result.broken[spec] for spec in (candidate.spec, "") if spec in result.broken]
    # In a compiled package, the error may be laid at another spec's door.
    errors = own or ([] if result.cases else list(result.broken.values()))
    return (plain(errors[0]) or plain(result.output) or "no output") if errors else None


def check_builds(candidate: Candidate, result: RunResult) -> None:
    if error := build_error(candidate, result):
        at_fault = cases_named_in(error, candidate)
        raise Rejection("build_failed", f"it does not build: {gist(error)}", error, at_fault)
