"""Reruns the admitted candidates together, with other orders, seeds and processes.

A test that fails 30% of the time gets through three runs with a chance of about 1 in 3, and through
thirteen with a chance of under 1 in 100.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice

from covergen_core.api import RunResult
from covergen_core.execution.output import gist
from covergen_core.gate.model import Assembler, Assembly, Blame, Candidate, Rejection
from covergen_core.gate.results import as_flaky, build_error, fault_in, is_failure, results_by_case
from covergen_core.gate.running import refuse_outage, time_limit
from covergen_core.gate.suite.variations import variations_for
from covergen_core.gate.traits import Traits
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.harness import Plan
from covergen_core.repo.parallel import in_order
from covergen_core.repo.repo import Repo

# The victim must fail after the suspect, and pass alone, this many times. A test that only fails at
# random does so with a chance of under 1 in 250.
_PROOFS_OF_POLLUTION = 4
_LEAST_SECONDS = 15
ALWAYS_COLD = 2
"""How many of the first runs get a new process, whatever the tests are."""


@dataclass(frozen=True)
class _FailedRun:
    suspect: Candidate
    fault: Rejection
    own: bool
    """Whether one of its cases failed. If not, the run hung, ended early or did not build."""


@dataclass(frozen=True)
class Confirmation:
    repo: Repo
    baseline: Baseline
    assemble: Assembler
    all_cold: bool

    def first_blame(self, group: Sequence[Candidate], runs: range) -> tuple[int, Blame] | None:
        """The first of these runs that goes wrong, and whose fault it is."""
        assembly = self.assemble(group)

        def attempt(numbers: Sequence[int]) -> tuple[int, _FailedRun | None]:
            with self.repo.harnesses.borrow():
                for number in numbers:
                    if seen := self._failure(group, assembly, self._plan(group, number)):
                        return number, seen
            return 0, None

        # The warm runs go first and as one job, which then gets a harness that is warm already.
        warm = [number for number in runs if not self._is_cold(number)]
        jobs = [warm, *([number] for number in runs if number not in warm)]
        with closing(in_order(attempt, jobs, self.repo.harnesses.size)) as results:
            failures = (each for each in results if each[1])
            found = list(failures if warm else islice(failures, 1))
        number, seen = min(found, key=lambda each: each[0], default=(0, None))
        if seen is None:
            return None
        if blame := self._blame(group, number, seen):
            return number, blame
        # No candidate is implicated, so each half must pass all the runs by itself.
        middle, every = len(group) // 2, range(runs.stop)
        half = self.first_blame(group[:middle], every) or self.first_blame(group[middle:], every)
        return half and (number, half[1])

    def failing_only_with(
        self, group: Sequence[Candidate], env: Mapping[str, str], where: str
    ) -> Blame | None:
        """A candidate whose own case fails with these variables, again alone, and not without."""
        usual = replace(self._plan(group, 0), variation=0, env={})
        # The variables themselves may make a run hang. That shows nothing, so it need not last.
        ample = _LEAST_SECONDS * len(group) + 3 * self.baseline.seconds
        plan = replace(usual, env=env, timeout=min(usual.timeout, ample))
        seen = self._run(group, plan) if env else None
        again = self._run([seen.suspect], plan) if seen and seen.own else None
        if again is None or not again.own or self._run([again.suspect], usual):
            return None
        shown = ", ".join(f"{name}={value}" for name, value in env.items() if "/" not in value)
        reason = f"it fails {where} ({shown}): {again.fault.reason}"
        return again.suspect, replace(again.fault, status="flaky", reason=reason)

    def _blame(self, group: Sequence[Candidate], number: int, seen: _FailedRun) -> Blame | None:
        """The case that failed may be the victim of another candidate."""
        refuse_outage(self.repo.workspaces, seen.fault.detail)
        plan, suspect = replace(self._plan(group, number), alone=True), seen.suspect
        others = [each for each in group if each is not suspect]
        if seen.fault.status == "build_failed":
            return self._first_to_break(group, plan) or (suspect, seen.fault)
        if others and not self._run([suspect], plan):
            if other := self._polluter(suspect, others, plan):
                broken = f"a new test in {suspect.spec}: {seen.fault.reason}"
                reason = f"it leaves state that breaks {broken}"
                return other, Rejection("pollutes", reason, seen.fault.detail)
            if not seen.own:
                return None
        variables = "".join(f", {name}={value}" for name, value in plan.env.items())
        when = f"a new process with another order and hash seed{variables}"
        when = when if plan.cold else "a run in another order"
        return suspect, as_flaky(seen.fault, when)

    def _first_to_break(self, group: Sequence[Candidate], plan: Plan) -> Blame | None:
        for count in range(1, len(group)):
            if (seen := self._run(group[:count], plan)) and seen.fault.status == "build_failed":
                return group[count - 1], seen.fault
        return None

    def _polluter(
        self, victim: Candidate, others: Sequence[Candidate], plan: Plan
    ) -> Candidate | None:
        def harm(ahead: Sequence[Candidate], plan: Plan) -> bool:
            seen = self._run([*ahead, victim], plan, ahead=len(ahead))
            return seen is not None and seen.suspect is victim

        if not harm(others, plan):
            return None
        while len(others) > 1:
            half = others[: len(others) // 2]
            others = half if harm(half, plan) else others[len(half) :]
        orders = (replace(plan, variation=plan.variation + n) for n in range(_PROOFS_OF_POLLUTION))
        proven = all(harm(others, each) and not self._run([victim], each) for each in orders)
        return others[0] if proven and not self._run(others, plan) else None

    def _is_cold(self, number: int) -> bool:
        return self.all_cold or number < ALWAYS_COLD

    def _plan(self, group: Sequence[Candidate], number: int) -> Plan:
        cold = self._is_cold(number)
        with self.repo.harnesses.borrow() as harness:
            rows, _ = variations_for("confirmation", harness, Traits())
            env = {
                k: v for row in rows for k, v in row.variables(harness, Traits(), number).items()
            }
        repo = self.repo
        return Plan(
            timeout=min(
                repo.settings.gate.baseline_timeout_ms / 1000,
                sum(time_limit(repo.settings, self.baseline, each.policy) for each in group),
            ),
            variation=number + 1,
            env=env if cold else {},
            cold=cold,
        )

    def _run(self, group: Sequence[Candidate], plan: Plan, ahead: int = 0) -> _FailedRun | None:
        assembly = self.assemble(group)
        first = replace(assembly, selections=assembly.selections[:ahead]).by_spec
        return self._failure(group, assembly, replace(plan, first=first), fresh=True)

    def _failure(
        self, group: Sequence[Candidate], assembly: Assembly, plan: Plan, *, fresh: bool = False
    ) -> _FailedRun | None:
        with self.repo.harnesses.borrow() as harness:
            if fresh or harness.staged != assembly.files:
                harness.stage(assembly.files)
            result = harness.run(replace(plan, selection=assembly.by_spec)).result
            seen = []
            for candidate, selection in zip(group, assembly.selections, strict=True):
                written = harness.written_cases(selection.spec)
                fault = _whole_run_fault(candidate, result, plan) or fault_in(
                    result, candidate, selection, written
                )
                if fault:
                    by_case = results_by_case(result, selection, written).values()
                    own = any(is_failure(each) for results in by_case for each in results)
                    seen.append(_FailedRun(candidate, fault, own))
        return next((each for each in seen if each.own), seen[-1] if seen else None)


def _whole_run_fault(candidate: Candidate, result: RunResult, plan: Plan) -> Rejection | None:
    if result.timed_out:
        return Rejection("timeout", f"it did not end within {plan.timeout:g} s")
    if error := build_error(candidate.spec, result):
        return Rejection(
            "build_failed", f"it does not build with the other new tests: {gist(error)}", error
        )
    return None
