"""Cases that fail now. The change is blamed only if they fail again, and pass at the base."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from covergen_core.api import Case, CovergenError, RunResult, Selection
from covergen_core.check.case_edits import origins
from covergen_core.execution.output import gist
from covergen_core.gate.existing.old_code import in_tree, time_limit
from covergen_core.gate.results import build_error, case_of, is_failure
from covergen_core.index.baselines import measure_baseline
from covergen_core.repo.baseline import Baseline, CaseId, failures
from covergen_core.repo.codebase import Files
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.harness import Plan
from covergen_core.repo.repo import Repo
from covergen_core.report.check_model import CheckFinding
from covergen_core.syntax.tokens import body_of

_RUNS = 3
_MOST_SPECS = 20


@dataclass
class Failures:
    findings: list[CheckFinding] = field(default_factory=list)
    not_judged: list[str] = field(default_factory=list)
    as_before: set[CaseId] = field(default_factory=set)
    """Those that fail at the base too."""
    only_in_suite: set[CaseId] = field(default_factory=set)
    """Those that pass with their spec alone: unreliable, or another test's victims."""


def suite_at_base(repo: Repo, diff: PackageDiff, *, afresh: bool = False) -> Baseline | None:
    """None if it does not run there."""
    try:
        return measure_baseline(repo.with_files(diff.old_tree), files=diff.old_tree, refresh=afresh)
    except CovergenError:
        return None


def sort_failures(
    repo: Repo, diff: PackageDiff, now: Baseline, new: Collection[CaseId]
) -> Failures:
    """The `new` cases are the gate's to judge, so they get no finding here."""
    found, specs = Failures(), sorted({spec for spec, _ in now.failing if spec})
    if len(specs) > _MOST_SPECS:
        found.not_judged.append(f"{len(specs) - _MOST_SPECS} more specs fail, and were not rerun.")
    timeout, known = time_limit(repo, now.seconds), origins(repo, diff) if specs else {}
    again = repeated_runs(repo, {}, specs[:_MOST_SPECS], timeout)
    written = {case: _written(repo, case) for case in sorted(now.failing) if case[0] in again}
    earlier = {
        (spec, name): known.get(body_of(repo.document(spec), own), (spec, own.name))
        if own and spec in diff.specs
        else (spec, own.name if own else name)
        for (spec, name), own in written.items()
    }
    before = repeated_runs(repo, diff.old_tree, {spec for spec, _ in earlier.values()}, timeout)
    for case, own in written.items():
        spec, name = case
        is_new, label = own is not None and (spec, own.name) in new, f"`{name}`" if name else spec
        old_spec, old_name = earlier[case]
        cases = repo.language.cases(diff.old(old_spec))
        outcomes = {_outcome(r, old_spec, name, old_name, cases) for r in before.get(old_spec, ())}
        if "failed" in outcomes:
            found.as_before.add(case)
            if not is_new:
                verb = "fails" if name else "does not load"
                found.not_judged.append(f"{label} {verb} at the base too.")
        elif is_new:
            continue
        elif not all(_fails(each, case) for each in again[spec]):
            found.only_in_suite.add(case)
        else:
            said = (c.message for c in again[spec][0].cases if (c.spec, c.name) == case)
            why = gist(next(said, "") or build_error(spec, again[spec][0]) or "it hangs")
            what = "passed at the base, and now fails" if outcomes == {"passed"} else "fails"
            message = f"{label} {what if name else 'does not load'}: {why}"
            found.findings.append(
                CheckFinding("bad_test", spec, own.lines.start if own else 1, message)
            )
    return found


def broken_as_a_suite(
    repo: Repo, diff: PackageDiff, now: Baseline, cases: Collection[CaseId]
) -> Iterator[CheckFinding]:
    """What shows only in a run of all the specs: these cases, or an error outside any case."""
    left, is_red = set(cases), bool(now.error)
    for _ in range(_RUNS - 1):
        if left or is_red:
            before = suite_at_base(repo, diff, afresh=True)
            left &= before.passed if before else set()
            is_red &= bool(before and before.passed and not (before.error or before.failing))
        if left or is_red:
            again = measure_baseline(repo, refresh=True, save=False)
            left, is_red = left & again.failing, is_red and bool(again.error)
    for spec, name in sorted(left):
        own = _written(repo, (spec, name))
        message = f"`{name}` passed at the base. Now it passes alone, but fails with the suite"
        yield CheckFinding("bad_test", spec, own.lines.start if own else 1, message)
    if is_red:
        yield suite_finding(diff, "every case passes, but the suite now fails", now.error)


def suite_finding(diff: PackageDiff, problem: str, output: str) -> CheckFinding:
    paths = [*diff.specs, *diff.code, *diff.support]
    path = next((each for each in paths if each.rpartition("/")[2] in output), paths[0])
    return CheckFinding("bad_test", path, 1, f"{problem}: {gist(output)}")


def _written(repo: Repo, case: CaseId) -> Case | None:
    return case_of(case[1], None, repo.language.cases(repo.document(case[0])))


def _fails(result: RunResult, case: CaseId) -> bool:
    return result.timed_out or case in failures(result) or bool(build_error(case[0], result))


def _outcome(result: RunResult, spec: str, reported: str, name: str, cases: Sequence[Case]) -> str:
    """Of the same row of a table where there is one, and otherwise of the whole case."""
    own = [each for each in result.cases if each.spec == spec]
    rows = [each for each in own if each.name == reported] or [
        each for each in own if (c := case_of(each.name, each.line, cases)) and c.name == name
    ]
    if result.timed_out or build_error(spec, result) or any(map(is_failure, rows)):
        return "failed"
    return "passed" if any(each.outcome == "passed" for each in rows) else "absent"


def repeated_runs(
    repo: Repo, files: Files, specs: Collection[str], timeout: float
) -> Mapping[str, list[RunResult]]:
    present = sorted(spec for spec in specs if files.get(spec, b"") is not None)
    results: dict[str, list[RunResult]] = {spec: [] for spec in present}
    if present:
        with in_tree(repo, files) as harness:
            for spec in present * _RUNS:
                harness.workspace.reset_home()
                plan = Plan(selection=(Selection(spec),), timeout=timeout)
                results[spec].append(harness.run(plan).result)
    return results
