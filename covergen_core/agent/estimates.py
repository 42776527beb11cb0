"""The suite's coverage after a few edits, from one whole run and a run of the specs they touch."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from covergen_core.coverage.model import Coverage, FileCoverage
from covergen_core.gate.gain import raised
from covergen_core.repo.baseline import Baseline, measure_baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.measuring import renumbered
from covergen_core.repo.related import imported_names, module_name, sources_of, specs_of
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import decode, line_map

log = logging.getLogger(__name__)

Code = Mapping[str, bytes]
"""The bytes of each source and spec."""

_ANCHORS_KEPT = 3
_RUNS_KEPT = 6


@dataclass(frozen=True)
class _Anchor:
    """A measurement of the whole suite."""

    baseline: Baseline
    fingerprint: str
    measured: Code
    numbered: Code
    """The user's files at the time, by whose lines the coverage goes."""


@dataclass(frozen=True)
class Estimate:
    baseline: Baseline
    rerun: int | None = None
    """How many specs ran to bring an earlier measurement up to date. None where it is exact."""


class Estimator:
    """`reports`, if given, stand for the first run of the suite."""

    def __init__(self, reports: Sequence[Path] = ()) -> None:
        self._reports = reports
        self._anchors: deque[_Anchor] = deque(maxlen=_ANCHORS_KEPT)
        self._runs: dict[object, Baseline] = {}

    def estimate(self, repo: Repo, code: Code, files: Files, *, full: bool = False) -> Estimate:
        """The baseline of the tree with `files` changed. `code` is the tree as it is now."""
        if full:
            self._anchors.clear()
            self._runs.clear()
            self._reports = ()
        wanted = {path: data for path, data in {**code, **files}.items() if data is not None}
        if not self._anchors:
            return self._measure_all(repo, code, files, wanted, refresh=full)
        fingerprint = repo.tree.fingerprint(files)
        anchor = min(
            self._anchors,
            key=lambda each: (each.fingerprint != fingerprint, len(changes(each.measured, wanted))),
        )
        known = replace(anchor.baseline, coverage=_moved(anchor, repo, code))
        if anchor.fingerprint == fingerprint:
            return Estimate(known)
        changed = changes(anchor.measured, wanted)
        doubtful = _in_doubt(repo, anchor.measured, changed)
        failed = (spec for spec, _ in known.failing)
        related = {*specs_of(repo, doubtful), *(changed.keys() - doubtful), *failed}
        now = sorted(related.intersection(wanted))
        if changed and wanted.keys() & repo.specs <= set(now) and not repo.runner.inline_specs:
            return self._measure_all(repo, code, files, wanted)
        log.info("%s: %d files changed since the suite ran", repo.name, len(changed))
        after = self._run(repo, code, files, now)
        coverage = known.coverage
        if doubtful:
            earlier = sorted(related.intersection(anchor.measured))
            before = self._run(repo, code, changes(code, anchor.measured), earlier)
            coverage = _less(coverage, before.coverage, after.coverage, doubtful)
        ran = {path: file for path, file in after.coverage.items() if file.covered}
        baseline = replace(
            known,
            coverage=raised(coverage, ran),
            passed=after.passed | {case for case in known.passed if case[0] not in related},
            failing=after.failing,
            load_errors=after.load_errors,
            litter=known.litter | after.litter,
        )
        return Estimate(baseline, len(now))

    def _measure_all(
        self, repo: Repo, code: Code, files: Files, wanted: Code, *, refresh: bool = False
    ) -> Estimate:
        reports = () if self._anchors else self._reports
        baseline = measure_baseline(repo, files=files, reports=reports, refresh=refresh, save=False)
        self._anchors.append(_Anchor(baseline, repo.tree.fingerprint(files), wanted, code))
        return Estimate(baseline)

    def _run(self, repo: Repo, code: Code, files: Files, specs: Sequence[str]) -> Baseline:
        # Results go by the user's lines, so they hold only while a staged source stays as it is.
        numbering = tuple(code[path] for path in sorted(repo.sources.intersection(files, code)))
        key = (repo.tree.fingerprint(files), tuple(specs), numbering)
        found = self._runs.pop(key, None)
        self._runs[key] = found or measure_baseline(repo, files=files, scope=specs, save=False)
        if len(self._runs) > _RUNS_KEPT:
            del self._runs[next(iter(self._runs))]
        return self._runs[key]


def changes(old: Code, new: Code) -> dict[str, bytes | None]:
    """What turns `old` into `new`."""
    return {path: new.get(path) for path in {*old, *new} if old.get(path) != new.get(path)}


def _in_doubt(repo: Repo, old: Code, changed: Files) -> set[str]:
    """The sources that may have lost coverage. A spec that only gained cases loses none."""

    def cases(path: str, data: bytes | None) -> set[bytes]:
        document = repo.parsed(path, data or b"")
        return {document.data[c.start : c.end].strip() for c in repo.language.cases(document)}

    doubtful = set(repo.sources.intersection(changed))
    for spec in changed.keys() & old.keys() - repo.sources:
        if not cases(spec, old[spec]) <= cases(spec, changed[spec]):
            once_named = imported_names(decode(old[spec]))
            doubtful.update(sources_of(repo, [spec]))
            doubtful.update(path for path in repo.sources if module_name(path) in once_named)
    return doubtful


def _moved(anchor: _Anchor, repo: Repo, code: Code) -> Coverage:
    """The anchor's coverage, by the lines of the sources as they are now."""
    moved = {}
    for path, file in anchor.baseline.coverage.items():
        if path in repo.sources and path in code:
            old, new = anchor.numbered.get(path, b""), code[path]
            same = old == new
            moved[path] = file if same else renumbered(file, line_map(decode(old), decode(new)))
    return moved


def _less(whole: Coverage, before: Coverage, after: Coverage, sources: Collection[str]) -> Coverage:
    """In these sources, only what specs other than the related ones are known to have run."""
    result, nothing = dict(whole), FileCoverage()
    for path in sources:
        was, own, now = (each.get(path, nothing) for each in (whole, before, after))
        lines, branches = was.covered - own.covered, was.taken - own.taken
        result[path] = FileCoverage(
            {
                line: int(line in lines)
                for line in (now.lines if now.covered else {*was.lines, *now.lines})
            },
            {way: int(way in branches) for way in now.branches or was.branches},
        )
    return result
