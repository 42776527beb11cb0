"""Calls that give another result than they did at the base, with no test to say so."""

from __future__ import annotations

from covergen_core.api import CannotProbe, Example, Selection
from covergen_core.execution.steps import step
from covergen_core.gate.existing.old_code import in_tree, time_limit
from covergen_core.gate.existing.unpinned import unpinned_targets
from covergen_core.gate.model import error_verdict
from covergen_core.gate.results import is_failure, results_by_case
from covergen_core.generators.probe.differences import QUICK, Comparison, Difference, compared
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.diff import EditedTarget, PackageDiff
from covergen_core.repo.harness import Plan
from covergen_core.repo.parallel import in_order
from covergen_core.repo.repo import Repo
from covergen_core.repo.subject import subject_of
from covergen_core.report.check_model import CheckFinding, RepoCheck
from covergen_core.syntax.text import encode_like, words

_MOST_TARGETS = 20
_MOST_PROOFS = 2


def report_behaviour(repo: Repo, diff: PackageDiff, now: Baseline, into: RepoCheck) -> None:
    if not (repo.settings.check.behaviour and repo.language.prober()):
        return
    targets = unpinned_targets(repo, diff, now, repo.sources)
    limit, left = time_limit(repo, now.seconds), dict[str, list[str]]()

    def compare(target: EditedTarget) -> Difference | Exception | None:
        try:
            return _proven_difference(repo, diff, target, limit)
        except Exception as error:
            return error

    with step("the old code against the new"):
        results = in_order(compare, targets[:_MOST_TARGETS], repo.harnesses.size)
        for target, result in zip(targets, results, strict=False):
            if isinstance(result, Exception):
                is_refusal = isinstance(result, CannotProbe)
                why = f"probe leaves alone functions that {result}" if is_refusal else None
                left.setdefault(why or str(error_verdict(result).reason), []).append(target.symbol)
            elif result and all(str(result) != each.message for each in into.findings):
                line = target.changed[0]
                into.findings.append(CheckFinding("behaviour", target.source, line, str(result)))
    if targets[_MOST_TARGETS:]:
        left[f"only {_MOST_TARGETS} are compared"] = [t.symbol for t in targets[_MOST_TARGETS:]]
    for why, symbols in left.items():
        into.not_judged.append(f"The behaviour of `{'`, `'.join(symbols)}`: {why}.")


def _proven_difference(
    repo: Repo, diff: PackageDiff, target: EditedTarget, limit: float
) -> Difference | None:
    """One that the project's own runner confirms: a test of it passes on just one side."""
    subject = subject_of(repo, target, diff.old_code)
    with (
        subject.workspace() as workspace,
        compared(subject, target, workspace, QUICK, public=True) as both,
    ):
        if not both:
            return None
        # A call that needs a new name could not have been made before.
        found = [each for each in both.found if not words(each.new.call) & diff.new_names]
        tests = [(each, _test_of(both, each)) for each in found[:_MOST_PROOFS]]
    for difference, test in tests:
        expected = (False, True) if difference.new.kind != "unusable" else (True, False)
        trees: tuple[Files, ...] = (diff.old_code, {})
        sides = (_passes(repo.with_files(tree), tree, target.spec, test, limit) for tree in trees)
        if tuple(sides) == expected:
            return difference
    return None


def _test_of(both: Comparison, difference: Difference) -> str:
    is_new = difference.new.kind != "unusable"
    probing, seen = (both.new, difference.new) if is_new else (both.old, difference.old)
    call = difference.call if is_new else difference.old_call
    return probing.write([Example(call, seen, frozenset())])


def _passes(repo: Repo, tree: Files, spec: str, test: str, limit: float) -> bool | None:
    """None if it does not run."""
    language, before = repo.language, repo.document(spec)
    near = [*map(repo.document, language.neighbours(spec, repo.project.files))]
    merged = repo.parsed(spec, language.merge_among(before, repo.parsed(spec, test), near))
    known, written = {case.name for case in language.cases(before)}, language.cases(merged)
    selection = Selection(spec, tuple(case for case in written if case.name not in known))
    files = {
        path: repo.read(path) or b"" for path in language.package_files(spec, repo.project.files)
    }
    with in_tree(
        repo, {**tree, **files, spec: encode_like(repo.read(spec), merged.text)}
    ) as harness:
        result = harness.run(Plan(selection=(selection,), timeout=limit)).result
    results = [r for each in results_by_case(result, selection, written).values() for r in each]
    if result.timed_out or any(map(is_failure, results)):
        return False
    return True if results else None
