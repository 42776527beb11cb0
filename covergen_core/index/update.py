"""Brings an earlier run of the suite up to date, by running only the specs that edits affect."""

from __future__ import annotations

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace

from covergen_core.coverage.model import Coverage, FileCoverage, raised
from covergen_core.index.edits import BodyEdit, body_edit, importers
from covergen_core.index.keys import code_digests
from covergen_core.index.store import Snapshot
from covergen_core.index.traces import (
    Lines,
    SpecTrace,
    Traces,
    bits,
    covered_lines,
    overlap,
    traces_in,
    union,
    without,
)
from covergen_core.repo.baseline import Baseline, run_baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.measuring import renumbered
from covergen_core.repo.related import sharing_a_process
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

Edits = Mapping[str, BodyEdit]


class Doubt(Exception):
    """Only a run of the whole suite can tell. The message says why."""


def changed_since(earlier: Snapshot, digests: Mapping[str, str]) -> set[str]:
    return {path for path, _ in earlier.digests.items() ^ digests.items()}


def updated(repo: Repo, files: Files, earlier: Snapshot) -> tuple[Baseline, Traces | None]:
    """Raises `Doubt`. `repo` reads the files as they are to be measured."""
    digests, old, traces = code_digests(repo, files), earlier.baseline, earlier.traces
    changed = changed_since(earlier, digests)
    sources = {path for path in changed if path in repo.sources or path in old.coverage}
    edits = {path: _edit(repo, earlier, path) for path in sources}
    affected = _affected(repo, earlier, changed - sources, edits)
    specs = sorted(affected.intersection(digests))
    if digests.keys() & repo.specs <= set(specs) and not repo.runner.inline_specs:
        raise Doubt("every spec is affected")
    log.info("%s: %d files changed since the suite ran", repo.name, len(changed))
    now, result = run_baseline(repo, files, tuple(specs), traced=traces is not None)
    if any(not name for _, name in now.failing):
        raise Doubt("a spec does not load")
    ran = {path: file for path, file in now.coverage.items() if file.covered}
    kept = traces and _kept(traces, affected, edits, ran)
    later = traces_in(result, ran, one_process=repo.runner.process_scope == "suite")
    baseline = replace(
        old,
        coverage=raised(_moved(old.coverage, edits, ran), ran),
        passed=now.passed | {case for case in old.passed if case[0] not in affected},
        failing=now.failing,
        load_errors=(),
        unmeasured={**old.unmeasured, **now.unmeasured},
        first_failure=now.first_failure,
        litter=old.litter | now.litter,
        specs_rerun=len(specs),
        cached=False,
    )
    if not (kept and later):
        return baseline, None if specs else kept
    return baseline, Traces({**kept.specs, **later.specs}, union([kept.shared, later.shared]))


def _edit(repo: Repo, earlier: Snapshot, path: str) -> BodyEdit:
    old, new = earlier.source(path), repo.peek(path)
    if old is not None and new is not None:
        edit = body_edit(repo.language, repo.parsed(path, old), repo.parsed(path, new))
        if edit:
            return edit
    raise Doubt(f"the edit to {path} cannot be traced")


def _affected(repo: Repo, earlier: Snapshot, specs: Collection[str], edits: Edits) -> set[str]:
    affected = {*specs, *(spec for spec, _ in earlier.baseline.failing)}
    if edited := [spec for spec in specs if spec in earlier.digests]:
        affected |= (borrowers := importers(repo, edited))
        if not (earlier.traces and borrowers.issubset(repo.specs)):
            raise Doubt(f"the edit to {edited[0]} cannot be traced")
    for path, edit in edits.items():
        traces = earlier.traces
        if traces is None or overlap({path: edit.old_bodies}, traces.shared):
            raise Doubt(f"the edited code in {path} runs for the whole suite")
        # Where no spec runs the function, one must still load the file for it to be measured.
        loading = sorted(traces.specs_running({path: -1}))[:1]
        affected |= traces.specs_running({path: edit.old_bodies}) or set(loading)
    if "" in affected:
        raise Doubt("the suite did not build")
    return set(sharing_a_process(repo, affected) or affected)


def _kept(traces: Traces, affected: Collection[str], edits: Edits, ran: Coverage) -> Traces:
    """The traces that still hold, by the new line numbers."""

    def moved(lines: Lines) -> Lines:
        own = {
            path: bits(new for old, new in edit.numbers.items() if lines[path] >> old & 1)
            for path, edit in edits.items()
            if path in lines
        }
        return {**lines, **own}

    kept = {
        spec: SpecTrace(moved(t.outside), {n: moved(c) for n, c in t.cases.items()}, t.seconds)
        for spec, t in traces.specs.items()
        if spec not in affected
    }
    # A line that runs once a process, such as an import, may now fall to another spec or to none.
    lines = [t.lines for spec, t in traces.specs.items() if spec in affected]
    theirs = moved(union([*lines, traces.shared] if lines else []))
    if lost := without(theirs, union([covered_lines(ran), *(t.lines for t in kept.values())])):
        raise Doubt(f"the affected specs no longer run some lines of {min(lost)}")
    return Traces(kept, moved(traces.shared))


def _moved(old: Coverage, edits: Edits, ran: Coverage) -> Coverage:
    """The old coverage, less that of the edited bodies."""
    if unloaded := edits.keys() - ran.keys():
        raise Doubt(f"no affected spec loads {min(unloaded)}")
    own = {
        path: renumbered(old.get(path, FileCoverage()), edit.numbers) + ran[path]
        for path, edit in edits.items()
    }
    return {**old, **own}
