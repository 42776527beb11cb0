"""Step 1: the candidate builds. Its first run shows that, and measures its coverage too."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.execution.output import gist
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Rejection
from covergen_core.gate.policy import Policy
from covergen_core.gate.results import build_error, cases_named_in
from covergen_core.gate.running import run_in_time


def check(evidence: Evidence, policy: Policy) -> Evidence:
    candidate = evidence.candidate
    run = run_in_time(evidence.harness, replace(evidence.plan, measure=evidence.measured_sources))
    if error := build_error(candidate.spec, run.result):
        reason = f"it does not build: {gist(error)}"
        named = cases_named_in(error, candidate.spec, candidate.cases)
        raise Rejection("build_failed", reason, error, [case.name for case in named])
    return replace(evidence, runs=(run,))
