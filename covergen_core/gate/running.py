"""Runs a candidate within its time limit, and tells a service's outage from a failure."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.api import CovergenError
from covergen_core.config.schema import GateSettings, RepoConfig
from covergen_core.execution.output import gist
from covergen_core.execution.workspace.factory import Workspaces
from covergen_core.gate.model import Candidate, Rejection
from covergen_core.gate.policy import Policy
from covergen_core.gate.results import fault_in
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.harness import Harness, Plan, Run

_SHORTEST_TIME_LIMIT = 30.0
_LEAST_PATIENCE = 3.0


def time_limit(settings: RepoConfig, baseline: Baseline, policy: Policy) -> float:
    limit = settings.gate.timeout_ms / 1000
    if policy.limited_by_suite_time and baseline.measured and not _is_set(settings):
        return min(limit, max(_SHORTEST_TIME_LIMIT, 3 * baseline.seconds))
    return limit


def expected_limit(settings: RepoConfig, baseline: Baseline, cases: int) -> float | None:
    """When a run probably hangs. None if the suite gives no hint, or the config sets the limit."""
    if not baseline.passed or _is_set(settings):
        return None
    return _LEAST_PATIENCE + 3 * baseline.seconds + cases


def _is_set(settings: RepoConfig) -> bool:
    return settings.gate.timeout_ms != GateSettings().timeout_ms


def run_in_time(harness: Harness, plan: Plan) -> Run:
    """A time-out counts once it has happened again, with no other job running.

    Below `plan.timeout`, the limit doubles for as long as more cases end within it.
    """
    limit = min(plan.timeout, plan.expected_timeout or plan.timeout)
    run = harness.run(replace(plan, timeout=limit))
    in_doubt = limit < plan.timeout or harness.run_lock.have_overlapped
    while run.result.timed_out and in_doubt:
        limit, ended = min(plan.timeout, 2 * limit), len(run.result.cases)
        harness.workspace.reset_home()
        run = harness.run(replace(plan, timeout=limit, alone=True))
        in_doubt = len(run.result.cases) > ended and limit < plan.timeout
    if run.result.timed_out:
        advice = "; if it is only slow, set gate.timeout_ms" if limit < plan.timeout else ""
        reason = f"it did not end within {round(limit, 1):g} s{advice}"
        raise Rejection("timeout", reason, run.result.output)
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
