"""Step 2: it passes k times in a row. A pass is evidence, not an exit code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from covergen_core.api import Case, CovergenError, RunResult, Selection
from covergen_core.coverage.model import Coverage
from covergen_core.execution.workspace.diagnosis import sought_another_host
from covergen_core.gate.checks.builds import check_builds
from covergen_core.gate.checks.rules import RULES
from covergen_core.gate.effects import BY_CHANCE, effects_of, numbered
from covergen_core.gate.model import Candidate, Rejection
from covergen_core.gate.results import gist, is_failure, plain, results_by_case
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.harness import Harness, Plan, Run
from covergen_core.repo.repo import Repo

_LEAST_LIMIT_FOR_GENERATED = 30.0
_RUNS_FOR_A_LUCKY_PASS = 12


@dataclass(frozen=True)
class Passes:
    ran: Coverage
    seconds: float
    """What one run without coverage takes."""
    warm: bool
    litter: tuple[str, ...]
    warnings: tuple[str, ...]


def time_limit(repo: Repo, baseline: Baseline, candidate: Candidate) -> float:
    """A generated test has no business being slower than the whole suite."""
    limit = repo.settings.gate.timeout_ms / 1000
    if candidate.generated and baseline.measured:
        return min(limit, max(_LEAST_LIMIT_FOR_GENERATED, 3 * baseline.seconds))
    return limit


def check_passes(
    harness: Harness, baseline: Baseline, candidate: Candidate, measure: tuple[str, ...]
) -> Passes:
    """The runs share one home and temporary folder, to catch a test that passes only once."""
    repo = harness.repo
    written = harness.written_cases(candidate.spec)
    plan = Plan(selection=(candidate.selection,), timeout=time_limit(repo, baseline, candidate))
    first = run_in_time(harness, replace(plan, measure=measure))
    check_builds(candidate, first.result)
    runs = [first]
    faults = [fault_in(first.result, candidate, candidate.selection, written)]
    while len(runs) < repo.settings.gate.k and (all(faults) or not any(faults)):
        runs.append(run_in_time(harness, plan))
        faults.append(fault_in(runs[-1].result, candidate, candidate.selection, written))
    kinds = effects_of(repo, candidate, first.coverage or {}) if all(faults) else set()
    if kinds & {*BY_CHANCE, "clock"}:
        # Whether it is called flaky or failing should not itself be down to luck.
        while all(faults) and len(faults) < _RUNS_FOR_A_LUCKY_PASS:
            result = run_in_time(harness, numbered(plan, kinds, len(faults))).result
            faults.append(fault_in(result, candidate, candidate.selection, written))
    if fault := next(filter(None, faults), None):
        refuse_outage(repo, fault)
        if "no-real-network" not in repo.settings.disable_rules and sought_another_host(
            fault.detail
        ):
            reason = f"no-real-network: {RULES['no-real-network']}. {fault.reason}"
            raise Rejection("rule_violation", reason, fault.detail, sorted(fault.bad_cases))
        raise (
            fault
            if all(faults)
            else as_flaky(fault, f"run {faults.index(fault) + 1} of {len(faults)}")
        )
    if measure and first.coverage is None:
        raise CovergenError(
            f"{repo.runner.name} ran {candidate.spec}, but wrote no coverage.",
            "Run `covergen preflight --deep`.",
        )
    return Passes(
        ran=first.coverage or {},
        seconds=runs[-1].seconds,
        warm=runs[-1].warm,
        litter=tuple(sorted({path for run in runs for path in run.litter})),
        warnings=tuple(_account_for_absent(harness, plan, candidate, written, first.result)),
    )


def fault_in(
    result: RunResult, candidate: Candidate, selection: Selection, written: Sequence[Case]
) -> Rejection | None:
    """Why this run is not a pass of the selection, if it is not."""
    by_case = results_by_case(result, selection, written)
    failed = {name: bad for name, all_ in by_case.items() if (bad := [*filter(is_failure, all_)])}
    if failed:
        name, (first, *_) = next(iter(failed.items()))
        detail = "\n\n".join(f"{r.name}\n{plain(r.message)}" for rs in failed.values() for r in rs)
        return Rejection("test_failed", f"`{name}` fails: {gist(first.message)}", detail, [*failed])
    passed = {name for name, all_ in by_case.items() if any(r.outcome == "passed" for r in all_)}
    idle = [case.name for case in selection.cases if case.name not in passed]
    if passed and not (idle and candidate.generated):
        if result.exit_code and not any(map(is_failure, result.cases)):
            reason = (
                f"its cases pass, but the runner exits {result.exit_code}: {gist(result.output)}"
            )
            return Rejection("test_failed", reason, plain(result.output))
        return None
    if by_case and all(name in by_case for name in idle):
        reason = "no-skipped-tests: it is skipped, or expected to fail, so it checks nothing"
        return Rejection("rule_violation", reason, bad_cases=idle)
    reason = (
        f"{f'`{idle[0]}` was never reported' if passed else 'no test ran'}: the process ended "
        f"early (exit code {result.exit_code}), or the runner does not collect it"
    )
    return Rejection("test_failed", reason, plain(result.output), idle)


def as_flaky(fault: Rejection, when: str) -> Rejection:
    reason = f"it passes only sometimes. In {when}, {fault.reason}"
    return Rejection("flaky", reason, fault.detail, sorted(fault.bad_cases))


def refuse_outage(repo: Repo, fault: Rejection) -> None:
    if repo.project.uses_services and repo.workspaces.looks_like_outage(fault.detail):
        raise CovergenError(
            f"A service that the suite needs did not answer: {gist(fault.detail)}",
            "Start it, and run again. This says nothing about the test.",
        )


def run_in_time(harness: Harness, plan: Plan) -> Run:
    run = harness.run(plan)
    if run.result.timed_out and harness.repo.harnesses.is_shared:
        run = harness.run(replace(plan, alone=True))
    if run.result.timed_out:
        raise Rejection("timeout", f"it did not end within {plan.timeout:g} s", run.result.output)
    return run


def _account_for_absent(
    harness: Harness, plan: Plan, candidate: Candidate, written: Sequence[Case], result: RunResult
) -> list[str]:
    """A written case may be one that the runner leaves out here, or one that ends the process."""
    reported = results_by_case(result, candidate.selection, written).keys()
    absent = tuple(case for case in candidate.cases if case.name not in reported)
    if not absent:
        return []
    again = harness.run(replace(plan, first=(Selection(candidate.spec, absent),), cold=True)).result
    if not reported <= results_by_case(again, candidate.selection, written).keys():
        reason = f"the process ends early, at or before `{absent[0].name}`"
        raise Rejection("test_failed", reason, plain(again.output))
    return [f"`{case.name}` is not run here" for case in absent]
