"""The gate: the checks that one candidate faces, in order.

Candidates that pass them all then face `suite/verify.py` together.
"""

from __future__ import annotations

import time
from dataclasses import replace

from covergen_core.coverage.model import Coverage
from covergen_core.execution.steps import step
from covergen_core.gate.checks import (
    assertions_run,
    builds,
    catches_bugs,
    each_case_catches,
    outside_effects,
    passes,
    pollution,
    raises_coverage,
    repeats,
    rules,
    validates,
)
from covergen_core.gate.controls import Controls
from covergen_core.gate.evidence import Evidence, GateCheck
from covergen_core.gate.model import Candidate, Rejection, Verdict, error_verdict
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.repo import Repo

CHECKS: tuple[GateCheck, ...] = (
    outside_effects.check_syntax,
    rules.check,
    builds.check,  # Step 1
    outside_effects.check_run,
    passes.check,  # Step 2
    pollution.check,
    raises_coverage.check,  # Step 3
    assertions_run.check,
    catches_bugs.check,  # Step 4
    each_case_catches.check,
    repeats.check,
    validates.check,  # Step 5
)


def run_checks(evidence: Evidence) -> Verdict:
    """The first check that raises a `Rejection` decides the status."""
    for check in CHECKS:
        try:
            with step(f"check: {check.__module__.rpartition('.')[2]}"):
                evidence = check(evidence, evidence.candidate.policy)
        except Rejection as rejection:
            return evidence.verdict(rejection)
    return evidence.verdict(None)


class Gate:
    """Judges the candidates of one repo. `base` holds the edits `baseline` was measured with."""

    def __init__(self, repo: Repo, baseline: Baseline, base: Files | None = None) -> None:
        self.repo = repo
        self.baseline = baseline
        self.controls = Controls(baseline, base or {})

    @property
    def jobs(self) -> int:
        """How many candidates it can judge at once."""
        return self.repo.harnesses.size

    def judge(self, candidate: Candidate, known: Coverage) -> Verdict:
        """`known` is the baseline's coverage, raised by the candidates accepted so far."""
        started = time.monotonic()
        try:
            with self.repo.harnesses.borrow() as harness:
                harness.stage(candidate.files)
                verdict = run_checks(Evidence(candidate, harness, self.controls, known))
        except OSError:
            raise
        except Exception as error:
            verdict = error_verdict(error)
        return replace(verdict, seconds=time.monotonic() - started)
