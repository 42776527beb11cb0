"""Which cases of a spec run which lines: from the index, or else by running them in batches."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from covergen_core.api import Case, Selection
from covergen_core.gate.existing.case_inventory import (
    CaseInventory,
    InventoryEntry,
    is_clean,
    run_afresh,
    selection_of,
)
from covergen_core.gate.results import case_of
from covergen_core.index.traces import Lines, SpecTrace, covered_lines, overlap, union
from covergen_core.repo.baseline import CaseId
from covergen_core.repo.harness import Harness, Run

_BATCH_SECONDS = 0.05
"""Cases quicker than this together are not worth a run to tell apart."""
_SECONDS_TO_START_A_CASE = 0.002
_ROUND_GROWTH = 8


@dataclass(frozen=True, eq=False)
class CaseGroup:
    cases: tuple[Case, ...]
    """Empty for the whole spec."""
    lines: Lines
    seconds: float


def traced_groups(
    harness: Harness, selection: Selection, trace: SpecTrace, passed: Collection[CaseId]
) -> list[CaseGroup]:
    written = harness.written_cases(selection.spec)
    reported: dict[str | None, list[str]] = {}
    for name in trace.cases:
        case = case_of(name, None, written)
        reported.setdefault(case.name if case else None, []).append(name)
    return [
        CaseGroup(
            cases=tuple(case for case in written if case.name == title),
            lines=union(trace.cases[name] for name in names),
            seconds=sum(trace.seconds.get(name, 0) + _SECONDS_TO_START_A_CASE for name in names),
        )
        for title, names in reported.items()
        if _is_selected(title, selection)
        and any((selection.spec, name) in passed for name in names)
    ]


def measured_groups(
    harness: Harness,
    selection: Selection,
    inventory: CaseInventory,
    wanted: Lines,
    stopped: Callable[[], bool],
) -> list[CaseGroup] | None:
    """None if the cases run some of the `wanted` lines, but pass only within the suite."""
    sources = tuple(sorted(wanted))
    whole = _group(selection, inventory.run)
    if not (overlap(wanted, whole.lines) or inventory.run.result.broken):
        return []
    passing = [entry for entry in inventory.passing if _is_selected(entry.name, selection)]
    batches = [selection_of(batch) for batch in _batches(passing)]
    # Where a run's time goes into starting it, fewer cases would save none.
    is_quick = sum(entry.seconds for entry in passing) < inventory.run.seconds / 2
    if is_clean(inventory.run) and (inventory.unwritten or len(batches) < 2 or is_quick):
        return [whole]
    runs = {batch: run_afresh(harness, batch, sources) for batch in batches if not stopped()}
    clean = [_group(batch, run) for batch, run in runs.items() if is_clean(run)]
    # Cases that need each other must stay together.
    return [whole] if len(clean) < len(runs) and is_clean(inventory.run) else clean or None


def rounds(spec: str, groups: Sequence[CaseGroup]) -> Iterator[Selection]:
    """The groups in a few runs of growing size. Those that run the least code go first, since a
    test of one function is likelier to notice its bug than a test that only passes through."""
    ordered = sorted(groups, key=lambda g: (not g.cases, sum(map(int.bit_count, g.lines.values()))))
    left, allowed = sum(group.seconds for group in ordered), _BATCH_SECONDS
    chosen, spent = list[CaseGroup](), 0.0
    for group in ordered:
        if chosen and spent + group.seconds > allowed and left > allowed:
            yield joined(spec, chosen)
            chosen, spent, allowed = [], 0.0, allowed * _ROUND_GROWTH
        chosen.append(group)
        spent, left = spent + group.seconds, left - group.seconds
    yield joined(spec, chosen)


def joined(spec: str, groups: Sequence[CaseGroup]) -> Selection:
    cases = sorted((case for group in groups for case in group.cases), key=lambda c: c.start)
    return Selection(spec, tuple(cases) if all(group.cases for group in groups) else ())


def _is_selected(name: str | None, selection: Selection) -> bool:
    return not selection.cases or any(case.name == name for case in selection.cases)


def _group(selection: Selection, run: Run) -> CaseGroup:
    seconds = sum(case.seconds + _SECONDS_TO_START_A_CASE for case in run.result.cases)
    return CaseGroup(selection.cases, covered_lines(run.coverage or {}), seconds)


def _batches(entries: Iterable[InventoryEntry]) -> Iterator[list[InventoryEntry]]:
    batch: list[InventoryEntry] = []
    total = 0.0
    for entry in entries:
        seconds = entry.seconds + _SECONDS_TO_START_A_CASE * len(entry.results)
        if batch and total + seconds > _BATCH_SECONDS:
            yield batch
            batch, total = [], 0.0
        batch.append(entry)
        total += seconds
    if batch:
        yield batch
