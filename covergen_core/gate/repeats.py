"""A test whose outcome may vary from run to run repeats as often as is cheap."""

from __future__ import annotations

import time

from covergen_core.gate.checks.passes import (
    Passes,
    as_flaky,
    fault_in,
    refuse_outage,
    run_in_time,
    time_limit,
)
from covergen_core.gate.effects import BY_CHANCE, effects_of, numbered
from covergen_core.gate.model import Candidate
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.harness import Harness, Plan

# With the usual 15, these let a test that fails one time in twenty through once in 200.
_MOST_RUNS = 90
_SECONDS = 4.0
# What builds up in a folder shows only after dozens of runs, however busy the machine is.
_SECONDS_IN_ONE_FOLDER = 15.0
_LEAST_WITH_NEW_PIDS = 8


def check_repeats(
    harness: Harness, baseline: Baseline, candidate: Candidate, passes: Passes
) -> None:
    """Its home and temporary folder are kept between these runs, if its lines name them."""
    repo = harness.repo
    if not repo.settings.gate.confirm_runs:
        return
    kinds = effects_of(repo, candidate, passes.ran)
    if not kinds & {*BY_CHANCE, "shared"}:
        return
    written = harness.written_cases(candidate.spec)
    plan = Plan(selection=(candidate.selection,), timeout=time_limit(repo, baseline, candidate))
    least = _LEAST_WITH_NEW_PIDS if "pid" in kinds else 1
    deadline = time.monotonic() + (_SECONDS_IN_ONE_FOLDER if "shared" in kinds else _SECONDS)
    for count in range(1, _MOST_RUNS + 1):
        if count == 1 or "shared" not in kinds:
            harness.workspace.reset_home()
        result = run_in_time(harness, numbered(plan, kinds, count)).result
        if fault := fault_in(result, candidate, candidate.selection, written):
            refuse_outage(repo, fault)
            raise as_flaky(fault, f"run {repo.settings.gate.k + count}")
        if count >= least and time.monotonic() > deadline and not repo.cold:
            return
