"""Step 5: the candidate passes the repo's own checks. They are slow, so they come last."""

from __future__ import annotations

from covergen_core.gate.evidence import Evidence
from covergen_core.gate.policy import Policy


def check(evidence: Evidence, policy: Policy) -> Evidence:
    if fault := evidence.controls.validation.fault(evidence.harness, [evidence.candidate.spec]):
        raise fault
    return evidence
