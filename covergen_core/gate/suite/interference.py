"""New cases must do the suite no harm, whether they run before its cases or among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from covergen_core.coverage.model import Coverage
from covergen_core.execution.output import gist, plain
from covergen_core.gate.model import Assembler, Blame, Candidate, Rejection
from covergen_core.gate.running import refuse_outage
from covergen_core.gate.suite.harms import Harm, Harms, harms_in, own_failure, rejection_for
from covergen_core.repo.baseline import Baseline, suite_plan
from covergen_core.repo.harness import Harness
from covergen_core.repo.related import sharing_a_process
from covergen_core.repo.repo import Repo

# The runs that must all agree before a candidate is blamed: True with it, False without. They are
# interleaved and do not alternate, so that neither a spell of load nor a test that fails every
# second time looks like a cause.
_PROOF = (True, False, False, True, True, False, True, False)


@dataclass(frozen=True)
class SuiteCheck:
    """One way to run the suite with candidates in it. `specs` is None for all of it."""

    repo: Repo
    baseline: Baseline
    assemble: Assembler
    specs: Sequence[str] | None
    new_cases_first: bool

    def run(self, candidates: Sequence[Candidate]) -> tuple[Coverage | None, Harms]:
        with self.repo.harnesses.borrow() as harness:
            return self._observe(harness, candidates)

    def blame(self, candidates: Sequence[Candidate], harms: Harms) -> Blame | None:
        """The search takes many runs, so it is made in a few specs where those show the harm."""
        if not harms:
            return None
        first = next(iter(harms))
        with self.repo.harnesses.borrow() as harness:
            for specs in self._narrower(candidates, first):
                check = replace(self, specs=specs)
                shows = first in check._observe(harness, candidates)[1]
                if shows and (blame := check._culprit(harness, candidates, {first: harms[first]})):
                    return blame
            return self._culprit(harness, candidates, harms) or _flaking(candidates, harms)

    def _narrower(self, candidates: Sequence[Candidate], harm: Harm) -> list[list[str]]:
        if harm.kind == "uncovers":
            return []
        repo, hurt = self.repo, {*filter(None, [harm.spec])}
        own = {candidate.spec for candidate in candidates}
        sizes = [sharing_a_process(repo, hurt) if hurt else None, sorted(own | hurt)]
        most = len({*repo.specs, *own} if self.specs is None else self.specs)
        return [[*specs] for specs in sizes if specs and len(specs) < most]

    def _culprit(
        self, harness: Harness, candidates: Sequence[Candidate], harms: Harms
    ) -> Blame | None:
        def shown_by(count: int) -> Harms:
            return self._observe(harness, candidates[:count])[1]

        # What also happens with no candidate is no candidate's fault.
        excused = shown_by(0)
        harms = {harm: text for harm, text in harms.items() if harm not in excused}
        refuse_outage(harness.workspaces, "\n".join(harms.values()))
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
            proof = _PROOF[:2] if harm.kind in ("litters", "breaks") else _PROOF
            if all((harm in shown_by(harmful if on else harmless)) == on for on in proof):
                culprit = candidates[harmful - 1]
                return culprit, rejection_for(culprit, harm, harms[harm])
        return None

    def _observe(
        self, harness: Harness, candidates: Sequence[Candidate]
    ) -> tuple[Coverage | None, Harms]:
        repo, assembly = self.repo, self.assemble(candidates)
        harness.stage(assembly.files)
        specs = self.specs
        if specs is not None:
            # A spec may inherit all of its cases.
            known = {each.spec for each in candidates} | {s for s, _ in self.baseline.passed}
            specs = [s for s in specs if harness.written_cases(s) or s in known]
            if not specs:
                return None, {}
        plan = suite_plan(repo, specs, measure=not self.new_cases_first)
        run = harness.run(replace(plan, first=assembly.by_spec if self.new_cases_first else ()))
        own_cases = dict(zip(candidates, assembly.selections, strict=True))
        return run.coverage, harms_in(run, harness, self.baseline, own_cases, self.specs)


def suite_checks(
    repo: Repo,
    baseline: Baseline,
    candidates: Sequence[Candidate],
    assemble: Assembler,
    scope: Sequence[str] | None,
) -> list[SuiteCheck]:
    """The new cases ahead of those that share their process; then the suite as its users run it."""
    specs = {candidate.spec for candidate in candidates}
    whole = None if scope is None else sorted({*scope, *specs})
    near = sharing_a_process(repo, specs)
    checks = [
        SuiteCheck(repo, baseline, assemble, whole if near is None else near, new_cases_first=True),
        SuiteCheck(repo, baseline, assemble, whole, new_cases_first=False),
    ]
    return checks[:1] if all(each.policy.passed_with_suite for each in candidates) else checks


def _flaking(candidates: Sequence[Candidate], harms: Harms) -> Blame | None:
    """A new case that failed in one run of the suite, but not in the next."""
    for candidate in candidates:
        if output := harms.get(own_failure(candidate)):
            reason = f"it fails at times when run with the suite: {gist(output)}"
            return candidate, Rejection("flaky", reason, plain(output))
    return None
