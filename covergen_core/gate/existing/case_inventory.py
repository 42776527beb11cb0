"""Runs an existing spec as it stands, to learn which of its cases pass and what each costs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from covergen_core.api import Case, CaseResult, Selection
from covergen_core.execution.output import gist
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.results import case_of, is_failure
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.harness import Harness, Plan, Run


@dataclass(frozen=True)
class InventoryEntry:
    """The cases of a spec that share one name, since a runner cannot select them apart."""

    spec: str
    cases: tuple[Case, ...]
    results: tuple[CaseResult, ...]

    @property
    def name(self) -> str:
        return self.cases[0].name

    @property
    def seconds(self) -> float:
        return sum(result.seconds for result in self.results)

    @property
    def fault(self) -> str | None:
        """Why it is no evidence."""
        if failed := next(filter(is_failure, self.results), None):
            return f"it fails already: {gist(failed.message)}"
        if not any(result.outcome == "passed" for result in self.results):
            return "it is skipped here" if self.results else "it is not run here"
        return None


@dataclass(frozen=True)
class CaseInventory:
    run: Run
    entries: tuple[InventoryEntry, ...]
    unwritten: tuple[CaseResult, ...]
    """Results of cases that only a run reveals, such as shared examples."""

    @property
    def passing(self) -> list[InventoryEntry]:
        return [entry for entry in self.entries if not entry.fault]


def specs_with_cases(repo: Codebase) -> list[str]:
    """The specs, and the sources that hold cases of their own."""
    inline = repo.sources if repo.runner.inline_specs else ()
    holders = (source for source in inline if repo.language.cases(repo.document(source)))
    return sorted({*(spec for spec in repo.specs if spec not in inline), *holders})


def take_inventory(
    harness: Harness, selection: Selection, measure: tuple[str, ...] = ()
) -> CaseInventory:
    run, spec = run_afresh(harness, selection, measure), selection.spec
    written = harness.written_cases(spec)
    named: dict[str, list[Case]] = {}
    for each in written:
        named.setdefault(each.name, []).append(each)
    results: dict[str | None, list[CaseResult]] = {}
    for result in run.result.cases:
        if result.spec == spec:
            case = case_of(result.name, result.line, written)
            results.setdefault(case.name if case else None, []).append(result)
    entries = (
        InventoryEntry(spec, tuple(own), tuple(results.get(n, ()))) for n, own in named.items()
    )
    return CaseInventory(run, tuple(entries), tuple(results.get(None, ())))


def selection_of(entries: Sequence[InventoryEntry]) -> Selection:
    return Selection(entries[0].spec, tuple(case for entry in entries for case in entry.cases))


def run_afresh(harness: Harness, selection: Selection, measure: Iterable[str] = ()) -> Run:
    harness.workspace.reset_home()
    timeout = harness.repo.settings.gate.baseline_timeout_ms / 1000
    return harness.run(Plan(selection=(selection,), measure=tuple(measure), timeout=timeout))


def is_clean(run: Run) -> bool:
    """Whether the run was a pass, and so can be the control for a mutant."""
    result = run.result
    faulty = result.exit_code or result.timed_out or any(map(is_failure, result.cases))
    return not faulty and any(case.outcome == "passed" for case in result.cases)


def runner_for(harness: Harness, selection: Selection, control: Run) -> MutantRunner:
    return MutantRunner(harness, (selection,), control.seconds, control.warm)
