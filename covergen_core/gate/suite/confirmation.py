"""Survivors run again, all together, in new processes with other orders, seeds and time zones.

Three passes keep a test that fails 30% of the time one time in three; thirteen, under one in a
hundred.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from covergen_core.api import RunResult
from covergen_core.gate.checks.builds import build_error
from covergen_core.gate.checks.passes import as_flaky, fault_in, refuse_outage, time_limit
from covergen_core.gate.judge import Gate
from covergen_core.gate.model import Assembler, Assembly, Blame, Candidate, Rejection
from covergen_core.gate.results import gist, is_failure, results_by_case
from covergen_core.repo.harness import Plan
from covergen_core.repo.parallel import in_order

# The extremes come first: between them, some zone is always on another date than UTC.
# The last three each change to summer time on dates of their own.
_TIME_ZONES = (
    *("Pacific/Kiritimati", "Pacific/Pago_Pago", "UTC", "Asia/Kathmandu"),
    *("America/New_York", "Europe/Berlin", "Australia/Sydney"),
)
# Other runs look like CI, and the test must pass for its developer too.
_AT_A_DESK = {"TERM": "xterm-256color", "CI": ""}
# However often a test fails at random, it mimics a victim this many times under once in 250.
_PROOFS_OF_POLLUTION = 4
_LEAST_SECONDS = 15


@dataclass(frozen=True)
class _Mishap:
    suspect: Candidate
    fault: Rejection
    own: bool
    """Whether one of its cases failed. If not, the run hung, ended early or did not build."""


@dataclass(frozen=True)
class Confirmation:
    gate: Gate
    assemble: Assembler

    def first_blame(self, group: Sequence[Candidate], runs: range) -> tuple[int, Blame] | None:
        """The first of these runs that goes wrong, and whose fault it is."""
        assembly = self.assemble(group)

        def attempt(number: int) -> tuple[int, _Mishap | None]:
            return number, self._mishap(group, assembly, self._plan(group, number))

        with closing(in_order(attempt, runs, self.gate.repo.harnesses.size)) as results:
            number, seen = next((each for each in results if each[1]), (0, None))
        if seen is None:
            return None
        if blame := self._blame(group, number, seen):
            return number, blame
        # Nothing points at anyone, so each half must pass all the runs by itself.
        middle, every = len(group) // 2, range(runs.stop)
        found = self.first_blame(group[:middle], every) or self.first_blame(group[middle:], every)
        return found and (number, found[1])

    def failing_only_with(self, group: Sequence[Candidate], env: Mapping[str, str]) -> Blame | None:
        """A candidate whose own case fails with these variables, again alone, and not without."""
        usual = replace(self._plan(group, 0), variation=0, env={})
        plan = replace(usual, env=env, timeout=min(usual.timeout, self._ample_seconds(group)))
        seen = self._run(group, plan)
        if seen and seen.own and (again := self._run([seen.suspect], plan)) and again.own:
            return None if self._run([seen.suspect], usual) else (seen.suspect, again.fault)
        return None

    def _ample_seconds(self, group: Sequence[Candidate]) -> float:
        """The variables themselves may make a run hang, which shows nothing and need not last."""
        return _LEAST_SECONDS * len(group) + 3 * self.gate.baseline.seconds

    def _blame(self, group: Sequence[Candidate], number: int, seen: _Mishap) -> Blame | None:
        """The case that failed may be the victim of another candidate."""
        refuse_outage(self.gate.repo, seen.fault)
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

    def _plan(self, group: Sequence[Candidate], number: int) -> Plan:
        repo = self.gate.repo
        varied = {
            "TZ": _TIME_ZONES[number % len(_TIME_ZONES)],
            **(_AT_A_DESK if number % 2 else {}),
        }
        pinned = repo.workspaces.given_environment
        return Plan(
            timeout=min(
                repo.settings.gate.baseline_timeout_ms / 1000,
                sum(time_limit(repo, self.gate.baseline, each) for each in group),
            ),
            variation=number + 1,
            env={name: value for name, value in varied.items() if name not in pinned},
            cold=True,
        )

    def _run(self, group: Sequence[Candidate], plan: Plan, ahead: int = 0) -> _Mishap | None:
        assembly = self.assemble(group)
        first = replace(assembly, selections=assembly.selections[:ahead]).by_spec
        return self._mishap(group, assembly, replace(plan, first=first), fresh=True)

    def _mishap(
        self, group: Sequence[Candidate], assembly: Assembly, plan: Plan, *, fresh: bool = False
    ) -> _Mishap | None:
        with self.gate.repo.harnesses.borrow() as harness:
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
                    seen.append(_Mishap(candidate, fault, own))
        return next((each for each in seen if each.own), seen[-1] if seen else None)


def _whole_run_fault(candidate: Candidate, result: RunResult, plan: Plan) -> Rejection | None:
    if result.timed_out:
        return Rejection("timeout", f"it did not end within {plan.timeout:g} s")
    if error := build_error(candidate, result):
        return Rejection(
            "build_failed", f"it does not build with the other new tests: {gist(error)}", error
        )
    return None
