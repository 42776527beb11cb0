"""Runs cases in one workspace: warm where the adapter can, cold otherwise."""

from __future__ import annotations

import logging
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from covergen_core.api import (
    Case,
    Document,
    Language,
    Mutant,
    Project,
    RunRequest,
    RunResult,
    Selection,
    WarmHarness,
)
from covergen_core.coverage.model import Coverage
from covergen_core.execution.workspace.factory import Workspaces
from covergen_core.repo.arranging import arranged
from covergen_core.repo.codebase import Codebase, Files
from covergen_core.repo.measuring import read_coverage
from covergen_core.repo.run_lock import RunLock
from covergen_core.syntax.document import ParsedDocument
from covergen_core.syntax.text import encode_like

log = logging.getLogger(__name__)

CANARY = "canary"
"""The operator of a mutant that replaces a whole source with text that does not parse."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A `RunRequest`, less what belongs to a workspace."""

    timeout: float
    selection: tuple[Selection, ...] = ()
    measure: tuple[str, ...] = ()
    mutant: Mutant | None = None
    upcoming: tuple[Mutant, ...] = ()
    first: tuple[Selection, ...] = ()
    variation: int = 0
    env: Mapping[str, str] = field(default_factory=dict)
    cold: bool = False
    cold_timeout: float | None = None
    """The limit if a warm run falls back to a cold one, where `timeout` leaves no room for it."""
    expected_timeout: float | None = None
    """A lower limit for `run_in_time` to try first."""
    alone: bool = False
    on_disk: bool = False
    """Write the mutant into the workspace's file, even for a runner that can plant it unseen."""
    traced: bool = False


@dataclass(frozen=True)
class Run:
    result: RunResult
    coverage: Coverage | None
    """By the lines of the user's files, whatever the workspace's versions have added."""
    litter: tuple[str, ...]
    seconds: float
    warm: bool


