"""Plants bugs on covered lines, and runs against each only the cases that cover it."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from typing import cast

from covergen_core.api import Mutant, Selection
from covergen_core.execution.steps import step
from covergen_core.gate.existing.case_groups import (
    CaseGroup,
    joined,
    measured_groups,
    rounds,
    traced_groups,
)
from covergen_core.gate.existing.case_inventory import (
    CaseInventory,
    is_clean,
    run_afresh,
    runner_for,
    specs_with_cases,
    take_inventory,
)
from covergen_core.gate.model import MutantOutcome, Trial
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.index.baselines import stored_traces
from covergen_core.index.outcomes import OutcomeStore
from covergen_core.index.traces import Lines, bits, overlap, union
from covergen_core.mutation.covered import deciding_lines
from covergen_core.mutation.selection import TOP_LEVEL, Site, sites_of
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.harness import Harness, Run
from covergen_core.repo.parallel import in_order
from covergen_core.repo.related import specs_of
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

_LOOK_AHEAD = 100
_NOT_RUN = "not run"
"""Stored for a spec that does not cover the mutant."""


class SurvivorSearch:
    """For the tree with `files` changed. `baseline` and the sites go by that tree's lines.

    `stopped` is asked before each run. Without `controls`, a survivor may be a bug that never ran,
    and the caller has to confirm it.
    """

    def __init__(
        self,
        repo: Repo,
        baseline: Baseline,
        stopped: Callable[[], bool],
        files: Files | None = None,
        *,
        refresh: bool = False,
        controls: bool = True,
    ) -> None:
        self._files, self._checks_survivors = files or {}, controls
        self._repo, self._baseline, self._stopped = repo.with_files(self._files), baseline, stopped
        self._traces = stored_traces(repo, self._files) if baseline.measured else None
        self._store = OutcomeStore(self._repo, self._files, self._traces, refresh=refresh)
        self._controls: dict[Selection, Run] = {}
        self._inventories: dict[Selection, tuple[tuple[str, ...], CaseInventory]] = {}
        self._on_disk: dict[tuple[str, str, str], bool] = {}
        self._loaded: dict[Harness, Selection] = {}
        self.unusable: set[str] = set()
        """Specs that do not pass alone. A bug that only they might catch gets no outcome."""

    def whole_suite(self, sources: Collection[str]) -> list[Selection]:
        """Specs named after the sources go first: a bug once caught is tried no further."""
        repo, baseline = self._repo, self._baseline
        specs = specs_with_cases(repo) if baseline.scope is None else baseline.scope
        if baseline.measured:
            specs = [spec for spec in {s for s, _ in baseline.passed} if repo.peek(spec)]
        related = set(specs_of(repo, sources))
        return [Selection(spec) for spec in sorted(specs, key=lambda s: (s not in related, s))]

    def trials(self, sites: Sequence[Site], selections: Sequence[Selection]) -> dict[Site, Trial]:
        """One spec at a time, so that a warm runner keeps it loaded.

        A mutant that no case covers, or that has cases still to meet, is left out.
        """
        found: dict[Site, Trial] = {}
        undecided: set[Site] = set()
        lines = {site: self._lines(site) for site in sites}
        try:
            for done, selection in enumerate(selections, 1):
                left = {s: lines[s] for s in sites if not _is_settled(found.get(s))}
                if not (left := self._within_reach(selection.spec, left)):
                    continue
                with step("planting bugs for the suite"):
                    for site, trial in self._meet_all(selection, left):
                        del left[site]
                        if trial and (trial.outcome != "unviable" or site not in found):
                            found[site] = trial
                undecided.update(left)
                if len(selections) > 1 and not self._stopped():
                    progress = {"done": done, "total": len(selections)}
                    log.info("ran %s against the planted bugs", selection.spec, extra=progress)
        finally:
            self._store.save()
        return {s: trial for s, trial in found.items() if _is_settled(trial) or s not in undecided}

    def _lines(self, site: Site) -> Lines:
        source = site.mutant.source
        measured = self._baseline.coverage[source].lines
        return {source: bits(deciding_lines(self._repo, site, measured))}

    def _within_reach(self, spec: str, sites: Mapping[Site, Lines]) -> dict[Site, Lines]:
        traces = self._traces
        if traces is None or spec not in traces.specs:
            return dict(sites)
        ran = union([traces.specs[spec].lines, traces.shared])
        return {s: at for s, at in sites.items() if overlap(at, ran) or s.symbol == TOP_LEVEL}

    def _meet_all(
        self, selection: Selection, sites: Mapping[Site, Lines]
    ) -> Iterator[tuple[Site, Trial | None]]:
        """Each site that gets an answer, with None if the cases do not cover it."""
        stored, fresh = self._store.of(selection), {}
        for site, lines in list(sites.items()):
            if site.mutant.id in stored:
                yield site, _restored(site.mutant, *stored[site.mutant.id])
            else:
                fresh[site] = lines
        if not fresh or self._stopped():
            return
        # A file's top level runs once a process, for whichever case is the first to load it.
        loads = any(site.symbol == TOP_LEVEL for site in fresh)
        groups = self._groups(selection, union(fresh.values()), traced=not loads)
        if groups is None or self._stopped():
            self.unusable.update([selection.spec] if groups is None else [])
            return
        covering = {site: [g for g in groups if overlap(fresh[site], g.lines)] for site in fresh}
        every = joined(
            selection.spec, [g for g in groups if any(g in c for c in covering.values())]
        )
        queue = sorted(fresh, key=lambda site: not covering[site])
        mutants = [site.mutant for site in queue if covering[site]]

        def meet(index: int) -> tuple[Site, Trial | None]:
            site, upcoming = queue[index], mutants[index : index + _LOOK_AHEAD]
            is_due = upcoming and not self._stopped()
            return site, self._meet(site, covering[site], every, upcoming) if is_due else None

        # A run that has begun is never abandoned: its workspace may be closed right after this.
        with closing(in_order(meet, range(len(queue)), self._repo.harnesses.size)) as results:
            for site, trial in results:
                if trial or not covering[site]:
                    killers = sorted(trial.killers) if trial else []
                    if self._checks_survivors or not trial or trial.noticed:
                        stored[site.mutant.id] = trial.outcome if trial else _NOT_RUN, killers
                    yield site, trial

    def _groups(
        self, selection: Selection, wanted: Lines, *, traced: bool
    ) -> list[CaseGroup] | None:
        traces = self._traces if traced else None
        trace = traces and traces.specs.get(selection.spec)
        with self._repo.harnesses.borrow() as harness:
            self._stage(harness)
            if traces and trace and not overlap(wanted, union([traces.shared, trace.outside])):
                return traced_groups(harness, selection, trace, self._baseline.passed)
            inventory = self._inventory(harness, selection, wanted)
            return measured_groups(harness, selection, inventory, wanted, self._stopped)

    def _inventory(self, harness: Harness, selection: Selection, wanted: Lines) -> CaseInventory:
        """Its run is the control for the mutants too."""
        sources, inventory = self._inventories.get(selection, ((), None))
        if inventory is None or not wanted.keys() <= set(sources):
            sources = tuple(sorted({*wanted, *sources}))
            inventory = take_inventory(harness, selection, sources)
            self._inventories[selection] = sources, inventory
            self._loaded[harness], self._controls[selection] = selection, inventory.run
        return inventory

    def _meet(
        self, site: Site, groups: Sequence[CaseGroup], every: Selection, upcoming: Sequence[Mutant]
    ) -> Trial | None:
        """None if the covering cases do not pass without the mutant."""
        mutant, trial = site.mutant, None
        with self._repo.harnesses.borrow() as harness:
            self._stage(harness)
            if self._loaded.get(harness) != every:
                # A warm runner that has loaded all the cases can then run any few of them.
                self._loaded[harness] = every
                self._controls[every] = run_afresh(harness, every)
            for selection in rounds(every.spec, groups):
                if not (runner := self._runner(harness, selection, every)):
                    self.unusable.add(every.spec)
                    return None
                latest = runner.trial(mutant, upcoming)
                if self._checks_survivors and not latest.noticed:
                    if self._runs_only_on_disk(runner, site, groups):
                        runner = runner.on_disk()
                        latest = runner.trial(mutant)
                    if latest.outcome == "survived":
                        runner.prove_loaded(mutant.source)
                trial = trial if trial and latest.outcome == "unviable" else latest
                if _is_settled(trial):
                    break
        return trial

    def _runner(self, harness: Harness, wanted: Selection, every: Selection) -> MutantRunner | None:
        """Cases that pass only after others run with more of their spec."""
        for selection in dict.fromkeys([wanted, every, Selection(every.spec)]):
            if selection not in self._controls:
                self._controls[selection] = run_afresh(harness, selection)
            if is_clean(self._controls[selection]):
                return runner_for(harness, selection, self._controls[selection])
        return None

    def _runs_only_on_disk(
        self, runner: MutantRunner, site: Site, groups: Sequence[CaseGroup]
    ) -> bool:
        """The control for a survivor, run once for each spec and function."""
        source = site.mutant.source
        key = runner.selections[0].spec, source, site.symbol
        if key not in self._on_disk:
            sites = sites_of(self._repo.language, runner.harness.document(source))
            ran = [s for s in sites if s.symbol == site.symbol]
            own = [s for s in ran if all(overlap(self._lines(s), g.lines) for g in groups)]
            self._on_disk[key] = runner.runs_only_on_disk([each.mutant for each in own])
        return self._on_disk[key]

    def _stage(self, harness: Harness) -> None:
        if harness.staged != self._files:
            harness.stage(self._files)


def _restored(mutant: Mutant, outcome: str, killers: Sequence[str]) -> Trial | None:
    if outcome == _NOT_RUN:
        return None
    return Trial(mutant, mutant.line, cast("MutantOutcome", outcome), frozenset(killers))


def _is_settled(trial: Trial | None) -> bool:
    """A change that no value of some cases tripped may yet be tripped by another's."""
    if trial is None:
        return False
    return trial.noticed or (trial.outcome == "unviable" and trial.mutant.tripwire is None)
