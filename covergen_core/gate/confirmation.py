"""Survivors run again, all together, in new processes with other orders, seeds and time zones.

Three passes keep a test that fails 30% of the time one time in three; thirteen, under one in a
hundred.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from covergen_core.api import RunResult
from covergen_core.gate.builds import build_error
from covergen_core.gate.evidence import gist
from covergen_core.gate.judge import Gate
from covergen_core.gate.model import Assembler, Assembly, Candidate, Rejection
from covergen_core.gate.passes import as_flaky, fault_in, refuse_outage
from covergen_core.repo.harness import Harness, Plan
from covergen_core.repo.parallel import in_order

# The extremes come first: between them, some zone is always on another date than UTC.
_TIME_ZONES = ("Pacific/Kiritimati", "Pacific/Pago_Pago", "UTC", "Asia/Kolkata", "America/New_York")

Blame = tuple[Candidate, Rejection]


def confirm(
    gate: Gate, candidates: Sequence[Candidate], assemble: Assembler, runs: range
) -> tuple[int, Blame] | None:
    """The first of these runs that goes wrong, and whose fault it is."""
    assembly = assemble(candidates)

    def attempt(number: int) -> tuple[int, Blame | None]:
        with gate.repo.harnesses.borrow() as harness:
            if harness.staged != assembly.files:
                harness.stage(assembly.files)
            return number, _first_fault(harness, candidates, assembly, _plan(gate, number))

    with closing(in_order(attempt, runs, gate.repo.harnesses.size)) as results:
        number, fault = next((each for each in results if each[1]), (0, None))
    if fault is None:
        return None
    with gate.repo.harnesses.borrow() as harness:
        refuse_outage(harness, fault[1])
        return number, _blame(harness, candidates, assemble, _plan(gate, number), fault)


def _plan(gate: Gate, number: int) -> Plan:
    pinned = "TZ" in gate.repo.workspaces.given_environment
    return Plan(
        timeout=gate.repo.settings.gate.timeout_ms / 1000,
        variation=number + 1,
        env={} if pinned else {"TZ": _TIME_ZONES[number % len(_TIME_ZONES)]},
        cold=True,
    )


def _first_fault(
    harness: Harness, candidates: Sequence[Candidate], assembly: Assembly, plan: Plan
) -> Blame | None:
    result = harness.run(replace(plan, selection=assembly.by_spec)).result
    faults = [
        (candidate, fault)
        for candidate, selection in zip(candidates, assembly.selections, strict=True)
        if (
            fault := _whole_run_fault(candidate, result, plan)
            or fault_in(result, candidate, selection, harness.written_cases(selection.spec))
        )
    ]
    return next((each for each in faults if each[1].bad_cases), faults[-1] if faults else None)


def _whole_run_fault(candidate: Candidate, result: RunResult, plan: Plan) -> Rejection | None:
    if result.timed_out:
        return Rejection("timeout", f"it did not end within {plan.timeout:g} s")
    if error := build_error(candidate, result):
        return Rejection(
            "build_failed", f"it does not build with the other new tests: {gist(error)}", error
        )
    return None


def _blame(
    harness: Harness, candidates: Sequence[Candidate], assemble: Assembler, plan: Plan, seen: Blame
) -> Blame:
    """The case that failed may be the victim of another candidate."""

    def fault_of(group: Sequence[Candidate]) -> Blame | None:
        assembly = assemble(group)
        harness.stage(assembly.files)
        return _first_fault(harness, group, assembly, replace(plan, alone=True))

    suspect, fault = seen
    zone = f", TZ={plan.env['TZ']}" if plan.env else ""
    when = f"a new process with another order and hash seed{zone}"
    if len(candidates) > 1 and not fault_of([suspect]):
        for other in (each for each in candidates if each is not suspect):
            if alone := fault_of([other]):
                return other, as_flaky(alone[1], when)
            pair = [each for each in candidates if each in (suspect, other)]
            # Twice, and the suspect passes alone again: a random failure would rarely look so.
            if fault_of(pair) and fault_of(pair) and not fault_of([suspect]):
                if fault.status == "build_failed":
                    return pair[-1], fault
                reason = f"it leaves state that breaks a new test in {suspect.spec}: {fault.reason}"
                return other, Rejection("pollutes", reason, fault.detail)
    return suspect, fault if fault.status == "build_failed" else as_flaky(fault, when)
