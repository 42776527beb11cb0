"""Sweeps many repos under one budget, the most valuable targets first."""

from __future__ import annotations

import heapq
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from covergen_core.config.schema import RepoConfig
from covergen_core.execution.process.spawn import Interrupted, resume
from covergen_core.repo.repo import Repo
from covergen_core.sweep.context import SweepContext
from covergen_core.sweep.deliver.outcomes import Outcomes
from covergen_core.sweep.repo_sweep import RepoSweep
from covergen_core.sweep.state.journal import Journal

log = logging.getLogger(__name__)

_KEPT_WARM = 3
_WORTH_STAYING = 0.25
"""Changing repos costs time. Where only time is short, a repo keeps its turn down to this share."""


class Sweeper:
    def __init__(self, context: SweepContext, outcomes: Outcomes) -> None:
        self._context, self._outcomes = context, outcomes
        self._sweep_options, self._budget = context.sweep_options, context.budget
        self._active: dict[str, RepoSweep] = {}
        self._warm: list[Repo] = []

    def sweep(
        self,
        repos: Sequence[RepoConfig],
        before_spending: Callable[[Sequence[Repo]], None] = lambda repos: None,
    ) -> None:
        try:
            for settings in repos:
                if not self._budget.aborted_by:
                    with self._outcomes.guarding(settings):
                        self._survey(settings)
            if not self._budget.aborted_by:
                before_spending([each.repo for each in self._active.values() if each.pending])
                self._spend()
        except Interrupted:
            self._budget.aborted_by = self._budget.aborted_by or "SIGINT"
        for sweep in sorted(self._active.values(), key=lambda each: not each.has_begun):
            with suppress(Interrupted):
                self._finish(sweep)
        if self._budget.aborted_by:
            resume()
            for settings in (each for each in repos if each.name not in self._outcomes.results):
                self._outcomes.end(settings, "skipped", self._why_not_reached())
        if self._budget.aborted_by or self._budget.fatal:
            log.warning("To go on from here, run the same command with --resume.")
        else:
            self._context.journal_store.close()

    def _survey(self, settings: RepoConfig) -> None:
        context, outcomes, job = self._context, self._outcomes, self._sweep_options.job
        repo = outcomes.open(settings)
        earlier = context.journal_store.earlier(settings.root, settings.name)
        for _, reply in earlier.record.replies if earlier else ():
            self._budget.spend(repo.name, reply)
        if earlier and self._is_done(earlier, repo) and earlier.record.result:
            outcomes.journals[repo.name] = earlier
            return outcomes.hand_over(repo, earlier.record.result)
        if ref := self._sweep_options.changed_since:
            lines = context.checkout(repo.root).changes(ref).lines(repo.sources.__contains__)
            if not any(lines.values()):
                return outcomes.end(settings, "skipped", f"no source changed since `{ref}`")
            job = replace(job, only_lines=lines)
        if self._sweep_options.pr and not (
            pull_requests := context.pull_requests(repo.root)
        ).has_room(repo.name):
            return outcomes.end(settings, "skipped", pull_requests.why_full)
        if not (earlier or self._budget.allows_more()):
            return outcomes.end(settings, "skipped", self._why_not_reached())
        journal = outcomes.begin_journal(
            settings, replies=earlier.record.replies if earlier else ()
        )
        self._keep_warm(repo)
        sweep = RepoSweep(repo, journal, context, job)
        sweep.restore(earlier.record if earlier else journal.record)
        self._active[repo.name] = sweep
        if not sweep.pending:
            self._finish(sweep)
        return None

    def _is_done(self, earlier: Journal, repo: Repo) -> bool:
        record = earlier.record
        if record.branches and self._sweep_options.opens_drafts:
            return True
        on_this_commit = record.base_sha == self._context.checkout(repo.root).head
        # Specs that were written or edited since are measured afresh.
        return record.complete and on_this_commit and not earlier.edited_specs(repo.root)

    def _spend(self) -> None:
        queue = [(-each.best, at, each) for at, each in enumerate(self._active.values())]
        heapq.heapify(queue)
        waiting: list[tuple[float, int, RepoSweep]] = []
        share = 1.0 if self._budget.counts_tokens else _WORTH_STAYING
        while queue and self._budget.allows_more():
            worth, at, sweep = heapq.heappop(queue)
            repo = sweep.repo
            if self._sweep_options.opens_drafts and not self._context.pull_requests(
                repo.root
            ).reserve(repo.name):
                waiting.append((worth, at, sweep))  # A repo ahead of it may end with no draft.
                continue
            with self._outcomes.guarding(repo.settings):
                self._keep_warm(repo)
                sweep.work_on(down_to=-queue[0][0] * share if queue else 0.0)
            if sweep.pending and repo.name not in self._outcomes.results:
                heapq.heappush(queue, (-sweep.best, at, sweep))
            else:
                self._finish(sweep)
                while waiting:
                    heapq.heappush(queue, waiting.pop())

    def _finish(self, sweep: RepoSweep) -> None:
        repo, outcomes = sweep.repo, self._outcomes
        del self._active[repo.name]
        with outcomes.guarding(repo.settings):
            if sweep.pending and not sweep.has_begun:
                outcomes.end(repo.settings, "skipped", self._why_not_reached(repo))
            elif repo.name not in outcomes.results:
                self._keep_warm(repo)
                outcomes.hand_over(repo, sweep.finish())
        self._warm = [each for each in self._warm if each is not repo]
        if self._sweep_options.opens_drafts:
            self._context.pull_requests(repo.root).release(repo.name)

    def _why_not_reached(self, repo: Repo | None = None) -> str:
        if self._budget.aborted_by:
            return f"{self._budget.aborted_by} came before its turn"
        if repo and not self._budget.ceiling_hit:
            return self._context.pull_requests(repo.root).why_full
        return f"the ceiling on {self._budget.ceiling_hit} was reached before its turn"

    def _keep_warm(self, repo: Repo) -> None:
        """Only a few repos keep their workspaces. One that works in place shares with none."""
        others = [each for each in self._warm if each is not repo]
        in_place = any(each.settings.workspace == "in-place" for each in (repo, *others))
        while len(others) >= (1 if in_place else _KEPT_WARM):
            others.pop(0).close_workspaces()
        self._warm = [*others, repo]
