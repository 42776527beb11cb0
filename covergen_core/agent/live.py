"""A repo that stays open between calls, and follows the edits made to it."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path

from covergen_core.agent.estimates import Code, Estimate, Estimator, changes
from covergen_core.repo.codebase import Files
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

_PER_CALL = {"gate", "mutation"}


class LiveRepo:
    """Runners stay warm through edits to sources and specs. Any other change restarts them."""

    def __init__(self, reports: Sequence[Path] = ()) -> None:
        self._reports = reports
        self._estimator = Estimator(reports)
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
            self._estimator = Estimator(self._reports)
        if self._repo and self._can_follow(self._repo, fresh, code):
            edits = changes(self._code, code)
            log.debug("Following %d edits, with the runners still warm.", len(edits))
            self._repo = fresh.with_runners_of(self._repo, edits)
        else:
            log.debug("Starting the runners afresh.")
            self.close()
            self._repo = fresh
        self._code, self._settings, self._fingerprint = code, settings, fresh.tree.fingerprint()
        return self._repo

    def estimate(self, files: Files, *, full: bool = False) -> Estimate:
        assert self._repo
        return self._estimator.estimate(self._repo, self._code, files, full=full)

    def release_tree(self) -> None:
        """A workspace in the user's own tree is never held while they edit it."""
        if self._repo and self._repo.settings.workspace == "in-place":
            self.close()

    def close(self) -> None:
        repo, self._repo = self._repo, None
        if repo:
            repo.__exit__()

    def _can_follow(self, repo: Repo, fresh: Repo, code: Code) -> bool:
        undone = changes(code, self._code)
        return (
            fresh.sources == repo.sources
            and fresh.tree.links == repo.tree.links
            and fresh.tree.links.isdisjoint(undone)
            and fresh.tree.fingerprint(undone) == self._fingerprint
        )
