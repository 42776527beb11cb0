"""A codebase together with the workspaces in which its tests run."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Self

from covergen_core.api import Check, Environment
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.execution.workspace.factory import Workspaces
from covergen_core.plugins import Plugins
from covergen_core.repo.codebase import Codebase, Files, Trees
from covergen_core.repo.harness import Harness
from covergen_core.repo.pool import HarnessPool
from covergen_core.repo.turns import Turns


class Repo(Codebase):
    """Opening one is cheap: workspaces are made when first borrowed, and end with the `with`."""

    def __init__(
        self,
        config: Config,
        settings: RepoConfig,
        plugins: Plugins,
        *,
        jobs: int | None = None,
        cold: bool = False,
        trees: Trees | None = None,
    ) -> None:
        super().__init__(config, settings, plugins, trees)
        self.cold = cold
        self._edits: Files = {}
        self._wanted_jobs = jobs or settings.jobs
        self._exit = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._exit.close()

    @cached_property
    def workspaces(self) -> Workspaces:
        return self._exit.enter_context(
            Workspaces(
                project=self.project,
                tree=self.tree,
                repo=self.settings,
                config=self.config,
                runner=self.runner,
                environment=self.call("environment") or Environment(),
                plugins=self.plugins,
            )
        )

    @cached_property
    def harnesses(self) -> HarnessPool:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        jobs = self._wanted_jobs or (1 if self.project.uses_services else cores or 1)
        jobs = min(jobs, self.workspaces.max_jobs or jobs)
        pool = HarnessPool(jobs, self._new_harness)
        self._exit.callback(pool.close)
        return pool

    @cached_property
    def toolchain(self) -> Sequence[Check]:
        """The adapter's own preflight checks."""
        return self.call("preflight", shell=self.workspaces.shell()) or ()

    def follow(self, fresh: Repo, edits: Files) -> None:
        """Keep the runners warm, but see the tree as `fresh` does. `edits` is all that differs."""
        self.settings, self.tree, self.project = fresh.settings, fresh.tree, fresh.project
        self.specs, self.sources = fresh.specs, fresh.sources
        self._edits, self._bytes = {**self._edits, **edits}, {}
        for harness in self.harnesses.made:
            harness.follow(edits)

    def rest(self) -> None:
        """Close the workspaces. Any that are borrowed later are made afresh."""
        self._exit.close()
        self.parsed.cache_clear()
        vars(self).pop("harnesses", None)
        if "workspaces" in vars(self):
            self._exit.enter_context(self.workspaces)

    def _new_harness(self, worker: int, turns: Turns) -> Harness:
        harness = Harness(self, self.workspaces, worker, turns, cold=self.cold)
        if self._edits:
            harness.follow(self._edits)
        return harness
