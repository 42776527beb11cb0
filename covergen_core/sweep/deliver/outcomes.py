"""Collects each repo's result, and sends its tests where they are to go."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self

from covergen_core.api import CovergenError
from covergen_core.config.schema import RepoConfig
from covergen_core.execution.state import StateDir
from covergen_core.loop.write_tests import write_tests
from covergen_core.plugins import internal_error
from covergen_core.repo.repo import Repo
from covergen_core.report.model import RepoResult
from covergen_core.sweep.context import SweepContext
from covergen_core.sweep.deliver.delivery import Delivery
from covergen_core.sweep.state.journal import Journal, Record

log = logging.getLogger(__name__)


class Outcomes:
    """Holds each root's lock. Tests are written on leaving, when no workspace reads the tree."""

    def __init__(self, context: SweepContext) -> None:
        self._context = context
        self.results: dict[str, RepoResult] = {}
        self.journals: dict[str, Journal] = {}
        self.undelivered: set[str] = set()
        """The repos whose drafts met a failure on the way to the forge."""
        self._open: dict[str, Repo] = {}
        self._to_write: list[Repo] = []
        self._locked: set[Path] = set()
        self._locks = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._locks:
            for name in list(self._open):
                self.close(name)
            for repo in self._to_write:
                result = self.results[repo.name] = write_tests(repo, self.results[repo.name])
                self.journals[repo.name].note_written(result.files)

    def open(self, settings: RepoConfig) -> Repo:
        sweep_options, root = self._context.sweep_options, settings.root
        if root not in self._locked and not (sweep_options.dry_run or sweep_options.shard):
            self._locks.enter_context(StateDir(root, self._context.config.state_dir).lock())
            self._locked.add(root)
        self._open[settings.name] = self._context.open_repo(settings)
        return self._open[settings.name]

    def close(self, name: str) -> None:
        if repo := self._open.pop(name, None):
            repo.close_workspaces()

    def begin_journal(self, settings: RepoConfig, **known: Any) -> Journal:
        context, name = self._context, settings.name
        base = context.checkout(settings.root).head
        record = Record(repo=name, base_sha=base, origin=context.sweep_options.origin, **known)
        self.journals[name] = Journal(context.journal_store.place_for(settings.root, name), record)
        return self.journals[name]

    @contextmanager
    def guarding(self, settings: RepoConfig) -> Iterator[None]:
        """Whatever goes wrong with one repo becomes its result, and stops no other."""
        try:
            yield
        except Exception as error:
            log.debug("%s failed.", settings.name, exc_info=True)
            known = isinstance(error, CovergenError | OSError)
            reason = str(error) if known else internal_error(error)
            self.end(settings, "failed", reason)

    def end(self, settings: RepoConfig, status: Literal["skipped", "failed"], reason: str) -> None:
        name, journal = settings.name, self.journals.get(settings.name)
        log.info("%s: %s: %s", name, status, reason.split("\n")[0].replace("`", ""))
        bare = RepoResult(
            name=name,
            runner=settings.runner or "",
            root=settings.root,
            base_sha=self._context.checkout(settings.root).head,
            journal=str(journal.path) if journal and journal.path.exists() else None,
            spending=self._context.budget.spending(name),
        )
        self.results[name] = replace(self.results.get(name, bare), status=status, reason=reason)
        self.close(name)

    def hand_over(self, repo: Repo, result: RepoResult) -> None:
        context = self._context
        self.results[repo.name] = result
        if result.accepted and context.sweep_options.writes:
            self._to_write.append(repo)
        elif (
            result.accepted and context.sweep_options.opens_drafts and not context.budget.aborted_by
        ):
            self.undelivered.add(repo.name)
            checkout, pull_requests = context.checkout(repo.root), context.pull_requests(repo.root)
            delivery = Delivery(repo, self.journals[repo.name], checkout, pull_requests)
            self.results[repo.name] = delivery.deliver(context.pr_max_lines)
            if not delivery.failure:
                self.undelivered.remove(repo.name)
        self.close(repo.name)

    def in_order_of(self, repos: Sequence[RepoConfig]) -> list[RepoResult]:
        return [self.results[each.name] for each in repos if each.name in self.results]
