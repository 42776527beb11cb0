"""Finds the weak cases that the suite can do without, by running it without them."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from covergen_core.api import CovergenError
from covergen_core.audit.case_evidence import CaseEvidence, bug_of
from covergen_core.execution.output import gist
from covergen_core.gate.existing.offers import without_cases
from covergen_core.gate.validation import Validation
from covergen_core.mutation.selection import describe
from covergen_core.repo.baseline import Baseline, failures, suite_plan
from covergen_core.repo.codebase import Files
from covergen_core.repo.harness import Harness
from covergen_core.repo.related import module_name
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

Place = tuple[str, int]


@dataclass(frozen=True)
class _Harm:
    reason: str
    lost: frozenset[Place] = frozenset()


@dataclass
class Removal:
    repo: Repo
    whole_baseline: Callable[[], Baseline]
    """Not asked for unless some case might go."""
    removable: list[CaseEvidence] = field(default_factory=list)
    stays_because: dict[CaseEvidence, str] = field(default_factory=dict)
    _validation: Validation = field(default_factory=lambda: Validation({}))

    def sift(self, weak: Sequence[CaseEvidence]) -> None:
        for evidence in weak:
            if reason := self._objection(evidence):
                self.stays_because[evidence] = reason
        if left := [each for each in weak if each not in self.stays_because]:
            log.info("%s: running the suite without %d weak", self.repo.name, len(left))
            self._admit(left, first=True)

    def files_without(self, gone: Sequence[CaseEvidence]) -> Files:
        specs = dict.fromkeys(each.entry.spec for each in gone)
        return {
            spec: without_cases(
                self.repo,
                spec,
                [case for each in gone if each.entry.spec == spec for case in each.entry.cases],
            )
            for spec in specs
        }

    def _objection(self, evidence: CaseEvidence) -> str | None:
        if kills := evidence.ended("killed"):
            return f"it catches {describe(kills[0].mutant)}"
        if evidence.alarm:
            return f"it alone ends in an error with {bug_of(evidence.alarm)}"
        if not evidence.exhaustive:
            return "only a sample of its mutants was tried; --deep tries all"
        if any(result.outcome == "skipped" for result in evidence.entry.results):
            return "part of it is skipped here"
        if not evidence.called and self._may_work_unseen(evidence):
            return "it may try code that is not measured, in another process say"
        return None

    def _may_work_unseen(self, evidence: CaseEvidence) -> bool:
        """An error from any call fails a case, even one that asserts nothing."""
        inside = evidence.smells.body.partition("\n")[2]
        modules = {module_name(self.repo.language, source) for source in self.repo.sources}
        works = "(" in inside or bool(modules & evidence.smells.words)
        return works and not evidence.smells.assertions

    def _admit(self, group: Sequence[CaseEvidence], *, first: bool = False) -> None:
        """`removable` only ever grows to a set that the suite was seen to do without."""
        harm = self._harm([*self.removable, *group]) if group else None
        if harm is None:
            self.removable += group
        elif self._spare_for_lines(group, harm.lost):
            self._admit([each for each in group if each not in self.stays_because], first=first)
        elif first and (unsteady := self._harm([])):
            reason = f"the suite differs from run to run: even with every case, {unsteady.reason}"
            self.stays_because.update(dict.fromkeys(group, reason))
        elif len(group) == 1:
            self.stays_because[group[0]] = f"without it, {harm.reason}"
        else:
            self._admit(group[: len(group) // 2])
            self._admit(group[len(group) // 2 :])

    def _spare_for_lines(self, group: Sequence[CaseEvidence], lost: frozenset[Place]) -> bool:
        """Keep as few cases as will cover the lost lines again."""
        lines = {
            each: {(path, line) for path, file in each.ran.items() for line in file.covered}
            for each in group
        }
        left = set(lost)
        while own := lines[best := max(lines, key=lambda each: len(lines[each] & left))] & left:
            self.stays_because[best] = "no other case that stays covers {}:{}".format(*min(own))
            left -= own
        return left != lost

    def _harm(self, gone: Sequence[CaseEvidence]) -> _Harm | None:
        baseline = self.whole_baseline()
        with self.repo.harnesses.borrow() as harness:
            return self._harm_seen(harness, baseline, gone)

    def _harm_seen(
        self, harness: Harness, baseline: Baseline, gone: Sequence[CaseEvidence]
    ) -> _Harm | None:
        files = self.files_without(gone)
        harness.stage(files)
        run = harness.run(suite_plan(harness.repo, None, measure=True))
        result = run.result
        if result.timed_out:
            return _Harm("the suite does not end in time")
        if failed := failures(result) - baseline.failing:
            return _Harm(f"`{_named(min(failed))}` fails")
        removed = {(r.spec, r.name) for each in gone for r in each.entry.results}
        passed = {(case.spec, case.name) for case in result.cases if case.outcome == "passed"}
        if vanished := baseline.passed - removed - passed:
            return _Harm(f"`{_named(min(vanished))}` no longer runs")
        if not passed:
            return _Harm("no case is left")
        if result.exit_code and not baseline.failing:
            return _Harm(f"the runner exits {result.exit_code}: {gist(result.output)}")
        after = run.coverage or {}
        lost = frozenset(
            (path, line)
            for path, file in baseline.coverage.items()
            for line in file.covered.difference(after[path].covered if path in after else ())
        )
        if lost:
            return _Harm("{}:{} is no longer covered".format(*min(lost)), lost)
        try:
            fault = self._validation.fault(harness, files)
        except CovergenError as error:
            return _Harm(" ".join(str(error).split("\n")))
        return _Harm(fault.reason) if fault else None


def _named(case: tuple[str, str]) -> str:
    return " > ".join(filter(None, case)) or "the build"
