"""Cases that fail now. The change is blamed only if they fail again, and pass at the base."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

from covergen_core.api import RunResult, Selection
from covergen_core.execution.output import gist
from covergen_core.gate.existing.old_code import in_tree, time_limit
from covergen_core.gate.results import build_error, case_of
from covergen_core.repo.baseline import Baseline, CaseId, failures
from covergen_core.repo.codebase import Files
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.harness import Plan
from covergen_core.repo.repo import Repo
from covergen_core.report.check_model import Finding

_RUNS = 3
_MOST_SPECS = 20


@dataclass
class Failures:
    findings: list[Finding] = field(default_factory=list)
    not_judged: list[str] = field(default_factory=list)
    as_before: set[CaseId] = field(default_factory=set)
    """Those that fail at the base too."""
    only_in_suite: set[CaseId] = field(default_factory=set)
    """Those that pass with their spec alone: unreliable, or another test's victims."""


def sort_failures(
    repo: Repo, diff: PackageDiff, now: Baseline, new: Collection[CaseId]
) -> Failures:
    """The `new` cases are the gate's to judge, so they get no finding here."""
    found, specs = Failures(), sorted({spec for spec, _ in now.failing if spec})
    if len(specs) > _MOST_SPECS:
        found.not_judged.append(f"{len(specs) - _MOST_SPECS} more specs fail, and were not rerun.")
    timeout = time_limit(repo, now.seconds)
    again = _results(repo, {}, specs[:_MOST_SPECS], timeout)
    before = _results(repo, diff.old_tree, specs[:_MOST_SPECS], timeout)
    for spec, name in sorted(case for case in now.failing if case[0] in again):
        case, old = (spec, name), before.get(spec, [])
        written = case_of(name, None, repo.language.cases(repo.document(spec)))
        is_new = written is not None and (spec, written.name) in new
        label = f"`{name}`" if name else spec
        if any(_fails(each, case) for each in old):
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
            what = "passed at the base, and now fails" if old else "fails"
            message = f"{label} {what if name else 'does not load'}: {why}"
            line = written.lines.start if written else 1
            found.findings.append(Finding("bad_test", spec, line, message))
    return found


def _fails(result: RunResult, case: CaseId) -> bool:
    return result.timed_out or case in failures(result) or bool(build_error(case[0], result))


def _results(
    repo: Repo, files: Files, specs: Collection[str], timeout: float
) -> dict[str, list[RunResult]]:
    present = [spec for spec in specs if files.get(spec, b"") is not None]
    if not present:
        return {}
    with in_tree(repo, files) as harness:
        plans = {spec: Plan(selection=(Selection(spec),), timeout=timeout) for spec in present}
        results: dict[str, list[RunResult]] = {spec: [] for spec in present}
        for spec in present * _RUNS:
            harness.workspace.reset_home()
            results[spec].append(harness.run(plans[spec]).result)
    return results
