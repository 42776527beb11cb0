"""Judges a change, one package after another. What can block is looked for first."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial

from covergen_core.api import CovergenError
from covergen_core.check.behaviour import report_behaviour
from covergen_core.check.case_edits import new_cases
from covergen_core.check.changed_lines import report_unchecked, report_uncovered
from covergen_core.check.failures import (
    broken_as_a_suite,
    sort_failures,
    suite_at_base,
    suite_finding,
)
from covergen_core.check.new_cases import report_new_cases
from covergen_core.check.scope import require_clean_submodules, touches
from covergen_core.check.weakening import Weakening
from covergen_core.config.schema import FindingKind, RepoConfig
from covergen_core.execution.process.spawn import Interrupted, end_all_children, resume
from covergen_core.gate.existing.survivors import SurvivorSearch
from covergen_core.index.baselines import measure_baseline
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.changes import default_branch
from covergen_core.repo.diff import Diff, PackageDiff, read_diff
from covergen_core.repo.preflight import preflight, require
from covergen_core.repo.repo import Repo
from covergen_core.report.check_model import TITLES, CheckReport, RepoCheck

ALWAYS_BLOCKING: tuple[FindingKind, ...] = ("bad_test", "weakened")


def check_change(
    repos: Sequence[RepoConfig],
    opened: Callable[[RepoConfig], AbstractContextManager[Repo]],
    ref: str | None,
    *,
    fail_on: Collection[FindingKind] = (),
    minutes: float | None = None,
    refresh: bool = False,
    signals: Sequence[str] = (),
) -> CheckReport:
    """`signals` holds the names of those that have come, by the time that they interrupt it."""
    refs = {root: ref or default_branch(root) for root in dict.fromkeys(r.root for r in repos)}
    diffs = {root: read_diff(root, refs[root]) for root in refs}
    touched = [each for each in repos if touches(diffs[each.root], each, repos)]
    for root in {each.root for each in touched}:
        require_clean_submodules(root)
    results = [RepoCheck(each.name, each.root) for each in touched]
    with _time_limit(minutes) as spent:
        for settings, result in zip(touched, results, strict=True):
            blocks = {*ALWAYS_BLOCKING, *fail_on, *settings.check.fail_on}
            work = _PackageCheck(result, blocks, refresh)
            try:
                if spent.is_set() or signals:
                    raise Interrupted
                with opened(settings) as repo:
                    work.run(repo, diffs[settings.root])
            except Interrupted:
                if not (spent.is_set() or signals):
                    raise
                why = "a signal came" if signals else "--max-minutes is spent"
                result.not_judged.append(f"{'; '.join(work.left).capitalize()}: {why}.")
            except CovergenError as error:
                result.error = str(error)
            marked = (replace(each, blocking=each.kind in blocks) for each in result.findings)
            result.findings = sorted(
                marked, key=lambda f: (not f.blocking, [*TITLES].index(f.kind))
            )
    first = repos[0].root
    return CheckReport(refs[first], diffs[first].base, tuple(results), next(iter(signals), None))


@contextmanager
def _time_limit(minutes: float | None) -> Iterator[threading.Event]:
    spent = threading.Event()

    def stop() -> None:
        spent.set()
        end_all_children()

    timer = threading.Timer(60 * (minutes or 0), stop)
    if minutes:
        timer.start()
    try:
        yield spent
    finally:
        timer.cancel()
        if spent.is_set():
            timer.join()
            resume()


class _PackageCheck:
    def __init__(self, result: RepoCheck, blocks: Collection[FindingKind], refresh: bool) -> None:
        self._result, self._blocks, self._refresh = result, blocks, refresh
        self.left = [
            "the suite",
            "the new tests",
            "weakening",
            "bugs on changed lines",
            "behaviour",
        ]

    def run(self, repo: Repo, whole: Diff) -> None:
        result, diff = self._result, PackageDiff(repo, whole)
        if not (diff.old_code or diff.specs or diff.support):
            return
        # The project's own CI runs its linters. A kind that is to block is always looked for.
        wanted = {kind: True for kind in ("unchecked", "behaviour") if kind in self._blocks}
        repo = repo.with_settings(
            validate_commands=[], check=repo.settings.check.model_copy(update=wanted)
        )
        require(preflight(repo), repo.name)
        result.language, result.sandbox = repo.language.name, repo.workspaces.sandbox_name
        try:
            if now := self._suite(repo, diff):
                self._judge(repo, diff, now)
        finally:
            redact = repo.workspaces.redact
            result.findings = [replace(f, message=redact(f.message)) for f in result.findings]
            result.not_judged = [*dict.fromkeys(map(redact, result.not_judged))]

    def _suite(self, repo: Repo, diff: PackageDiff) -> Baseline | None:
        try:
            return measure_baseline(repo, refresh=self._refresh, retry_failing=True)
        except CovergenError as error:
            before = suite_at_base(repo, diff, afresh=True)
            if not (before and before.passed):
                raise
            problem = "the suite ran at the base, and does not now"
            self._result.findings.append(suite_finding(diff, problem, error.problem))
            return None

    def _judge(self, repo: Repo, diff: PackageDiff, now: Baseline) -> None:
        result, changed = self._result, new_cases(repo, diff)
        report_uncovered(repo, diff, now.coverage, result)
        failures = sort_failures(
            repo, diff, now, {(s, c.name) for s in changed for c in changed[s]}
        )
        result.findings += failures.findings
        result.not_judged += failures.not_judged
        result.not_judged += (
            f"{spec} runs cases that cannot be found in its text. They only had to pass."
            for spec in sorted({spec for spec, _ in now.passed}.intersection(diff.specs))
            if not repo.language.cases(repo.document(spec))
        )
        self.left.pop(0)
        report_new_cases(repo, diff, now, changed, failures, result)
        is_explained = any(each.verdict.status == "pollutes" for each in result.cases)
        victims = set() if is_explained else failures.only_in_suite
        broken = list(broken_as_a_suite(repo, diff, now, victims))
        result.findings += broken
        result.not_judged += (
            f"`{name or spec}` failed in the suite, but is not shown to be broken by this change."
            for spec, name in sorted(victims)
            if not any(each.path == spec and f"`{name}`" in each.message for each in broken)
        )
        self.left.pop(0)
        if any(not name for _, name in now.failing - failures.as_before):
            result.findings = [each for each in result.findings if each.kind != "uncovered"]
            result.not_judged.append("Coverage and planted bugs, since a spec does not load.")
            return
        if not repo.settings.mutation.enabled:
            result.not_judged.append("Weakening and unchecked lines, since mutation is off.")
        else:
            search = partial(SurvivorSearch, repo, now, lambda: False, refresh=self._refresh)
            Weakening(repo, diff, now, search(controls=False), result).report()
            self.left.pop(0)
            if repo.settings.check.unchecked:
                report_unchecked(repo, diff, now.coverage, search(), result)
        self.left = self.left[-1:]
        report_behaviour(repo, diff, now, result)
