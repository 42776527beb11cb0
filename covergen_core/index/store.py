"""Keeps the latest runs of a suite in the state folder, each as one zip file."""

from __future__ import annotations

import io
import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from covergen_core.api import CovergenError
from covergen_core.coverage.lcov import read_lcov, write_lcov
from covergen_core.coverage.model import FileCoverage
from covergen_core.index.keys import cache_key, code_digests, folder_of, untraced_key
from covergen_core.index.traces import Lines, SpecTrace, Traces
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

_FORMAT = 1
_MOST_KEPT = 8


@dataclass(frozen=True)
class Snapshot:
    """A baseline, and the code that it was measured on. Its line numbers are that code's."""

    baseline: Baseline
    digests: Mapping[str, str]
    _archive: ZipFile

    @cached_property
    def traces(self) -> Traces | None:
        stored = json.loads(self._archive.read("traces.json"))
        return stored and Traces(
            {
                spec: SpecTrace(_parsed(outside), {n: _parsed(c) for n, c in cases.items()}, times)
                for spec, (outside, cases, times) in stored["specs"].items()
            },
            _parsed(stored["shared"]),
        )

    def source(self, path: str) -> bytes | None:
        with suppress(KeyError):
            return self._archive.read(f"sources/{path}")
        return None


def make_snapshot(repo: Repo, files: Files, baseline: Baseline, traces: Traces | None) -> bytes:
    """`repo` reads the files as they were measured."""
    coverage = baseline.coverage
    summary = {
        "version": _FORMAT,
        "digests": code_digests(repo, files),
        "lcov": write_lcov({path: file for path, file in coverage.items() if file.lines}),
        "empty": [path for path, file in coverage.items() if not file.lines],
        "passed": sorted(baseline.passed),
        "failing": sorted(baseline.failing),
        "loadErrors": baseline.load_errors,
        "unmeasured": baseline.unmeasured,
        "firstFailure": baseline.first_failure,
        "error": baseline.error,
        "litter": sorted(baseline.litter),
        "seconds": baseline.seconds,
        "scope": baseline.scope,
        "measured": baseline.measured,
        "specsRerun": baseline.specs_rerun,
    }
    traced = traces and {
        "shared": _printed(traces.shared),
        "specs": {
            spec: [_printed(t.outside), {n: _printed(c) for n, c in t.cases.items()}, t.seconds]
            for spec, t in traces.specs.items()
        },
    }
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("summary.json", json.dumps(summary))
        archive.writestr("traces.json", json.dumps(traced))
        # Only with traces can an edit to a source be followed, so only then is its text needed.
        for path in filter(str.isprintable, repo.project.sources if traces else ()):
            archive.writestr(f"sources/{path}", repo.peek(path) or b"")
    return buffer.getvalue()


def open_snapshot(data: bytes) -> Snapshot | None:
    archive = ZipFile(io.BytesIO(data))
    stored: dict[str, Any] = json.loads(archive.read("summary.json"))
    if stored["version"] != _FORMAT or archive.testzip():
        return None
    coverage = read_lcov(stored["lcov"]) if stored["lcov"] else {}
    baseline = Baseline(
        coverage={**coverage, **dict.fromkeys(stored["empty"], FileCoverage())},
        passed=frozenset((spec, name) for spec, name in stored["passed"]),
        failing=frozenset((spec, name) for spec, name in stored["failing"]),
        load_errors=tuple(stored["loadErrors"]),
        unmeasured=stored.get("unmeasured", {}),
        first_failure=stored["firstFailure"],
        error=stored["error"],
        litter=frozenset(stored["litter"]),
        seconds=float(stored["seconds"]),
        scope=None if stored["scope"] is None else tuple(stored["scope"]),
        measured=stored["measured"],
        specs_rerun=stored["specsRerun"],
        cached=True,
    )
    return Snapshot(baseline, stored["digests"], archive)


class SnapshotStore:
    """Looks snapshots up for the tree with `files` changed."""

    def __init__(self, repo: Repo, files: Files, scope: tuple[str, ...] | None = None) -> None:
        self._state, self._folder = repo.state, folder_of(repo)
        self._family = untraced_key(repo, files) if scope is None else "partial"
        self._name = f"{self._family}-{cache_key(repo, files, scope)}.zip"

    def exact(self) -> Snapshot | None:
        return self._open(self._name)

    def similar(self) -> Iterator[Snapshot]:
        """Those of trees that differ from this one only in sources and specs, newest first."""
        return filter(None, map(self._open, self._names(f"{self._family}-*.zip")))

    def every(self) -> Iterator[Snapshot]:
        return filter(None, map(self._open, self._names("*.zip")))

    def save(self, data: bytes) -> None:
        try:
            folder = self._state.write(f"{self._folder}/{self._name}", data).parent
        except CovergenError as error:
            log.debug("The baseline is not kept: %s", error)  # A checkout may be read-only.
            return
        for name in self._names("*.zip")[_MOST_KEPT:]:
            (folder / name).unlink(missing_ok=True)

    def _names(self, pattern: str) -> list[str]:
        times = {}
        for file in (self._state.path / self._folder).glob(pattern):
            with suppress(OSError):
                times[file.name] = file.stat().st_mtime_ns
        return sorted(times, key=lambda name: -times[name])

    def _open(self, name: str) -> Snapshot | None:
        if (data := self._state.read(f"{self._folder}/{name}")) is None:
            return None
        try:
            return open_snapshot(data)
        except Exception:  # A damaged zip file raises errors of a dozen classes.
            log.warning("A cached baseline is damaged, so it is not used.")
            with suppress(OSError):
                (self._state.path / self._folder / name).unlink()
            return None


def _printed(lines: Lines) -> dict[str, str]:
    return {path: f"{mask:x}" for path, mask in lines.items()}


def _parsed(lines: Mapping[str, str]) -> Lines:
    return {path: int(mask, 16) for path, mask in lines.items()}