class Harness:
    def __init__(
        self, repo: Codebase, workspaces: Workspaces, worker: int, run_lock: RunLock, *, cold: bool
    ) -> None:
        self.repo = repo
        self.workspaces = workspaces
        self.workspace = workspaces.open(worker)
        self.run_lock = run_lock
        self.staged: Files = {}
        self.proven_sources: set[str] = set()
        """Sources for which a run here has been seen to load this workspace's copy."""
        self._originals: dict[str, bytes | None] = {}
        self._warm: WarmHarness | None = None
        self._wants_warm = not cold

    @property
    def is_warm(self) -> bool:
        return self._warm is not None

    def follow(self, edits: Files) -> None:
        """Take in files that the user has changed since the workspace's tree was listed."""
        self.stage({})
        for path, data in edits.items():
            self._originals.pop(path, None)
            self.workspace.put(path, data)

    def stage(self, files: Files) -> None:
        """Make the workspace the user's tree plus `files`, with an empty home."""
        for path in self.staged.keys() - files.keys():
            self.workspace.put(path, self._originals[path])
        for path, data in files.items():
            if path not in self._originals:
                self.repo.read(path)  # Cache the user's bytes before a run in place replaces them.
                self._originals[path] = self.workspace.read(path)
            self.workspace.put(path, data)
        self.staged = dict(files)
        self.workspace.project = _holding(self.repo.project, files)
        self.workspace.reset_home()

    @contextmanager
    def staging(self, files: Files) -> Iterator[None]:
        """Stage `files` for a while, and then what was staged before."""
        before = self.staged
        self.stage(files)
        try:
            yield
        finally:
            self.stage(before)

    def document(self, path: str) -> ParsedDocument:
        """The file as it is staged."""
        if path in self.staged:
            return self.repo.parsed(path, self.staged[path] or b"")
        return self.repo.document(path)

    def written_cases(self, spec: str) -> Sequence[Case]:
        return _cases(self.repo.language, self.document(spec))

    def call(self, hook: str, **arguments: object) -> Any:
        return self.repo.call(hook, workspace=self.workspace, **arguments)

    def run(self, plan: Plan) -> Run:
        out = self.workspace.new_out()
        request = RunRequest(
            out=out,
            timeout=plan.timeout,
            build_timeout=self.repo.settings.gate.baseline_timeout_ms / 1000,
            selection=plan.selection,
            measure=plan.measure,
            upcoming=plan.upcoming,
            first=plan.first,
            variation=plan.variation,
            env=plan.env,
            traced=plan.traced,
        )
        try:
            with (
                self._planted(request, plan.mutant, plan.on_disk) as request,
                self._arranged(request) as rewritten,
                self.run_lock.take(alone=plan.alone),
            ):
                started = time.monotonic()
                result = None if plan.cold or not plan.selection else self._run_warm(request)
                warm = result is not None
                if result is None:
                    request = replace(request, timeout=plan.cold_timeout or plan.timeout)
                    selected = self.call("select_tests", request=request)
                    result = self.call("run", request=request, selected=selected)
                seconds = time.monotonic() - started
            lcov = self.call("normalise_lcov", request=request) if plan.measure else None
        finally:
            litter = tuple(self.workspace.litter())
            shutil.rmtree(out, ignore_errors=True)
        log.debug(
            "%s run: %d cases in %.3f s", "Warm" if warm else "Cold", len(result.cases), seconds
        )
        coverage = None
        if lcov is not None:
            as_run = {**self.staged, **rewritten}
            coverage = read_coverage(self.repo, self.workspace, as_run, lcov, plan.measure)
        return Run(self._redacted(result), coverage, litter, seconds, warm)

    def restart(self) -> None:
        """The next warm run starts its runner anew."""
        if self._warm:
            self._warm.close()
            self._warm, self._wants_warm = None, True

    def close(self) -> None:
        if self._warm:
            self._warm.close()
        self.workspace.close()

    def _run_warm(self, request: RunRequest) -> RunResult | None:
        if self._wants_warm:
            self._wants_warm = False
            self._warm = self.call("warm_harness")
        result = self._warm.run(request) if self._warm else None
        if self._warm and result is None:
            log.debug("The warm harness cannot be sure of this run, so it runs cold.")
            mutated = request.mutated.read_bytes() if request.mutated else b""
            shutil.rmtree(request.out, ignore_errors=True)
            request.out.mkdir()
            if request.mutated:
                request.mutated.write_bytes(mutated)
        return result

    def _redacted(self, result: RunResult) -> RunResult:
        redact = self.workspaces.redact
        return replace(
            result,
            output=redact(result.output),
            broken={spec: redact(error) for spec, error in result.broken.items()},
            cases=tuple(
                replace(case, message=redact(case.message)) if case.message else case
                for case in result.cases
            ),
        )

    @contextmanager
    def _arranged(self, request: RunRequest) -> Iterator[Files]:
        """Where the runner cannot select cases, the specs hold only those for a while."""
        selection = () if self.repo.runner.selects_cases else request.selection
        rewritten = {}
        with ExitStack() as undo:
            for spec in dict.fromkeys(part.spec for part in selection):
                if original := self.workspace.read(spec):
                    parts = [part.cases for part in selection if part.spec == spec]
                    document = self.repo.parsed(spec, original)
                    text = arranged(self.repo.language, document, parts, request.variation)
                    rewritten[spec] = encode_like(original, text)
                    undo.callback(self.workspace.put, spec, original)
                    self.workspace.put(spec, rewritten[spec])
            yield rewritten

    @contextmanager
    def _planted(
        self, request: RunRequest, mutant: Mutant | None, on_disk: bool
    ) -> Iterator[RunRequest]:
        if mutant is None:
            yield request
            return
        if mutant.operator == CANARY:
            text = mutant.replacement
        else:
            text = self.repo.language.plant(self.document(mutant.source), mutant)
        if self.repo.runner.plants_mutants and not on_disk:
            mutated = request.out / f"mutated-{mutant.source.rpartition('/')[2]}"
            mutated.write_bytes(text.encode("utf-8", "replace"))
            yield replace(request, mutant=mutant, mutated=mutated)
            return
        original = self.workspace.read(mutant.source)
        self.workspace.put(mutant.source, encode_like(original, text))
        try:
            yield request
        finally:
            self.workspace.put(mutant.source, original)


def _holding(project: Project, staged: Files) -> Project:
    """The project with the files that a workspace holds once `staged` is in it."""
    toggled = {path for path, data in staged.items() if (data is None) == (path in project.files)}
    if not toggled:
        return project
    return replace(project, files=tuple(sorted(toggled.symmetric_difference(project.files))))


@lru_cache(maxsize=64)
def _cases(language: Language, document: Document) -> Sequence[Case]:
    return language.cases(document)
