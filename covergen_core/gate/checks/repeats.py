"""The candidate passes the rows of `suite/variations.py` that it must face alone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Rejection
from covergen_core.gate.policy import Policy
from covergen_core.gate.results import as_flaky
from covergen_core.gate.running import fault_of, run_in_time
from covergen_core.gate.suite.variations import Variation, variations_for
from covergen_core.gate.traits import traits_of

# A large file would take too long at a row's full number of runs. Its budget counts cases and not
# seconds, so that it is the same on every machine.
_CASE_RUNS = 400
_FEWEST_RUNS = 10


def check(evidence: Evidence, policy: Policy) -> Evidence:
    harness, candidate = evidence.harness, evidence.candidate
    if not evidence.settings.gate.confirm_runs:
        return evidence
    # Every test of an application passes through its factories and middleware.
    gained = {*evidence.gain.lines, *evidence.gain.branches}
    near = {path: file for path, file in evidence.ran.items() if path in gained}
    traits = traits_of(harness.repo, candidate, near or evidence.ran)
    rows, warnings = variations_for("alone", harness, traits)
    affordable = max(_FEWEST_RUNS, _CASE_RUNS // max(1, len(candidate.cases)))
    for row in rows:
        for number in range(min(row.runs or evidence.settings.gate.confirm_runs, affordable)):
            env = row.variables(harness, traits, number)
            if row.must_catch_a_bug:
                _require_a_kill(evidence, row, env)
                continue
            if number == 0 or not row.keeps_folders:
                harness.workspace.reset_home()
            run = run_in_time(harness, replace(evidence.plan, env=env, cold=bool(env)))
            if fault := fault_of(harness, candidate, run):
                raise as_flaky(fault, f"run {number + 1} {row.name}")
    return evidence.with_warnings(*warnings)


def _require_a_kill(evidence: Evidence, row: Variation, env: Mapping[str, str]) -> None:
    caught = [trial.mutant for trial in evidence.trials if trial.outcome == "killed"]
    if env and caught and evidence.mutant_runner:
        runner = replace(evidence.mutant_runner, env=env)
        if all(runner.trial(mutant).outcome == "survived" for mutant in caught):
            reason = f"it catches no planted bug {row.name}, where {' and '.join(env)} is set"
            raise Rejection("weak_assertions", reason)
