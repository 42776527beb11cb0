"""The old cases that no longer run as they were, and what they reach of the code as it is now.

They run on the new code, so that a bug which the program's own change has hidden is not blamed on
the tests.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property

from covergen_core.api import RunResult, Selection
from covergen_core.check.case_edits import (
    has_other_set_up,
    moved_away,
    new_cases,
    passing,
    suspects,
    without_additions,
)
from covergen_core.check.failures import suite_at_base
from covergen_core.coverage.model import Coverage, FileCoverage
from covergen_core.gate.existing.case_inventory import is_clean, run_afresh
from covergen_core.gate.existing.old_code import drop_cases, in_tree, words_of
from covergen_core.gate.results import build_error, case_of, is_failure, results_by_case
from covergen_core.index.edits import imported
from covergen_core.mutation.selection import TOP_LEVEL
from covergen_core.repo.baseline import Baseline, CaseId, failures
from covergen_core.repo.codebase import Files
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.harness import Harness
from covergen_core.repo.measuring import renumbered
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import line_map, words
from covergen_core.syntax.tokens import tokens


class OldCases:
    """A case with an empty name stands for its whole spec, inherited and generated cases too."""

    def __init__(self, repo: Repo, diff: PackageDiff, now: Baseline, not_judged: list[str]) -> None:
        self.repo, self.diff, self.now, self._not_judged = repo, diff, now, not_judged
        self.same = cache(self._unchanged)
        self.broken: set[CaseId] = set()
        """Those that fail on the new code, as reported. `reach` finds them."""
        trimmed = without_additions(repo, diff)
        self.edited, wholly = suspects(trimmed, diff, now.passed)
        self.edited |= {each for spec in diff.specs for each in self._shadowed(spec)}
        if diff.support or any(has_other_set_up(trimmed, diff, spec) for spec in diff.specs):
            self.edited |= self._deselected()
        shared = {(s, case.name) for s in wholly for case in repo.language.cases(diff.old(s))}
        self._suspects = self.edited | shared | {(s, "") for s in wholly if s not in repo.sources}
        moved = moved_away(repo, diff) & self._suspects
        self._suspects -= moved | {(spec, "") for spec, _ in moved}
        not_judged += (
            f"The cases that moved from {spec} to another package."
            for spec in sorted({spec for spec, _ in moved})
        )

    @cached_property
    def reach(self) -> dict[Selection, Coverage]:
        """What they run of the new code, less those that went with their code."""
        specs = sorted({spec for spec, _ in self._suspects})
        found, unbuilt = self._reach_in(self.diff.old_tests, specs) if specs else ({}, [])
        if unbuilt:
            # A signature changed, say. Then the lines that ran at the base and still run stand in.
            earlier, unbuilt = self._reach_in(self.diff.old_tree, unbuilt)
            found |= {chosen: self._still_run(ran) for chosen, ran in earlier.items()}
        self._not_judged += (
            f"Whether {s} was weakened: its old cases do not build." for s in unbuilt
        )
        return found

    @cached_property
    def names(self) -> set[CaseId]:
        """Those that are in `reach`."""
        return {(s.spec, name) for s in self.reach for name in [c.name for c in s.cases] or [""]}

    @cached_property
    def successors(self) -> list[Selection]:
        """The new and changed cases that pass. They are few, and notice most that the old did."""
        repo, found = self.repo, []
        for spec, cases in new_cases(repo, self.diff).items():
            alive = passing(repo, repo.document(spec), self.now.passed)
            if own := tuple(case for case in cases if case in alive):
                found.append(Selection(spec, own))
        return found

    @cached_property
    def lines(self) -> dict[str, frozenset[int]]:
        found: dict[str, frozenset[int]] = {}
        for path, file in (each for ran in self.reach.values() for each in sorted(ran.items())):
            if file.covered and path in self.now.coverage:
                found[path] = found.get(path, frozenset()) | file.covered
        return found

    @cached_property
    def ran_changes(self) -> bool:
        """Whether they run a function that has changed."""
        repo = self.repo
        return any(
            each.symbol not in self.same(source)
            and self.lines[source].intersection(each.lines[1:] or each.lines)
            for source in self.lines.keys() & self.diff.old_code.keys()
            for each in repo.language.definitions(repo.document(source))
            if each.kind == "function"
        )

    @cached_property
    def switched_off(self) -> set[CaseId]:
        """Those that are still written, and passed at the base, but no longer run."""
        repo, ran = self.repo, self.now.passed | self.now.failing
        documents = (repo.document(spec) for spec in {spec for spec, _ in self._suspects})
        idle = {
            (d.path, name)
            for d in documents
            for name in {c.name for c in repo.language.cases(d)}
            - {c.name for c in passing(repo, d, ran)}
        }
        return set(filter(self.passed_before, idle & self._suspects))

    @cached_property
    def removed_text(self) -> str:
        """The lines of tests and helpers that stand nowhere now."""
        paths = [
            p for p in (*self.diff.specs, *self.diff.support) if self.repo.tools.language_of(p)
        ]
        now = {row.strip() for path in paths for row in self.repo.text(path).split("\n")}
        rows = (row for path in paths for row in self.diff.old(path).text.split("\n"))
        return "\n".join(row for row in rows if row.strip() not in now)

    @cached_property
    def edited_words(self) -> frozenset[str]:
        documents = map(self.diff.old, {spec for spec, _ in self.edited})
        cases = ((d, c) for d in documents for c in self.repo.language.cases(d))
        own = (words_of(d, case) for d, case in cases if (d.path, case.name) in self.edited)
        return words(self.removed_text).union(*own)

    def selection(self, harness: Harness, spec: str, cases: Collection[CaseId]) -> Selection:
        written = () if (spec, "") in cases else harness.written_cases(spec)
        return Selection(spec, tuple(case for case in written if (spec, case.name) in cases))

    def is_as_now(self, result: RunResult) -> bool:
        """Whether a run of the whole suite did no worse than the suite does as it is."""
        passed = {(c.spec, c.name) for c in result.cases if c.outcome == "passed"}
        is_red = result.timed_out or (result.exit_code and not (self.now.failing or self.now.error))
        is_whole = len(passed) >= len(self.now.passed)
        return is_whole and not is_red and failures(result) <= self.now.failing

    def passed_before(self, case: CaseId) -> bool:
        """Whether the base's own suite ran it. It may be named as written or as reported."""
        passed, (spec, name) = self.before.passed if self.before else frozenset(), case
        written = passing(self.repo, self.diff.old(spec), passed)
        return case in passed or any(each.name == name for each in written)

    @cached_property
    def before(self) -> Baseline | None:
        if (before := suite_at_base(self.repo, self.diff)) is None:
            self._not_judged.append("Whether tests were weakened: the base's suite does not run.")
        return before

    def _deselected(self) -> set[CaseId]:
        """Settings, data or shared fixtures can stop cases or rows of a spec that is as it was."""
        passed = self.before.passed if self.before else frozenset()
        gone, found = passed - self.now.passed - self.now.failing, set[CaseId]()
        for spec in {spec for spec, _ in gone}.difference(self.diff.specs):
            written = self.repo.language.cases(self.repo.document(spec))
            cases = (case_of(name, None, written) for own, name in gone if own == spec)
            found |= {(spec, case.name if case else "") for case in cases}
        return found

    def _shadowed(self, spec: str) -> Iterator[CaseId]:
        """A new case can take the place of an earlier or an inherited one that has its name."""
        repo, cases = self.repo, self.repo.language.cases
        old, new = cases(self.diff.old(spec)), cases(repo.document(spec))
        had = Counter(case.name for case in old)
        yield from ((spec, name) for name in Counter(c.name for c in new) - had if had[name])
        fresh = [case for case in new if not had[case.name]] if self.diff.old(spec).text else []
        lenders = [spec, *imported(repo, spec, set(repo.specs) - {spec})] if fresh else []
        titles = {case.titles[-1] for each in lenders for case in cases(self.diff.old(each))}
        if (alike := [case for case in fresh if case.titles[-1] in titles]) and self.before:
            ran = (name for own, name in self.before.passed if own == spec)
            if any(case_of(name, None, alike) and not case_of(name, None, old) for name in ran):
                yield spec, ""

    def _reach_in(
        self, tree: Files, specs: Sequence[str]
    ) -> tuple[dict[Selection, Coverage], list[str]]:
        """With the specs that do not build in that tree."""
        found, unbuilt, lost = {}, [], self.diff.lost_words
        sources = [each for each in self.repo.project.sources if tree.get(each, b"") is not None]
        with in_tree(self.repo, tree) as harness:
            for spec in specs:
                for _ in range(2):
                    selection = self.selection(harness, spec, self._suspects)
                    run = run_afresh(harness, selection, sources)
                    # Only those that went with their code: the rest are tried at the base.
                    is_broken = build_error(spec, run.result) and tree is not self.diff.old_tree
                    if not (is_broken and drop_cases(harness, self.diff.specs, lost, "")):
                        break
                if tree is self.diff.old_tests:
                    failed = filter(is_failure, run.result.cases)
                    self.broken |= {(spec, c.name) for c in failed if c.spec == spec}
                if (spec, "") in self._suspects and is_clean(run) and tree is self.diff.old_tests:
                    found[selection] = run.coverage or {}
                    continue
                written = harness.written_cases(spec)
                cases = [case for case in written if (spec, case.name) in self._suspects]
                if cases and build_error(spec, run.result):
                    unbuilt.append(spec)
                by_case, kept = results_by_case(run.result, selection, written), []
                for case in cases:
                    outcomes = {each.outcome for each in by_case.get(case.name, ())} - {"skipped"}
                    went = lost & words_of(harness.document(spec), case)
                    passes_now = outcomes == {"passed"} and tree is not self.diff.old_tree
                    if passes_now or (outcomes & {"passed", "failed"} and not went):
                        kept.append(case)
                if kept and tuple(kept) != selection.cases:
                    run = run_afresh(harness, Selection(spec, tuple(kept)), sources)
                if kept:
                    found[Selection(spec, tuple(kept))] = run.coverage or {}
        return found, unbuilt

    def _still_run(self, old: Coverage) -> Coverage:
        found = {}
        for path in old.keys() & self.now.coverage.keys():
            numbers = line_map(self.diff.old(path).text, self.repo.text(path))
            ran, now = renumbered(old[path], numbers).covered, self.now.coverage[path]
            found[path] = FileCoverage({n: hits * (n in ran) for n, hits in now.lines.items()})
        return found

    def _unchanged(self, source: str) -> set[str]:
        old, new = (
            {(d.symbol, *tokens(each, d.lines)) for d in self.repo.language.definitions(each)}
            for each in (self.diff.old(source), self.repo.document(source))
        )
        return {code[0] for code in old & new} - {code[0] for code in old ^ new} - {TOP_LEVEL}
