"""Looks for a bug in unchanged code that the suite caught at the base, and misses now."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from covergen_core.api import Mutant, Selection
from covergen_core.check.aimed_bugs import AimedBugs, Witness
from covergen_core.check.changed_lines import is_silenced, silenced_lines
from covergen_core.check.hidden_failures import hidden_failures
from covergen_core.check.old_cases import OldCases
from covergen_core.coverage.model import Coverage
from covergen_core.gate.existing.case_inventory import is_clean, run_afresh, runner_for
from covergen_core.gate.existing.old_code import in_tree, words_of
from covergen_core.gate.existing.survivors import SurvivorSearch
from covergen_core.index.baselines import stored_traces
from covergen_core.mutation.covered import deciding_lines, sites_that_run
from covergen_core.mutation.selection import Site, as_diff, describe, sites_of, spread
from covergen_core.repo.baseline import Baseline, CaseId, suite_plan
from covergen_core.repo.codebase import Files
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.harness import Harness, Plan
from covergen_core.repo.related import sources_of
from covergen_core.repo.repo import Repo
from covergen_core.report.check_model import CheckFinding, RepoCheck
from covergen_core.syntax.text import words

_FIRST_BATCH = 12
_MOST_BESIDE_AIMED = 32
_MOST_MUTANTS = 120
_MOST_FINDINGS = 3
_MOST_CONFIRMATIONS = 6
_COMMON = 8
"""A line that this many cases run is unlikely to depend on any one of them."""
_LOOSER_LIMITS = {">": "> 1 +", "<": "+ 1 <"}


class Weakening:
    def __init__(
        self, repo: Repo, diff: PackageDiff, now: Baseline, search: SurvivorSearch, into: RepoCheck
    ) -> None:
        self._repo, self._diff, self._now, self._search, self._into = repo, diff, now, search, into
        self._old = OldCases(repo, diff, now, into.not_judged)

    def report(self) -> None:
        reach = self._old.reach
        if hidden := hidden_failures(self._old, self._into):
            self._into.findings += hidden
            return
        found = self._witnesses() if reach else []
        for each in found:
            message = (
                f"at the base, `{each.case[1]}` in {each.case[0]} caught {each.description}; now "
                "the suite passes with that bug. Restore the check, or test it elsewhere"
            )
            self._into.findings.append(
                CheckFinding("weakened", each.source, each.line, message, False, each.diff, each.id)
            )
        # They may guard against a kind of bug that is never planted, so they are named.
        self._into.not_judged += (
            f"`{name}` in {spec} no longer runs, though no planted bug needs it."
            for spec, name in sorted(() if found else self._old.switched_off)
        )

    def _witnesses(self) -> list[Witness]:
        """An ordinary bug is the more telling, so a few go ahead of the aimed ones."""
        sites = self._sites()
        if found := self._among(sites[:_FIRST_BATCH]):
            return found
        with self._repo.harnesses.borrow() as harness:
            aimed = AimedBugs(self._old, harness)
            if witness := aimed.witness():
                return [witness]
        if not aimed.tried and len(sites) > _MOST_MUTANTS:
            said = f"{_MOST_MUTANTS} of {len(sites)} bugs were tried for the edited tests."
            self._into.not_judged.append(said)
        return self._among(
            sites[_FIRST_BATCH : _MOST_BESIDE_AIMED if aimed.tried else _MOST_MUTANTS]
        )

    def _among(self, sites: Sequence[Site]) -> list[Witness]:
        """The edited cases notice most bugs and the old cases few others, so the rest go last."""
        suite = self._search.whole_suite({site.mutant.source for site in sites})
        edited = {*self._diff.specs, *(each.spec for each in self._old.reach)}
        first = self._old.successors or [each for each in suite if each.spec in edited]
        caught = self._caught_before(self._missed(sites, first))
        missed = self._missed([*caught], [each for each in suite if each not in first])
        found: dict[CaseId, Witness] = {}
        for site in missed[:_MOST_CONFIRMATIONS]:
            case, mutant = caught[site], site.mutant
            is_wanted = len(found) < _MOST_FINDINGS and case not in found
            if is_wanted and self._old.passed_before(case) and self._suite_misses(mutant):
                diff = as_diff(self._repo.document(mutant.source), mutant)
                place = mutant.source, mutant.line
                found[case] = Witness(case, *place, describe(mutant), diff, mutant.id)
        return [*found.values()]

    def _sites(self) -> list[Site]:
        """In unchanged functions, the likeliest to have lost their only check first."""
        repo, ranks = self._repo, dict[Site, tuple[object, ...]]()
        related = set(sources_of(repo, {each.spec for each in self._old.reach}))
        gone = words(self._old.removed_text)
        for selection, ran in self._old.reach.items():
            old, names = self._diff.old(selection.spec), {case.name for case in selection.cases}
            cases = (case for case in repo.language.cases(old) if case.name in names or not names)
            named = {word for case in cases for word in words_of(old, case)}
            for source in sorted(ran.keys() & self._old.lines.keys()):
                silenced, same = silenced_lines(repo.document(source)), self._old.same(source)
                by_symbol: dict[str, dict[Mutant, Site]] = {}
                for site in _with_looser_limits(sites_that_run(repo, source, ran)):
                    if site.symbol in same and not is_silenced(repo, site, silenced):
                        by_symbol.setdefault(site.symbol, {})[site.mutant] = site
                for symbol, own in by_symbol.items():
                    direct = symbol.rpartition(".")[2] in named
                    for place, mutant in enumerate(spread(own)):
                        users = self._users(own[mutant])
                        # No aimed bug stands in for one at a limit.
                        place = 0 if mutant.operator in ("boundary", "limit") else place
                        # Nor for an error that a constructor raises, if its check has gone.
                        is_named = mutant.role == "error" and bool(words(mutant.original) & gone)
                        rank = (users > 0, not is_named, users >= _COMMON, not direct)
                        later = (*rank, source not in related, users, place)
                        ranks[own[mutant]] = min(later, ranks.get(own[mutant], later))
        return sorted(ranks, key=ranks.__getitem__)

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

    def _missed(self, sites: Sequence[Site], specs: Sequence[Selection]) -> list[Site]:
        trials = self._search.trials([site for site in sites if self._users(site)], specs)
        noticed = {s for s, t in trials.items() if t.noticed}
        return [site for site in sites if site not in noticed]

    def _caught_before(self, sites: Sequence[Site]) -> dict[Site, CaseId]:
        caught, unclean = self._caught_in(self._diff.old_tree, sites)
        self._into.not_judged += (
            f"Whether {spec} was weakened: it does not pass at the base." for spec in unclean
        )
        if self._diff.old_code:
            # A bug that the program's own change has hidden is no loss of the tests.
            still, unclean = self._caught_in(self._diff.old_tests, [*caught])
            caught = {s: case for s, case in caught.items() if s in still or case[0] in unclean}
        return {site: caught[site] for site in sites if site in caught}

    def _caught_in(
        self, tree: Files, sites: Sequence[Site]
    ) -> tuple[dict[Site, CaseId], list[str]]:
        """With the specs whose old cases do not pass in that tree."""
        caught, unclean = dict[Site, CaseId](), list[str]()
        if sites:
            with in_tree(self._repo, tree) as harness:
                for chosen, ran in self._old.reach.items():
                    own = [s for s in sites if s not in caught and self._is_run(s, ran)]
                    if (killed := self._killed(harness, chosen.spec, own) if own else {}) is None:
                        unclean.append(chosen.spec)
                    caught |= killed or {}
        return caught, unclean

    def _is_run(self, site: Site, ran: Coverage) -> bool:
        file = ran.get(site.mutant.source)
        return bool(
            file and file.covered.intersection(deciding_lines(self._repo, site, file.lines))
        )

    def _killed(
        self, harness: Harness, spec: str, sites: Sequence[Site]
    ) -> dict[Site, CaseId] | None:
        selection = self._old.selection(harness, spec, self._old.names)
        control = run_afresh(harness, selection)
        if not is_clean(control):
            return None
        runner, found = runner_for(harness, selection, control), dict[Site, CaseId]()
        documents = map(harness.document, {site.mutant.source for site in sites})
        there = _with_looser_limits(
            [s for d in documents for s in sites_of(self._repo.language, d)]
        )
        old = {site.mutant.id: site.mutant for site in there}
        queue = [(site, old[site.mutant.id]) for site in sites if site.mutant.id in old]
        for index, (site, mutant) in enumerate(queue):
            if killers := runner.failing(mutant, [each for _, each in queue[index:]]):
                found[site] = spec, min(killers)
        return found if not found or is_clean(run_afresh(harness, selection)) else {}

    def _suite_misses(self, mutant: Mutant) -> bool:
        timeout = min(
            suite_plan(self._repo, None, measure=False).timeout, 30 + 5 * self._now.seconds
        )
        with in_tree(self._repo, {}) as harness:
            result = harness.run(
                Plan(timeout=timeout, mutant=mutant, cold=True, on_disk=True)
            ).result
        return self._old.is_as_now(result)


def _with_looser_limits(sites: Sequence[Site]) -> Iterator[Site]:
    """A test that now keeps far from a limit may miss only that it is one too wide."""
    for site in sites:
        yield site
        mutant = site.mutant
        if mutant.operator == "boundary" and (looser := _LOOSER_LIMITS.get(mutant.original)):
            moved = replace(mutant, operator="limit", replacement=looser, id=f"{mutant.id}w")
            yield replace(site, mutant=moved)
