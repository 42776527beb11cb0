"""Runs new and changed cases on the code as it was: the most realistic bug there is."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from covergen_core.api import Case, CaseResult, Document, Selection
from covergen_core.execution.output import gist
from covergen_core.execution.steps import step
from covergen_core.gate.model import OnOldCode
from covergen_core.gate.results import build_error, cases_named_in, is_failure, results_by_case
from covergen_core.repo.baseline import CaseId
from covergen_core.repo.codebase import Files
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.harness import Harness, Plan, Run
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import encode_like, words
from covergen_core.syntax.tokens import tokens

_MOST_PRUNINGS = 4
"""A compiler reports only its first errors."""
_LEAST_SECONDS = 10


@contextmanager
def in_tree(repo: Repo, files: Files) -> Iterator[Harness]:
    """A harness for the tree with `files` changed, by whose lines its results go."""
    # A warm runner follows edits to sources and specs, but has read the rest once and for all.
    followed = (repo.is_spec_path(p) or (p in repo.sources and d) for p, d in files.items())
    restarts = not all(followed)
    with repo.with_files(files).harnesses.borrow() as harness:
        if restarts:
            harness.restart()
        harness.stage(files)
        try:
            yield harness
        finally:
            harness.stage({})
            if restarts:
                harness.restart()


def time_limit(repo: Repo, suite_seconds: float) -> float:
    """Never less than the suite needs, since running out of time counts as a failure."""
    capped = min(repo.settings.gate.timeout_ms / 1000, _LEAST_SECONDS + 3 * suite_seconds)
    return max(capped, 2 * suite_seconds)


def words_of(document: Document, case: Case) -> frozenset[str]:
    return words(" ".join(tokens(document, case.lines)))


def drop_cases(
    harness: Harness, specs: Collection[str], names: Collection[str], error: str
) -> bool:
    """Those that use these names or that the error points at, so that the others may build.

    Their imports go too. False if there is none.
    """
    files = dict(harness.staged)
    for spec in specs:
        document, written = harness.document(spec), harness.written_cases(spec)
        named = cases_named_in(error, spec, written)
        if cases := [c for c in written if c in named or words_of(document, c).intersection(names)]:
            rest = harness.repo.language.without_cases(document, cases)
            files[spec] = encode_like(harness.repo.read(spec), rest)
    if has_dropped := files != harness.staged:
        harness.stage(files)
    return has_dropped


def on_old_code(
    repo: Repo,
    diff: PackageDiff,
    changed: Mapping[str, Sequence[Case]],
    suite_seconds: float,
    unwritten: Files | None = None,
) -> dict[CaseId, OnOldCode]:
    """A case that cannot be judged there is left out. `unwritten` has specs not in the tree yet."""
    if not diff.old_code:
        return {}
    found: dict[CaseId, OnOldCode] = {}
    files = {**(unwritten or {}), **diff.old_code}
    with step("the new tests on the old code"), in_tree(repo, files) as harness:
        trial = _OldCode(harness, diff, time_limit(repo, suite_seconds))
        used = {(s, c.name): words_of(repo.document(s), c) for s in changed for c in changed[s]}
        for _ in range(_MOST_PRUNINGS):
            error = "\n".join(map(trial.build_error, changed)).strip()
            if not (error and drop_cases(harness, changed, diff.new_names, error)):
                break
            trial.forget()
        for (spec, name), own in used.items():
            if outcome := trial.outcome(spec, name, own):
                found[spec, name] = outcome
    return found


class _OldCode:
    def __init__(self, harness: Harness, diff: PackageDiff, timeout: float) -> None:
        self._harness, self._diff, self._timeout = harness, diff, timeout
        self._runs: dict[str, Run] = {}
        self._controls: dict[str, bool] = {}
        self.forget = self._runs.clear

    def build_error(self, spec: str) -> str:
        return build_error(spec, self._whole(spec).result) or ""

    def outcome(self, spec: str, name: str, used: frozenset[str]) -> OnOldCode | None:
        diff, written = self._diff, self._harness.written_cases(spec)
        selection = Selection(spec, tuple(case for case in written if case.name == name))
        if not selection.cases:
            return "absent"
        whole = self._whole(spec)
        if error := build_error(spec, whole.result):
            is_of_a_name = words(error) & (diff.names | diff.new_words)
            return "absent" if is_of_a_name and self._base_works(spec) else None
        if self._passed(whole, selection):
            return "passes"
        if used & diff.new_names:
            return "absent"
        # Alone, since it may have failed by chance, or never run for another case's hang or crash.
        alone = self._run(selection)
        if self._passed(alone, selection):
            return "passes"
        failures = [*filter(is_failure, self._results(alone, selection))]
        if alone.result.timed_out or any(each.outcome == "failed" for each in failures):
            return "fails"
        said = words(" ".join(gist(each.message) for each in failures))
        if said & used & diff.new_words:
            return "absent"
        return "fails" if failures and self._base_works(spec) else None

    def _base_works(self, spec: str) -> bool:
        """The control for a crash: the old code may not work at all with today's dependencies."""
        harness, old = self._harness, self._diff.old_tree
        if _has_a_pass(self._whole(spec)):
            return True
        others = (each for each in (spec, *harness.repo.specs) if old.get(each, b"") is not None)
        if (control := next(others, None)) and control not in self._controls:
            with harness.staging(old):
                plan = Plan(selection=(Selection(control),), timeout=self._timeout, cold=True)
                self._controls[control] = _has_a_pass(harness.run(plan))
        return self._controls.get(control or "", True)

    def _whole(self, spec: str) -> Run:
        if spec not in self._runs:
            self._runs[spec] = self._run(Selection(spec))
        return self._runs[spec]

    def _run(self, selection: Selection) -> Run:
        self._harness.workspace.reset_home()
        return self._harness.run(Plan(selection=(selection,), timeout=self._timeout))

    def _results(self, run: Run, selection: Selection) -> list[CaseResult]:
        by_case = results_by_case(
            run.result, selection, self._harness.written_cases(selection.spec)
        )
        return [each for results in by_case.values() for each in results]

    def _passed(self, run: Run, selection: Selection) -> bool:
        outcomes = {each.outcome for each in self._results(run, selection)} - {"skipped"}
        return outcomes == {"passed"} and not run.result.timed_out


def _has_a_pass(run: Run) -> bool:
    return any(case.outcome == "passed" for case in run.result.cases)
