"""What the repos of one sweep or merge share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from covergen_core.config.schema import Config, RepoConfig
from covergen_core.gate.judge import Gate
from covergen_core.loop.budget import Budget
from covergen_core.loop.job import Job
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.repo import Repo
from covergen_core.sweep.deliver.open_pull_requests import OpenPullRequests
from covergen_core.sweep.distributed.shards import Shard
from covergen_core.sweep.plan.planner import Order
from covergen_core.sweep.state.checkout import Checkout
from covergen_core.sweep.state.journal import ProjectFlags
from covergen_core.sweep.state.journal_store import JournalStore


@dataclass(frozen=True, kw_only=True)
class SweepOptions:
    """What the command line asks for."""

    job: Job = field(default_factory=Job)
    order: Order = "value"
    changed_since: str | None = None
    pr: bool = False
    pr_max_lines: int | None = None
    shard: Shard | None = None
    retry_failed: bool = False
    dry_run: bool = False
    origin: ProjectFlags = field(default_factory=ProjectFlags)

    @property
    def writes(self) -> bool:
        return not (self.pr or self.shard or self.dry_run)

    @property
    def opens_drafts(self) -> bool:
        return self.pr and not (self.shard or self.dry_run)


class SweepContext:
    def __init__(
        self,
        config: Config,
        open_repo: Callable[[RepoConfig], Repo],
        sweep_options: SweepOptions,
        budget: Budget,
        journal_store: JournalStore,
    ) -> None:
        self.config, self.open_repo = config, open_repo
        self.sweep_options, self.budget, self.journal_store = sweep_options, budget, journal_store
        self.checkout: Callable[[Path], Checkout] = cache(Checkout)
        self.make_gate: Callable[[Repo, Baseline], Gate] = Gate
        self._pull_requests: dict[str, OpenPullRequests] = {}

    @property
    def pr_max_lines(self) -> int:
        asked = self.sweep_options.pr_max_lines
        return self.config.sweep.pr_max_lines if asked is None else asked

    def pull_requests(self, root: Path) -> OpenPullRequests:
        remote = self.checkout(root).remote
        if remote.url not in self._pull_requests:
            self._pull_requests[remote.url] = OpenPullRequests(
                remote, self.config.sweep.max_open_prs
            )
        return self._pull_requests[remote.url]
