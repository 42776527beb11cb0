"""Runs a draft's specs on a commit, as a fresh clone of its branch would."""

from __future__ import annotations

from collections.abc import Mapping

from covergen_core.execution.output import gist
from covergen_core.gate.results import is_failure
from covergen_core.gate.validation import Validation
from covergen_core.repo.baseline import suite_plan
from covergen_core.repo.codebase import Files
from covergen_core.repo.harness import Harness
from covergen_core.repo.repo import Repo

_MOST_NAMED = 10


def what_breaks(repo: Repo, commit: Files, specs: Mapping[str, bytes]) -> list[str]:
    """`commit` is how that commit differs from the tree. Cases that fail anyway are left out."""
    with repo.harnesses.borrow() as harness:
        harness.stage({**commit, **specs})
        # An empty file, such as a package's marker, is no spec.
        cases, faults = _run(harness, [spec for spec, data in specs.items() if data])
        if not (cases or faults) and (fault := Validation(commit).fault(harness, specs)):
            faults.append(fault.reason)
        if cases:
            harness.stage(commit)
            if existing := [spec for spec in specs if harness.written_cases(spec)]:
                anyway, _ = _run(harness, existing)
                cases = {name: said for name, said in cases.items() if name not in anyway}
    broken = [*faults, *(f"`{name}` fails: {said}" for name, said in cases.items())]
    more = len(broken) - _MOST_NAMED
    return broken[:_MOST_NAMED] + ([f"and {more} more"] if more > 0 else [])


def _run(harness: Harness, specs: list[str]) -> tuple[dict[str, str], list[str]]:
    """The failing cases, and what went wrong with the run as a whole."""
    result = harness.run(suite_plan(harness.repo, specs, measure=False)).result
    cases = {f"{c.spec} > {c.name}": gist(c.message) for c in result.cases if is_failure(c)}
    faults = [
        f"`{spec or 'the build'}` does not load: {gist(error)}"
        for spec, error in result.broken.items()
    ]
    if result.timed_out:
        faults.append("the run does not end in time")
    elif not (cases or faults) and (result.exit_code or not result.cases):
        ran = f"{len(result.cases)} cases ran"
        faults.append(f"{ran}, and the runner exits {result.exit_code}: {gist(result.output)}")
    return cases, faults
