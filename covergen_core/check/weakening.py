"""Looks for a bug in unchanged code that the suite caught at the base, and misses now.

The old cases first run on the new code. That shows which lines they still reach, so that a bug
which the program's own change has hidden is not blamed on the tests.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from covergen_core.api import Mutant, Selection
from covergen_core.check.case_edits import has_other_set_up, passing, suspects
from covergen_core.check.changed_lines import is_silenced, silenced_lines
from covergen_core.check.failures import suite_at_base
from covergen_core.coverage.model import Coverage, FileCoverage
from covergen_core.gate.existing.case_inventory import is_clean, run_afresh, runner_for
from covergen_core.gate.existing.old_code import drop_cases, in_tree, words_of
from covergen_core.gate.existing.survivors import SurvivorSearch
from covergen_core.gate.results import build_error, results_by_case
from covergen_core.index.baselines import stored_traces
from covergen_core.mutation.covered import deciding_lines, sites_that_run
from covergen_core.mutation.selection import TOP_LEVEL, Site, as_diff, describe, sites_of, spread
from covergen_core.repo.baseline import Baseline, CaseId, failures, suite_plan
from covergen_core.repo.codebase import Files
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.harness import Harness, Plan
from covergen_core.repo.measuring import renumbered
from covergen_core.repo.related import sources_of
from covergen_core.repo.repo import Repo
from covergen_core.report.check_model import Finding, RepoCheck
from covergen_core.syntax.text import line_map
from covergen_core.syntax.tokens import tokens

_MOST_MUTANTS = 120
_FIRST_BATCH = 20
_MOST_FINDINGS = 3
_MOST_CONFIRMATIONS = 6
_COMMON = 8
"""A line that this many cases run is unlikely to depend on any one of them."""


class Weakening:
    def __init__(
        self, repo: Repo, diff: PackageDiff, now: Baseline, search: SurvivorSearch
    ) -> None:
        self._repo, self._diff, self._now, self._search = repo, diff, now, search
        self._not_judged: list[str] = []

    def report(self, into: RepoCheck) -> None:
        self._not_judged = into.not_judged
        cases = suspects(self._repo, self._diff, self._now.passed) | self._deselected()
        if not cases:
            return
        reach = self._reach(cases)
        sites = self._sites(reach)
        if len(sites) > _MOST_MUTANTS:
            said = f"{_MOST_MUTANTS} of {len(sites)} bugs were tried for the edited tests."
            into.not_judged.append(said)
        for batch in (sites[:_FIRST_BATCH], sites[_FIRST_BATCH:_MOST_MUTANTS]):
            caught = self._caught_before(self._missed_now(batch), reach)
            if found := self._confirmed(caught):
                into.findings += found
                return
        into.not_judged += self._switched_off(cases)

    def _switched_off(self, cases: set[CaseId]) -> Iterator[str]:
        """They may guard against a kind of bug that is never planted, so they are named."""
        idle = self._idle({spec for spec, _ in cases if self._repo.peek(spec)})
        for spec, name in sorted(self._passed_before(idle & cases)):
            yield f"`{name}` in {spec} no longer runs, though no planted bug needs it."

    @cached_property
    def _before(self) -> Baseline | None:
        if (before := suite_at_base(self._repo, self._diff)) is None:
            self._not_judged.append("Whether tests were weakened: the base's suite does not run.")
        return before

    def _deselected(self) -> set[CaseId]:
        """Settings, shared fixtures or another spec's set-up can stop an unedited spec's cases."""
        repo, diff = self._repo, self._diff
        if not (diff.support or any(has_other_set_up(repo, diff, spec) for spec in diff.specs)):
            return set()
        own = (p for p in repo.project.files if not repo.project.from_cwd(p).startswith("../"))
        code = (p for p in own if p.endswith(repo.language.extensions) and p not in diff.specs)
        specs = [
            p
            for p in code
            if repo.is_spec_path(p) or (repo.runner.inline_specs and p in repo.sources)
        ]
        return self._passed_before(self._idle(specs))

    def _idle(self, specs: Collection[str]) -> set[CaseId]:
        """The cases that are written in these specs, and did not run."""
        repo, ran = self._repo, self._now.passed | self._now.failing
        return {
            (document.path, case.name)
            for document in map(repo.document, specs)
            for case in {*repo.language.cases(document)} - {*passing(repo, document, ran)}
        }

    def _passed_before(self, cases: set[CaseId]) -> set[CaseId]:
        """Those that passed at the base. With none to ask about, its suite is not run."""
        if not (cases and self._before):
            return set()
        return cases & {
            (spec, case.name)
            for spec in {spec for spec, _ in cases}
            for case in passing(self._repo, self._diff.old(spec), self._before.passed)
        }

    def _reach(self, cases: Collection[CaseId]) -> dict[Selection, Coverage]:
        """What the old cases run of the new code, less those that went with their code."""
        specs = sorted({spec for spec, _ in cases})
        found, unbuilt = self._reach_in(self._diff.old_tests, specs, cases)
        if unbuilt:
            # A signature changed, say. Then the lines that ran at the base and still run stand in.
            earlier, unbuilt = self._reach_in(self._diff.old_tree, unbuilt, cases)
            found |= {chosen: self._still_run(ran) for chosen, ran in earlier.items()}
        self._not_judged += (
            f"Whether {s} was weakened: its old cases do not build." for s in unbuilt
        )
        return found

    def _reach_in(
        self, tree: Files, specs: Sequence[str], cases: Collection[CaseId]
    ) -> tuple[dict[Selection, Coverage], list[str]]:
        """With the specs that do not build in that tree."""
        found, unbuilt, lost = {}, [], self._diff.lost_words
        sources = [each for each in self._repo.project.sources if tree.get(each, b"") is not None]
        with in_tree(self._repo, tree) as harness:
            for spec in specs:
                for _ in range(2):
                    run = run_afresh(harness, _named(harness, spec, cases), sources)
                    # Only those that went with their code: the rest are tried at the base.
                    is_broken = build_error(spec, run.result) and tree is not self._diff.old_tree
                    if not (is_broken and drop_cases(harness, self._diff.specs, lost, "")):
                        break
                selection = _named(harness, spec, cases)
                if selection.cases and build_error(spec, run.result):
                    unbuilt.append(spec)
                by_case = results_by_case(run.result, selection, harness.written_cases(spec))
                kept = []
                for case in selection.cases:
                    outcomes = {each.outcome for each in by_case.get(case.name, ())} - {"skipped"}
                    went = lost & words_of(harness.document(spec), case)
                    passes_now = outcomes == {"passed"} and tree is not self._diff.old_tree
                    if passes_now or (outcomes & {"passed", "failed"} and not went):
                        kept.append(case)
                if kept and tuple(kept) != selection.cases:
                    run = run_afresh(harness, Selection(spec, tuple(kept)), sources)
                if kept:
                    found[Selection(spec, tuple(kept))] = run.coverage or {}
        return found, unbuilt

    def _still_run(self, old: Coverage) -> Coverage:
        found = {}
        for path in old.keys() & self._now.coverage.keys():
            numbers = line_map(self._diff.old(path).text, self._repo.text(path))
            ran, now = renumbered(old[path], numbers).covered, self._now.coverage[path]
            found[path] = FileCoverage({n: hits * (n in ran) for n, hits in now.lines.items()})
        return found

    def _sites(self, reach: Mapping[Selection, Coverage]) -> list[Site]:
        """In unchanged functions, the likeliest to have lost their only check first."""
        repo, ranks = self._repo, dict[Site, tuple[object, ...]]()
        related = set(sources_of(repo, {each.spec for each in reach}))
        for selection, ran in reach.items():
            old = self._diff.old(selection.spec)
            named = {
                w
                for c in repo.language.cases(old)
                if c.name in _names(selection)
                for w in words_of(old, c)
            }
            for source in (
                p for p, file in ran.items() if file.covered and p in self._now.coverage
            ):
                silenced, same = silenced_lines(repo.document(source)), self._unchanged(source)
                by_symbol: dict[str, dict[Mutant, Site]] = {}
                for site in sites_that_run(repo, source, ran):
                    if site.symbol in same and not is_silenced(repo, site, silenced):
                        by_symbol.setdefault(site.symbol, {})[site.mutant] = site
                for symbol, own in by_symbol.items():
                    direct = symbol.rpartition(".")[2] in named
                    for place, mutant in enumerate(spread(own)):
                        users = self._users(own[mutant])
                        rank = (
                            users > 0,
                            users >= _COMMON,
                            not direct,
                            source not in related,
                            users,
                            place,
                        )
                        ranks[own[mutant]] = min(rank, ranks.get(own[mutant], rank))
        return sorted(ranks, key=ranks.__getitem__)

    def _unchanged(self, source: str) -> set[str]:
        language, versions = (
            self._repo.language,
            (self._diff.old(source), self._repo.document(source)),
        )
        old, new = (
            {(d.symbol, *tokens(each, d.lines)) for d in language.definitions(each)}
            for each in versions
        )
        return {code[0] for code in old & new} - {code[0] for code in old ^ new} - {TOP_LEVEL}

    def _users(self, site: Site) -> int:
        """How many cases run it now, as far as is known."""
        source = site.mutant.source
        file = self._now.coverage[source]
        lines = file.covered.intersection(deciding_lines(self._repo, site, file.lines))
        return (lines and max(1, *(self._cases_by_line[source, line] for line in lines))) or 0

    @cached_property
    def _cases_by_line(self) -> Counter[tuple[str, int]]:
        traces = stored_traces(self._repo, {})
        cases = (
            lines for t in (traces.specs.values() if traces else ()) for lines in t.cases.values()
        )
        masks = Counter(each for lines in cases for each in lines.items())
        counts = Counter[tuple[str, int]]()
        for (path, mask), count in masks.items():
            while mask:
                counts[path, mask.bit_length() - 1] += count
                mask ^= 1 << mask.bit_length() - 1
        return counts

    def _missed_now(self, sites: Sequence[Site]) -> list[Site]:
        covered = [site for site in sites if self._users(site)]
        suite = self._search.whole_suite({site.mutant.source for site in covered})
        suite.sort(key=lambda each: each.spec not in self._diff.specs)
        trials = self._search.trials(covered, suite)
        noticed = {
            s for s, trial in trials.items() if trial.outcome not in ("survived", "unviable")
        }
        return [site for site in sites if site not in noticed]

    def _caught_before(
        self, sites: Sequence[Site], reach: Mapping[Selection, Coverage]
    ) -> dict[Site, CaseId]:
        caught: dict[Site, CaseId] = {}
        if not sites:
            return caught
        with in_tree(self._repo, self._diff.old_tree) as harness:
            for chosen, ran in reach.items():
                own = [s for s in sites if s not in caught and self._is_run(s, ran)]
                caught |= self._killed(harness, chosen, own) if own else {}
        return caught

    def _is_run(self, site: Site, ran: Coverage) -> bool:
        file = ran.get(site.mutant.source)
        return bool(
            file and file.covered.intersection(deciding_lines(self._repo, site, file.lines))
        )

    def _killed(
        self, harness: Harness, chosen: Selection, sites: Sequence[Site]
    ) -> dict[Site, CaseId]:
        spec = chosen.spec
        selection = _named(harness, spec, {(spec, name) for name in _names(chosen)})
        control = run_afresh(harness, selection)
        if not is_clean(control):
            self._not_judged.append(f"Whether {spec} was weakened: it does not pass at the base.")
            return {}
        runner, found = runner_for(harness, selection, control), dict[Site, CaseId]()
        documents = map(harness.document, {site.mutant.source for site in sites})
        old = {s.mutant.id: s.mutant for d in documents for s in sites_of(self._repo.language, d)}
        queue = [(site, old[site.mutant.id]) for site in sites if site.mutant.id in old]
        for index, (site, mutant) in enumerate(queue):
            if len(found) == _MOST_CONFIRMATIONS:
                break
            if killers := runner.failing(mutant, [each for _, each in queue[index:]]):
                found[site] = spec, min(killers)
        return found if not found or is_clean(run_afresh(harness, selection)) else {}

    def _confirmed(self, caught: Mapping[Site, CaseId]) -> list[Finding]:
        """The whole suite must have run the old case, and must now pass with the bug on disk."""
        found: dict[CaseId, Finding] = {}
        for site, (spec, name) in list(caught.items())[:_MOST_CONFIRMATIONS]:
            if len(found) == _MOST_FINDINGS or (spec, name) in found:
                continue
            if self._passed_before({(spec, name)}) and self._suite_misses(site.mutant):
                found[spec, name] = self._finding(site.mutant, spec, name)
        return [*found.values()]

    def _suite_misses(self, mutant: Mutant) -> bool:
        timeout = min(
            suite_plan(self._repo, None, measure=False).timeout, 30 + 5 * self._now.seconds
        )
        with in_tree(self._repo, {}) as harness:
            result = harness.run(
                Plan(timeout=timeout, mutant=mutant, cold=True, on_disk=True)
            ).result
        ended = len(result.cases) >= len(self._now.passed) and not result.timed_out
        return ended and failures(result) <= self._now.failing

    def _finding(self, mutant: Mutant, spec: str, name: str) -> Finding:
        message = (
            f"at the base, `{name}` in {spec} caught {describe(mutant)}; now the suite passes with "
            "that bug. Restore the check, or test it elsewhere"
        )
        patch = as_diff(self._repo.document(mutant.source), mutant)
        return Finding(
            "weakened", mutant.source, mutant.line, message, diff=patch, mutant_id=mutant.id
        )


def _names(selection: Selection) -> set[str]:
    return {case.name for case in selection.cases}


def _named(harness: Harness, spec: str, cases: Collection[CaseId]) -> Selection:
    return Selection(spec, tuple(c for c in harness.written_cases(spec) if (spec, c.name) in cases))
