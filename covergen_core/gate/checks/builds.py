"""Step 1: the candidate builds. Its first run shows that, and measures its coverage too."""

from __future__ import annotations

import re
from dataclasses import replace

from covergen_core.execution.output import gist
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Candidate, Rejection
from covergen_core.gate.policy import Policy
from covergen_core.gate.results import build_error
from covergen_core.gate.running import run_in_time


def check(evidence: Evidence, policy: Policy) -> Evidence:
    candidate = evidence.candidate
    run = run_in_time(evidence.harness, replace(evidence.plan, measure=evidence.measured_sources))
    if error := build_error(candidate.spec, run.result):
        reason = f"it does not build: {gist(error)}"
        raise Rejection("build_failed", reason, error, _cases_named_in(error, candidate))
    return replace(evidence, runs=(run,))


def _cases_named_in(output: str, candidate: Candidate) -> list[str]:
    """The cases whose lines the compiler complains of."""
    name = re.escape(candidate.spec.rpartition("/")[2])
    lines = {int(number) for number in re.findall(rf"{name}(?:[:(]|\", line )(\d+)", output)}
    return [case.name for case in candidate.cases if lines.intersection(case.lines)]
