"""Runs a candidate within its time limit, and tells a service's outage from a failure."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.api import CovergenError
from covergen_core.config.schema import RepoConfig
from covergen_core.execution.output import gist
from covergen_core.execution.workspace.factory import Workspaces
from covergen_core.gate.model import Candidate, Rejection
from covergen_core.gate.policy import Policy
from covergen_core.gate.results import fault_in
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.harness import Harness, Plan, Run

_SHORTEST_TIME_LIMIT = 30.0


def time_limit(settings: RepoConfig, baseline: Baseline, policy: Policy) -> float:
    limit = settings.gate.timeout_ms / 1000
    if policy.limited_by_suite_time and baseline.measured:
        return min(limit, max(_SHORTEST_TIME_LIMIT, 3 * baseline.seconds))
    return limit


def run_in_time(harness: Harness, plan: Plan) -> Run:
    """A time-out counts only once it has happened with no other job running."""
    run = harness.run(plan)
    if run.result.timed_out and harness.turns.have_overlapped:
        run = harness.run(replace(plan, alone=True))
    if run.result.timed_out:
        raise Rejection("timeout", f"it did not end within {plan.timeout:g} s", run.result.output)
    return run


def fault_of(harness: Harness, candidate: Candidate, run: Run) -> Rejection | None:
    """Why this run of the candidate alone is not a pass, if it is not."""
    written = harness.written_cases(candidate.spec)
    if fault := fault_in(run.result, candidate, candidate.selection, written):
        refuse_outage(harness.workspaces, fault.detail)
    return fault


def refuse_outage(workspaces: Workspaces, output: str) -> None:
    if workspaces.looks_like_outage(output):
        raise CovergenError(
            f"A service that the suite needs did not answer: {gist(output)}",
            "Start it, and run again. This says nothing about the test.",
        )
