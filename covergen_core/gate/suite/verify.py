"""The checks that candidates face as one set, once each has passed alone (is *admitted*).

A candidate that makes the set fail is rejected, and the rest stay.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from covergen_core.api import CovergenError
from covergen_core.coverage.model import Coverage
from covergen_core.execution.steps import step
from covergen_core.gate.judge import Gate
from covergen_core.gate.model import Assembler, Blame, Candidate, Rejection
from covergen_core.gate.suite.confirmation import ALWAYS_COLD, Confirmation
from covergen_core.gate.suite.interference import suite_checks
from covergen_core.gate.suite.variations import Variation, needs_new_processes, variations_for
from covergen_core.gate.traits import traits_of
from covergen_core.repo.parallel import in_order

log = logging.getLogger(__name__)

_FirstBlame = Callable[[Sequence[Candidate], range], tuple[int, Blame] | None]
"""Gives the first of these runs that goes wrong, and whose fault it is."""


@dataclass
class Verified:
    rejections: dict[Candidate, Rejection] = field(default_factory=dict)
    warnings: dict[Candidate, list[str]] = field(default_factory=dict)
    coverage: Coverage | None = None
    """What the suite, or its `scope`, covered with the survivors in it."""


def verify_together(
    gate: Gate,
    admitted: Mapping[Candidate, Coverage],
    assemble: Assembler,
    scope: Sequence[str] | None,
) -> Verified:
    """`admitted` gives what each ran. `scope` names the specs that stand for the suite."""
    verification = _Verification(gate, admitted, assemble, scope)
    if admitted:
        log.info("%s: confirming %d together, then with the suite", gate.repo.name, len(admitted))
    try:
        if gate.repo.settings.gate.confirm_runs:
            with step("confirmation"):
                verification.confirm()
                verification.vary()
        with step("the suite, with the new tests"):
            verification.join_the_suite()
    except CovergenError as error:
        rejection = Rejection("error", str(error).replace("\n", " "))
        verification.outcome.rejections.update(dict.fromkeys(verification.left, rejection))
    return verification.outcome


class _Verification:
    def __init__(
        self,
        gate: Gate,
        admitted: Mapping[Candidate, Coverage],
        assemble: Assembler,
        scope: Sequence[str] | None,
    ) -> None:
        self._gate, self._assemble, self._scope = gate, assemble, scope
        self._traits = {each: traits_of(gate.repo, each, ran) for each, ran in admitted.items()}
        self._cold = {each for each, traits in self._traits.items() if needs_new_processes(traits)}
        all_cold = len(self._cold) == len(admitted) or not gate.repo.adapter.has("warm_harness")
        self._confirmation = Confirmation(gate.repo, gate.baseline, assemble, all_cold)
        self.left = list(admitted)
        self.outcome = Verified(warnings={each: [] for each in admitted})

    def confirm(self) -> None:
        """A few tests that need new processes do not make all the others pay for them."""
        runs = range(self._gate.repo.settings.gate.confirm_runs)
        self._rerun(self._traits, self._confirmation.first_blame, runs)
        if not self._confirmation.all_cold:
            cold = replace(self._confirmation, all_cold=True)
            self._rerun(self._cold, cold.first_blame, runs[ALWAYS_COLD:])

    def _rerun(self, members: Collection[Candidate], first_blame: _FirstBlame, runs: range) -> None:
        while (group := [each for each in self.left if each in members]) and (
            failure := first_blame(group, runs)
        ):
            # The others have passed the earlier runs, so those are not repeated.
            runs = range(failure[0], runs.stop)
            self._drop(failure[1])

    def vary(self) -> None:
        """Each `together` row of the table, for the candidates that trigger it."""
        groups: dict[Variation, list[Candidate]] = {}
        with self._gate.repo.harnesses.borrow() as harness:
            for candidate in self.left:
                rows, warnings = variations_for("together", harness, self._traits[candidate])
                self.outcome.warnings[candidate] += warnings
                for row in rows:
                    groups.setdefault(row, []).append(candidate)
        for row, members in groups.items():
            self._rerun(members, partial(self._first_blame_in, row), range(row.runs or 0))

    def _first_blame_in(
        self, row: Variation, group: Sequence[Candidate], runs: range
    ) -> tuple[int, Blame] | None:
        harnesses, failing_with = self._gate.repo.harnesses, self._confirmation.failing_only_with
        upset = set[Candidate]()
        not_tried = f"not tried {row.name}: it fails under a harmless form of that change too"

        def attempt(number: int) -> tuple[int, Blame] | None:
            with harnesses.borrow() as harness:
                traits = self._traits[group[0]]
                env = row.variables(harness, traits, number)
                while (left := [each for each in group if each not in upset]) and (
                    blame := failing_with(left, env, row.name)
                ):
                    if not failing_with([blame[0]], row.control(harness, traits, number), row.name):
                        return number, blame
                    upset.add(blame[0])
                    self.outcome.warnings[blame[0]] = [
                        *dict.fromkeys([*self.outcome.warnings[blame[0]], not_tried])
                    ]
            return None

        with closing(in_order(attempt, runs, harnesses.size)) as blames:
            return next(filter(None, blames), None)

    def join_the_suite(self) -> None:
        while self.left and (blame := self._harm_to_the_suite() or self._invalid_together()):
            self._drop(blame)

    def _drop(self, blame: Blame) -> None:
        self.left.remove(blame[0])
        self.outcome.rejections[blame[0]] = blame[1]
        self.outcome.coverage = None

    def _harm_to_the_suite(self) -> Blame | None:
        repo, left = self._gate.repo, self.left
        checks = suite_checks(repo, self._gate.baseline, left, self._assemble, self._scope)
        results = list(in_order(lambda check: check.run(left), checks, repo.harnesses.size))
        for check, (_, harms) in zip(checks, results, strict=True):
            if blame := check.blame(left, harms):
                return blame
        failed = {harm.subject for _, harms in results for harm in harms if harm.kind == "fails"}
        self.outcome.warnings[left[0]] += [
            f"the existing test `{name}` is unreliable: it failed in a run of the suite, and "
            "further runs showed that no new test is the cause"
            for name in sorted(failed)
        ]
        self.outcome.coverage = results[-1][0]
        return None

    def _invalid_together(self) -> Blame | None:
        """Tests that each pass the repo's checks may still fail them as a set."""
        if len(self.left) < 2 or not self._gate.repo.settings.validate_commands:
            return None
        blame = None
        with self._gate.repo.harnesses.borrow() as harness:
            for count in range(len(self.left), 1, -1):
                group = self.left[:count]
                harness.stage(self._assemble(group).files)
                fault = self._gate.controls.validation.fault(harness, {c.spec for c in group})
                if fault is None:
                    break
                blame = group[-1], fault
        return blame
