"""A repo that stays open between calls, and follows the edits made to it."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from covergen_core.index.baselines import measure_baseline
from covergen_core.index.keys import untraced_key
from covergen_core.index.store import Snapshot, make_snapshot, open_snapshot
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

_PER_CALL = {"gate", "mutation"}

Code = Mapping[str, bytes]
"""The bytes of each source and spec."""


class LiveRepo:
    """Runners stay warm through edits to sources and specs. Any other change restarts them."""

    def __init__(self, reports: Sequence[Path] = ()) -> None:
        self._reports = reports
        self._start: tuple[str, Snapshot | None] | None = None
        self._repo: Repo | None = None
        self._code: Code = {}
        self._fingerprint = ""
        self._settings = ""

    def catch_up(self, fresh: Repo) -> Repo:
        """The repo to work with, given one that was opened just now."""
        read = ((path, fresh.peek(path)) for path in {*fresh.sources, *fresh.specs})
        code = {path: data for path, data in read if data is not None}
        settings = fresh.settings.model_dump_json(exclude=_PER_CALL)
        settings += fresh.config.model_dump_json(include={"sandbox", "docker", "state_dir"})
        if settings != self._settings:
            self.close()
        if self._repo and self._can_follow(self._repo, fresh, code):
            edits = _changes(self._code, code)
            log.debug("Following %d edits, with the runners still warm.", len(edits))
            self._repo = fresh.with_runners_of(self._repo, edits)
        else:
            log.debug("Starting the runners afresh.")
            self.close()
            self._repo = fresh
        self._code, self._settings, self._fingerprint = code, settings, fresh.tree.fingerprint()
        return self._repo

    def start(self) -> Snapshot | None:
        """Given reports stand for a run of the tree as it was at the first call."""
        repo = self._repo
        if not (repo and self._reports):
            return None
        if self._start is None:
            baseline = measure_baseline(repo, reports=self._reports)
            snapshot = open_snapshot(make_snapshot(repo, {}, baseline, None))
            self._start = untraced_key(repo, {}), snapshot
        return self._start[1] if self._start[0] == untraced_key(repo, {}) else None

    def baseline(self, *, full: bool, lines_only: bool = True) -> Baseline:
        assert self._repo
        return measure_baseline(
            self._repo, refresh=full, retry_failing=True, lines_only=lines_only, start=self.start()
        )

    def release_tree(self) -> None:
        """A workspace in the user's own tree is never held while they edit it."""
        if self._repo and self._repo.settings.workspace == "in-place":
            self.close()

    def close(self) -> None:
        repo, self._repo = self._repo, None
        if repo:
            repo.__exit__()

    def _can_follow(self, repo: Repo, fresh: Repo, code: Code) -> bool:
        undone = _changes(code, self._code)
        return (
            fresh.sources == repo.sources
            and fresh.tree.links == repo.tree.links
            and fresh.tree.links.isdisjoint(undone)
            and fresh.tree.fingerprint(undone) == self._fingerprint
        )


def _changes(old: Code, new: Code) -> Files:
    """What turns `old` into `new`."""
    return {path: new.get(path) for path in {*old, *new} if old.get(path) != new.get(path)}
