"""New cases must do the suite no harm, whether they run before its cases or among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from covergen_core.coverage.model import Coverage
from covergen_core.gate.checks.passes import refuse_outage
from covergen_core.gate.checks.pollution import littering, new_litter
from covergen_core.gate.judge import Gate
from covergen_core.gate.model import Assembler, Assembly, Blame, Candidate, Rejection
from covergen_core.gate.results import gist, is_failure, plain, results_by_case
from covergen_core.repo.baseline import suite_plan
from covergen_core.repo.harness import Harness, Run
from covergen_core.repo.related import sharing_a_process

Kind = Literal["hangs", "breaks", "own", "fails", "vanishes", "litters", "uncovers", "exits"]


@dataclass(frozen=True)
class Harm:
    kind: Kind
    subject: str
    spec: str | None = field(default=None, compare=False)
    """Where it shows, if in one spec."""


Harms = dict[Harm, str]
"""Each with what the runner said."""


@dataclass(frozen=True)
class SuiteCheck:
    """One way to run the suite with candidates in it. `specs` is None for all of it."""

    gate: Gate
    assemble: Assembler
    specs: Sequence[str] | None
    new_cases_first: bool

    def run(self, candidates: Sequence[Candidate]) -> tuple[Coverage | None, Harms]:
        with self.gate.repo.harnesses.borrow() as harness:
            return self._observe(harness, candidates)

    def blame(self, candidates: Sequence[Candidate], harms: Harms) -> Blame | None:
        """The search takes many runs, so it is made in a few specs where those show the harm."""
        if not harms:
            return None
        first = next(iter(harms))
        with self.gate.repo.harnesses.borrow() as harness:
            for specs in self._narrower(candidates, first):
                check = replace(self, specs=specs)
                shows = first in check._observe(harness, candidates)[1]
                if shows and (blame := check._culprit(harness, candidates, {first: harms[first]})):
                    return blame
            return self._culprit(harness, candidates, harms) or _flaking(candidates, harms)

    def _narrower(self, candidates: Sequence[Candidate], harm: Harm) -> list[list[str]]:
        if harm.kind == "uncovers":
            return []
        repo, hurt = self.gate.repo, {*filter(None, [harm.spec])}
        own = {candidate.spec for candidate in candidates}
        sizes = [sharing_a_process(repo, hurt) if hurt else None, sorted(own | hurt)]
        most = len({*repo.specs, *own} if self.specs is None else self.specs)
        return [[*specs] for specs in sizes if specs and len(specs) < most]

    def _culprit(
        self, harness: Harness, candidates: Sequence[Candidate], harms: Harms
    ) -> Blame | None:
        def shown_by(count: int) -> Harms:
            return self._observe(harness, candidates[:count])[1]

        # Only what does not also happen without any candidate can be laid at their door.
        excused = shown_by(0)
        harms = {harm: text for harm, text in harms.items() if harm not in excused}
        refuse_outage(harness.repo, Rejection("error", "", "\n".join(harms.values())))
        steady = set(harms)
        for harm in harms:
            if harm in steady:
                steady.intersection_update(shown_by(len(candidates)))
            if harm not in steady:
                continue
            harmless, harmful = 0, len(candidates)
            while harmful - harmless > 1:
                middle = (harmless + harmful) // 2
                if harm in shown_by(middle):
                    harmful = middle
                else:
                    harmless = middle
            if harm in shown_by(harmful) and harm not in shown_by(harmless):
                culprit = candidates[harmful - 1]
                return culprit, _rejection(culprit, harm, harms[harm])
        return None

    def _observe(
        self, harness: Harness, candidates: Sequence[Candidate]
    ) -> tuple[Coverage | None, Harms]:
        repo, assembly = self.gate.repo, self.assemble(candidates)
        harness.stage(assembly.files)
        specs = self.specs
        if specs is not None:
            specs = [spec for spec in specs if harness.written_cases(spec)]
            if not specs:
                return None, {}
        plan = suite_plan(repo, specs, measure=not self.new_cases_first)
        run = harness.run(replace(plan, first=assembly.by_spec if self.new_cases_first else ()))
        return run.coverage, self._harms(harness, run, candidates, assembly)

    def _harms(
        self, harness: Harness, run: Run, candidates: Sequence[Candidate], assembly: Assembly
    ) -> Harms:
        baseline, result = self.gate.baseline, run.result
        if result.timed_out:
            return {Harm("hangs", ""): result.output}
        harms = {
            Harm("breaks", spec or "the build", spec): error
            for spec, error in result.broken.items()
            if (spec, "") not in baseline.failing
        }
        owned = set()
        for candidate, selection in zip(candidates, assembly.selections, strict=True):
            by_case = results_by_case(result, selection, harness.written_cases(selection.spec))
            results = [each for results in by_case.values() for each in results]
            owned.update(results)
            own = Harm("own", _label(candidate), candidate.spec)
            if failed := next(filter(is_failure, results), None):
                harms[own] = f"{failed.name}: {failed.message}"
            elif not results:
                harms[own] = "no test ran: the runner does not collect it"
        for case in result.cases:
            if (
                is_failure(case)
                and case not in owned
                and (case.spec, case.name) not in baseline.failing
            ):
                harms[Harm("fails", f"{case.spec} > {case.name}", case.spec)] = case.message
        still = {(case.spec, case.name) for case in result.cases if case.outcome != "skipped"}
        for spec, name in sorted(baseline.passed - still):
            if self.specs is None or spec in self.specs:
                harms[Harm("vanishes", f"{spec} > {name}", spec)] = ""
        harms.update({Harm("litters", path): "" for path in new_litter(baseline, run.litter)})
        harms.update({Harm("uncovers", place): "" for place in self._lost_lines(run)})
        if result.exit_code and not result.broken and not any(map(is_failure, result.cases)):
            harms[Harm("exits", str(result.exit_code))] = result.output
        return harms

    def _lost_lines(self, run: Run) -> list[str]:
        baseline = self.gate.baseline
        comparable = baseline.measured and (self.specs is None or baseline.scope is not None)
        if run.coverage is None or not comparable:
            return []
        return [
            f"{path}:{line}"
            for path, file in run.coverage.items()
            if path in baseline.coverage
            for line in sorted(baseline.coverage[path].covered.intersection(file.uncovered))
        ]


def suite_checks(
    gate: Gate, candidates: Sequence[Candidate], assemble: Assembler, scope: Sequence[str] | None
) -> list[SuiteCheck]:
    """The new cases ahead of those that share their process; then the suite as its users run it."""
    specs = {candidate.spec for candidate in candidates}
    whole = None if scope is None else sorted({*scope, *specs})
    near = sharing_a_process(gate.repo, specs)
    return [
        SuiteCheck(gate, assemble, whole if near is None else near, new_cases_first=True),
        SuiteCheck(gate, assemble, whole, new_cases_first=False),
    ]


def _flaking(candidates: Sequence[Candidate], harms: Harms) -> Blame | None:
    """For harm that comes and goes. An old case that flakes is no new test's fault."""
    for candidate in candidates:
        if output := harms.get(Harm("own", _label(candidate))):
            reason = f"it fails at times when run with the suite: {gist(output)}"
            return candidate, Rejection("flaky", reason, plain(output))
    return None


def _label(candidate: Candidate) -> str:
    return f"{candidate.spec} #{id(candidate)}"


def _rejection(culprit: Candidate, harm: Harm, output: str) -> Rejection:
    detail, said = plain(output), gist(output)
    if harm.kind == "litters":
        return littering([harm.subject])
    if harm == Harm("own", _label(culprit)):
        if said.startswith("no test ran"):
            return Rejection("test_failed", f"{said} with the suite")
        return Rejection("flaky", f"it passes alone, but not with the suite: {said}", detail)
    if harm.kind == "breaks":
        return Rejection("build_failed", f"with it, {harm.subject} does not load: {said}", detail)
    if harm.kind == "uncovers":
        return Rejection("no_coverage_gain", f"with it, the suite no longer covers {harm.subject}")
    reasons = {
        "hangs": "with it, the suite does not end in time",
        "own": f"it leaves state that breaks another new test: {said}",
        "fails": f"it leaves state that breaks `{harm.subject}`: {said}",
        "vanishes": f"with it, `{harm.subject}` no longer runs",
        "exits": f"with it, the runner exits {harm.subject}: {said}",
    }
    return Rejection("pollutes", reasons[harm.kind], detail)
