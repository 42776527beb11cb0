"""Step 2: the candidate passes `gate.k` times in a row.

The runs share one home and temporary folder, which catches a test that passes only once.
"""

from __future__ import annotations

from dataclasses import replace

from covergen_core.api import CovergenError, Selection
from covergen_core.execution.output import plain
from covergen_core.execution.workspace.diagnosis import sought_another_host
from covergen_core.gate.checks.rules import RULES
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Rejection
from covergen_core.gate.policy import Policy
from covergen_core.gate.results import as_flaky, results_by_case
from covergen_core.gate.running import fault_of, run_in_time
from covergen_core.gate.suite.variations import variations_for
from covergen_core.gate.traits import traits_of

_CHANCES_TO_PASS = 12


def check(evidence: Evidence, policy: Policy) -> Evidence:
    harness, candidate = evidence.harness, evidence.candidate
    runs = [*evidence.runs]
    faults = [fault_of(harness, candidate, run) for run in runs]
    while len(runs) < evidence.settings.gate.k and (all(faults) or not any(faults)):
        runs.append(run_in_time(harness, evidence.plan))
        faults.append(fault_of(harness, candidate, runs[-1]))
    if fault := next(filter(None, faults), None):
        rule = "no-real-network"
        if rule not in evidence.settings.disable_rules and sought_another_host(fault.detail):
            reason = f"{rule}: {RULES[rule]}. {fault.reason}"
            raise replace(fault, status="rule_violation", reason=reason)
        if all(faults) and not _passes_by_chance(evidence):
            raise fault
        raise as_flaky(fault, f"run {faults.index(fault) + 1}")
    if evidence.measured_sources and runs[0].coverage is None:
        raise CovergenError(
            f"{harness.repo.runner.name} ran {candidate.spec}, but wrote no coverage.",
            "Run `covergen preflight --deep`.",
        )
    return replace(evidence, runs=tuple(runs)).with_warnings(*_unreported_cases(evidence))


def _passes_by_chance(evidence: Evidence) -> bool:
    """A test whose outcome may vary gets more runs, or luck would decide if it is called flaky."""
    harness, candidate = evidence.harness, evidence.candidate
    traits = traits_of(harness.repo, candidate, evidence.ran)
    if traits.kinds.isdisjoint(["random", "unordered", "pid", "clock"]):
        return False
    rows, _ = variations_for("alone", harness, traits)
    for number in range(_CHANCES_TO_PASS):
        env = {k: v for row in rows for k, v in row.variables(harness, traits, number).items()}
        run = run_in_time(harness, replace(evidence.plan, env=env, cold=bool(env)))
        if not fault_of(harness, candidate, run):
            return True
    return False


def _unreported_cases(evidence: Evidence) -> list[str]:
    """The runner may leave a case out here, or the case may end the process. Running it first
    tells which."""
    harness, candidate = evidence.harness, evidence.candidate
    written = harness.written_cases(candidate.spec)
    reported = results_by_case(evidence.runs[0].result, candidate.selection, written).keys()
    absent = tuple(case for case in candidate.cases if case.name not in reported)
    if not absent:
        return []
    plan = replace(evidence.plan, first=(Selection(candidate.spec, absent),), cold=True)
    again = harness.run(plan).result
    if not reported <= results_by_case(again, candidate.selection, written).keys():
        reason = f"the process ends early, at or before `{absent[0].name}`"
        raise Rejection("test_failed", reason, plain(again.output))
    return [f"`{case.name}` is not run here" for case in absent]
