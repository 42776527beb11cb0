"""Plants bugs on covered lines, and runs against each only the cases that cover it."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from covergen_core.api import Mutant, Selection
from covergen_core.coverage.model import Coverage
from covergen_core.gate.existing.case_inventory import (
    InventoryEntry,
    is_clean,
    run_afresh,
    selection_of,
    take_inventory,
)
from covergen_core.gate.model import MutantOutcome
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.mutation.selection import TOP_LEVEL, Site, sites_of, spread
from covergen_core.repo.harness import Harness, Run
from covergen_core.repo.parallel import in_order
from covergen_core.repo.repo import Repo
from covergen_core.report.wording import counted

log = logging.getLogger(__name__)

Outcomes = dict[Site, MutantOutcome]

_MOST_PER_MUTANT_WANTED = 10
_GROUP_SECONDS = 0.05
"""Cases quicker than this together are not worth a run to tell apart."""
_SECONDS_TO_START_A_CASE = 0.002
_LOOK_AHEAD = 100


@dataclass(frozen=True)
class _Group:
    """Cases of one spec that pass together, and their run."""

    selection: Selection
    run: Run

    def covers(self, site: Site) -> bool:
        lines = self._lines.get(site.mutant.source)
        return lines is not None and site.is_on(*lines)

    @cached_property
    def _lines(self) -> dict[str, tuple[Collection[int], Collection[int]]]:
        return {path: (f.covered, f.lines) for path, f in (self.run.coverage or {}).items()}


@dataclass(frozen=True)
class _InSignature(Site):
    """A default value, say. Its line runs on import, but it matters only if the body runs."""

    body: range

    def is_on(self, lines: Collection[int], measured: Collection[int]) -> bool:
        body = [line for line in self.body if line in measured]
        return any(line in lines for line in body) if body else super().is_on(lines, measured)


def _sites_in(repo: Repo, source: str) -> Iterator[Site]:
    document = repo.document(source)
    text, bodies = document.text.split("\n"), dict[int, range]()
    for each in repo.language.definitions(document):
        if each.kind == "function":
            named = next((at for at in each.lines if each.name in text[at - 1]), each.lines.start)
            body = range(named + 1, each.lines.stop)
            bodies.update(dict.fromkeys(range(each.lines.start, named + 1), body))
    for site in sites_of(repo.language, document):
        if site.statement_line in bodies and site.symbol != TOP_LEVEL:
            yield _InSignature(**vars(site), body=bodies[site.statement_line])
        else:
            yield site


def covered_sites(repo: Repo, source: str, coverage: Coverage) -> list[Site]:
    """What stands outside functions runs on import, so every case would have to be run for it."""
    if source not in coverage:
        return []
    file, by_symbol = coverage[source], dict[str, dict[Mutant, Site]]()
    covered = file.covered
    for site in _sites_in(repo, source):
        if site.is_on(covered, file.lines):
            by_symbol.setdefault(site.symbol, {})[site.mutant] = site
    if len(by_symbol) > 1:
        by_symbol.pop(TOP_LEVEL, None)
    most = _MOST_PER_MUTANT_WANTED * repo.settings.mutation.max_mutants
    chosen = (own[mutant] for own in by_symbol.values() for mutant in spread(own)[:most])
    return sorted(chosen, key=lambda site: site.mutant.start)


@dataclass(frozen=True)
class SurvivorSearch:
    """`stopped` is asked before each run. A mutant with cases still to meet gets no outcome."""

    repo: Repo
    stopped: Callable[[], bool]
    files: Mapping[str, bytes | None]
    _on_disk: dict[tuple[str, str, str], bool] = field(default_factory=dict, init=False)

    def outcomes(self, sites: Sequence[Site], specs: Sequence[str]) -> Outcomes:
        """One spec at a time, so that a warm runner keeps it loaded."""
        found: Outcomes = {}
        for done, spec in enumerate(specs, 1):
            left = [site for site in sites if not _is_settled(site, found.get(site))]
            if not left:
                break
            groups = self._groups(spec, left)
            met = [site for site in left if any(group.covers(site) for group in groups)]
            meet = partial(self._meet, groups, met)
            results = in_order(meet, range(len(met)), self.repo.harnesses.size, self.stopped)
            for site, outcome in results:
                if outcome != "unviable" or site not in found:
                    found[site] = outcome
            if self.stopped():
                return {site: outcome for site, outcome in found.items() if outcome != "survived"}
            if met:
                said = f"{spec}: met {counted(len(met), 'planted bug')}"
                log.info("%s", said, extra={"done": done, "total": len(specs)})
        return found

    def _groups(self, spec: str, sites: Sequence[Site]) -> list[_Group]:
        sources = tuple(sorted({site.mutant.source for site in sites}))
        with self.repo.harnesses.borrow() as harness:
            self._stage(harness)
            inventory = take_inventory(harness, spec, sources)
            whole = _Group(Selection(spec), inventory.run)
            if not any(map(whole.covers, sites)):
                return []
            batches = list(_batches(inventory.passing))
            if is_clean(inventory.run) and (inventory.unwritten or len(batches) < 2):
                return [whole]
            groups = []
            for selection in map(selection_of, batches):
                if self.stopped():
                    break
                groups.append(_Group(selection, run_afresh(harness, selection, sources)))
        clean = [group for group in groups if is_clean(group.run)]
        # Cases that need each other must stay together.
        return [whole] if len(clean) < len(groups) and is_clean(inventory.run) else clean

    def _meet(
        self, groups: Sequence[_Group], sites: Sequence[Site], index: int
    ) -> tuple[Site, MutantOutcome]:
        site, mutant = sites[index], sites[index].mutant
        covering = [group for group in groups if group.covers(site)]
        cases = tuple(case for group in covering for case in group.selection.cases)
        selection = replace(covering[0].selection, cases=cases)
        seconds = sum(group.run.seconds for group in covering)
        with self.repo.harnesses.borrow() as harness:
            self._stage(harness)
            runner = MutantRunner(harness, (selection,), seconds, covering[0].run.warm)
            upcoming = [each.mutant for each in sites[index : index + _LOOK_AHEAD]]
            outcome = runner.trial(mutant, upcoming).outcome
            if outcome in ("survived", "unviable") and self._runs_only_on_disk(
                runner, site, covering
            ):
                runner = runner.on_disk()
                outcome = runner.trial(mutant).outcome
            if outcome == "survived":
                runner.prove_loaded(mutant.source)
        return site, outcome

    def _runs_only_on_disk(self, runner: MutantRunner, site: Site, groups: list[_Group]) -> bool:
        """The control for a survivor, run once for each spec and function."""
        source = site.mutant.source
        key = runner.selections[0].spec, source, site.symbol
        if key not in self._on_disk:
            sites = sites_of(self.repo.language, runner.harness.document(source))
            own = [s for s in sites if s.symbol == site.symbol and any(g.covers(s) for g in groups)]
            self._on_disk[key] = runner.runs_only_on_disk([each.mutant for each in own])
        return self._on_disk[key]

    def _stage(self, harness: Harness) -> None:
        if harness.staged != self.files:
            harness.stage(self.files)


def _is_settled(site: Site, outcome: MutantOutcome | None) -> bool:
    """A change that no value of one spec tripped may yet be tripped by another's."""
    if outcome == "unviable":
        return site.mutant.tripwire is None
    return outcome not in (None, "survived")


def _batches(entries: Iterable[InventoryEntry]) -> Iterator[list[InventoryEntry]]:
    batch: list[InventoryEntry] = []
    total = 0.0
    for entry in entries:
        seconds = entry.seconds + _SECONDS_TO_START_A_CASE * len(entry.results)
        if batch and total + seconds > _GROUP_SECONDS:
            yield batch
            batch, total = [], 0.0
        batch.append(entry)
        total += seconds
    if batch:
        yield batch
