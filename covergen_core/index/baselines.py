"""A baseline for a tree: stored, brought up to date, or measured afresh."""

from __future__ import annotations

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from covergen_core.coverage.model import totals
from covergen_core.index.edits import sections
from covergen_core.index.keys import code_digests
from covergen_core.index.store import Snapshot, SnapshotStore, make_snapshot
from covergen_core.index.traces import Traces, bits, traces_in
from covergen_core.index.update import Doubt, changed_since, updated
from covergen_core.repo.baseline import Baseline, coverage_from_reports, run_baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.collection import none_passes
from covergen_core.repo.measuring import renumbered
from covergen_core.repo.preflight import preflight, require
from covergen_core.repo.related import specs_of
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import decode, line_map

log = logging.getLogger(__name__)


def measure_baseline(
    repo: Repo,
    *,
    files: Files | None = None,
    reports: Sequence[Path] = (),
    scope: Sequence[str] | None = None,
    refresh: bool = False,
    save: bool = True,
    retry_failing: bool = False,
    lines_only: bool = False,
    start: Snapshot | None = None,
) -> Baseline:
    """Measure the suite with `files` changed, or only the specs of `scope`, or read `reports`.

    Traces hold no branches. So only a caller that needs `lines_only` gets an earlier run, stored
    or given as `start`, brought up to date.
    """
    require(preflight(repo), repo.name)
    files = files or {}
    specs = None if scope is None else tuple(s for s in scope if files.get(s, b"") is not None)
    if reports:
        return Baseline(coverage=coverage_from_reports(repo, reports), scope=specs, measured=False)
    store = SnapshotStore(repo, files, specs)
    stored = None if refresh else store.exact()
    baseline = stored.baseline if stored else None
    if (
        baseline is None
        or (baseline.failing and retry_failing)
        or (baseline.specs_rerun is not None and not lines_only)
    ):
        earlier = [*store.similar(), *filter(None, [start])] if lines_only and not refresh else []
        staged = repo.with_files(files)
        baseline, traces = _measured(staged, files, specs, earlier, traced=save)
        # A failure may come from outside the tree, such as a database that was down.
        if save and baseline.measured and not (baseline.failing and repo.project.uses_services):
            store.save(make_snapshot(staged, files, baseline, traces))
    baseline = _by_users_lines(repo, files, baseline)
    total = totals(baseline.coverage)
    # A few specs load few files, and the size of the others is then only an estimate.
    said = (
        f"{total.pct:.1f}% of {total.total} lines covered"
        if specs is None
        else f"{total.covered} lines covered by {len(specs)} of the specs"
    )
    log.info("%s: %s%s", repo.name, said, " (cached)" if baseline.cached else "")
    ran_nothing = baseline.measured and not (baseline.passed or baseline.failing)
    if ran_nothing and specs is None and not files and (found := none_passes(repo)):
        log.warning("%s: %s, so that figure leaves them out. %s", repo.name, *found)
    for source, cause in sorted(baseline.unmeasured.items()):
        log.warning("%s: %s is not measured in full: %s.", repo.name, source, cause)
    return baseline


def stored_traces(repo: Repo, files: Files) -> Traces | None:
    """Those of the tree with `files` changed, by its own line numbers."""
    snapshot = SnapshotStore(repo, files).exact()
    return snapshot.traces if snapshot else None


def related_specs(repo: Repo, sources: Collection[str]) -> list[str]:
    """The specs that ran functions of these sources in the latest run of the suite.

    Names stand in for a spec or a source that the run did not know.
    """
    by_name = specs_of(repo, sources)
    latest = next((each for each in SnapshotStore(repo, {}).every() if each.traces), None)
    if latest is None or latest.traces is None:
        return by_name
    bodies = {}
    for path in sources:
        parts = sections(repo.language, repo.parsed(path, latest.source(path) or b""))
        bodies[path] = bits(line for lines, _ in parts[1::2] for line in lines)
    running = latest.traces.specs_running(bodies).intersection(repo.specs)
    edited = changed_since(latest, code_digests(repo, {}))
    sure = running and edited.isdisjoint(sources)
    return sorted(running.union(spec for spec in by_name if spec in edited or not sure))


def _measured(
    repo: Repo,
    files: Files,
    specs: tuple[str, ...] | None,
    earlier: Sequence[Snapshot],
    *,
    traced: bool,
) -> tuple[Baseline, Traces | None]:
    if earlier and specs is None:
        digests = code_digests(repo, files)
        nearest = min(earlier, key=lambda each: len(changed_since(each, digests)))
        try:
            return updated(repo, files, nearest)
        except Doubt as doubt:
            log.debug("%s: the whole suite runs, since %s.", repo.name, doubt)
    baseline, result = run_baseline(repo, files, specs, traced=traced and specs is None)
    one_process = repo.runner.process_scope == "suite"
    return baseline, traces_in(result, baseline.coverage, one_process=one_process)


def _by_users_lines(repo: Repo, files: Files, baseline: Baseline) -> Baseline:
    moved = {
        path: renumbered(file, line_map(decode(files[path] or b""), repo.text(path)))
        for path, file in baseline.coverage.items()
        if path in files
    }
    return replace(baseline, coverage={**baseline.coverage, **moved}) if moved else baseline
