"""Takes secrets out of a verdict before it is shown or stored."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.gate.model import Verdict
from covergen_core.repo.repo import Repo


def redacted(verdict: Verdict, repo: Repo) -> Verdict:
    """A run's output is redacted already, but the names of its cases and files may hold values."""
    redact = repo.workspaces.redact
    return replace(
        verdict,
        reason=verdict.reason and redact(verdict.reason),
        detail=redact(verdict.detail),
        case_reasons={name: redact(why) for name, why in verdict.case_reasons.items()},
        warnings=tuple(map(redact, verdict.warnings)),
    )
