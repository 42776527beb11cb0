"""What can go wrong in a run of the suite with new tests in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from covergen_core.api import Selection
from covergen_core.execution.output import gist, plain
from covergen_core.gate.checks.pollution import littering
from covergen_core.gate.model import Candidate, Rejection
from covergen_core.gate.results import is_failure, results_by_case
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.harness import Harness, Run

Kind = Literal["hangs", "breaks", "own", "fails", "vanishes", "litters", "uncovers", "exits"]
"""`own` is a failure of a new case, and `fails` of an existing one."""


@dataclass(frozen=True)
class Harm:
    kind: Kind
    subject: str
    spec: str | None = field(default=None, compare=False)
    """Where it shows, if in one spec."""


Harms = dict[Harm, str]
"""Each with what the runner said."""


def harms_in(
    run: Run,
    harness: Harness,
    baseline: Baseline,
    own_cases: Mapping[Candidate, Selection],
    specs: Sequence[str] | None,
) -> Harms:
    """`specs` are those that ran, or None for the whole suite."""
    result = run.result
    if result.timed_out:
        return {Harm("hangs", ""): result.output}
    harms = {
        Harm("breaks", spec or "the build", spec): error
        for spec, error in result.broken.items()
        if (spec, "") not in baseline.failing
    }
    owned = set()
    for candidate, selection in own_cases.items():
        by_case = results_by_case(result, selection, harness.written_cases(selection.spec))
        results = [each for results in by_case.values() for each in results]
        owned.update(results)
        own = own_failure(candidate)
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
        if specs is None or spec in specs:
            harms[Harm("vanishes", f"{spec} > {name}", spec)] = ""
    harms.update({Harm("litters", path): "" for path in sorted(set(run.litter) - baseline.litter)})
    harms.update({Harm("uncovers", place): "" for place in _lost_lines(run, baseline, specs)})
    is_explained = result.broken or baseline.error or any(map(is_failure, result.cases))
    if result.exit_code and not is_explained:
        harms[Harm("exits", str(result.exit_code))] = result.output
    return harms


def _lost_lines(run: Run, baseline: Baseline, specs: Sequence[str] | None) -> list[str]:
    comparable = baseline.measured and (specs is None or baseline.scope is not None)
    if run.coverage is None or not comparable:
        return []
    return [
        f"{path}:{line}"
        for path, file in run.coverage.items()
        if path in baseline.coverage
        for line in sorted(baseline.coverage[path].covered.intersection(file.uncovered))
    ]


def own_failure(candidate: Candidate) -> Harm:
    return Harm("own", f"{candidate.spec} #{id(candidate)}", candidate.spec)


def rejection_for(culprit: Candidate, harm: Harm, output: str) -> Rejection:
    detail, said = plain(output), gist(output)
    if harm.kind == "litters":
        return littering([harm.subject])
    if harm == own_failure(culprit):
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
