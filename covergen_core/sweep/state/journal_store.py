"""Where journals are stored: one folder a run, in each root's state folder."""

from __future__ import annotations

import logging
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution.state import StateDir
from covergen_core.sweep.state.digests import digest
from covergen_core.sweep.state.journal import Journal

log = logging.getLogger(__name__)

_FOLDER = "runs"
_UNFINISHED = "unfinished"
_RUNS_KEPT = 30
_RUN_NAME = re.compile(r"\d{8}T\d{6}\.\d{6}Z-\d+-(.+)")


class JournalStore:
    """`kind` tells runs apart for `--resume`: the command, and its shard."""

    def __init__(self, state_dir: str, kind: str) -> None:
        self._state_dir, self._kind = state_dir, kind
        self._name = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}Z-{os.getpid()}-{kind}"
        self._begun: set[Path] = set()

    def reopen(self, roots: Iterable[Path]) -> bool:
        """Take the place of the latest run of this kind, if it did not finish."""
        runs = [run for root in roots for run, kind in self._runs(root) if kind == self._kind]
        latest = max((run.name for run in runs), default=None)
        if latest and any((run / _UNFINISHED).exists() for run in runs if run.name == latest):
            self._name = latest
        return self._name == latest

    def place_for(self, root: Path, repo: str) -> Path:
        state = StateDir(root, self._state_dir)
        if root not in self._begun:
            self._begun.add(root)
            with suppress(CovergenError):  # The journal itself says so, when it is saved.
                state.write(f"{_FOLDER}/{self._name}/{_UNFINISHED}", "")
            for run, _ in self._runs(root)[:-_RUNS_KEPT]:
                if run.name != self._name:
                    shutil.rmtree(run, ignore_errors=True)
        return state.path / _FOLDER / self._name / file_name(repo)

    def earlier(self, root: Path, repo: str) -> Journal | None:
        """The repo's journal from before this run was interrupted."""
        path = self.place_for(root, repo)
        try:
            return Journal.read(path) if path.exists() else None
        except CovergenError as error:
            log.warning("%s %s starts afresh.", error.problem, repo)
            return None

    def close(self) -> None:
        for root in self._begun:
            with suppress(OSError):
                (root / self._state_dir / _FOLDER / self._name / _UNFINISHED).unlink()

    def _runs(self, root: Path) -> list[tuple[Path, str]]:
        folders = sorted((root / self._state_dir / _FOLDER).glob("*"))
        return [(run, named[1]) for run in folders if (named := _RUN_NAME.fullmatch(run.name))]


def file_name(repo: str) -> str:
    plain = re.sub(r"[^a-z0-9_-]", "-", repo.lower())[:80]
    return f"{plain}.json" if plain == repo else f"{plain}-{digest(repo)[:6]}.json"
