"""A codebase together with the workspaces in which its tests run."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from copy import copy
from functools import cached_property
from typing import Self

from covergen_core.api import Check, Environment
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.execution.steps import step
from covergen_core.execution.workspace.factory import Workspaces
from covergen_core.plugins import Plugins
from covergen_core.repo.codebase import Codebase, Files, Trees
from covergen_core.repo.pool import HarnessPool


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
        self._resources = _Resources(self, jobs or settings.jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.exit.close()

    @property
    def workspaces(self) -> Workspaces:
        return self._resources.workspaces

    @property
    def harnesses(self) -> HarnessPool:
        return self._resources.harnesses.lending_to(self)

    @property
    def toolchain(self) -> Sequence[Check]:
        """The adapter's own preflight checks."""
        return self._resources.toolchain

    def with_runners_of(self, earlier: Repo, edits: Files) -> Repo:
        """This repo, on the warm runners of an earlier one. `edits` is all that differs."""
        later = copy(self)
        later._resources = earlier._resources
        later.harnesses.follow(edits)
        return later

    def close_workspaces(self) -> None:
        """Close the workspaces. A later borrower gets a new one."""
        self.parsed.cache_clear()
        self._resources.close_workspaces()


class _Resources:
    """What a repo shares with the copies that are made of it."""

    def __init__(self, repo: Repo, jobs: int | None) -> None:
        self._repo, self._jobs = repo, jobs
        self.exit = ExitStack()

    @cached_property
    def workspaces(self) -> Workspaces:
        repo = self._repo
        return self.exit.enter_context(
            Workspaces(
                project=repo.project,
                tree=repo.tree,
                repo=repo.settings,
                config=repo.config,
                runner=repo.runner,
                environment=repo.call("environment") or Environment(),
                plugins=repo.plugins,
            )
        )

    @cached_property
    def harnesses(self) -> HarnessPool:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        jobs = self._jobs or (1 if self._repo.project.uses_services else cores or 1)
        jobs = min(jobs, self.workspaces.max_jobs or jobs)
        pool = HarnessPool(self._repo, self.workspaces, jobs, cold=self._repo.cold)
        self.exit.callback(pool.close)
        return pool

    @cached_property
    def toolchain(self) -> Sequence[Check]:
        with step("preflight"):
            return self._repo.call("preflight", shell=self.workspaces.shell()) or ()

    def close_workspaces(self) -> None:
        self.exit.close()
        vars(self).pop("harnesses", None)
        if "workspaces" in vars(self):
            self.exit.enter_context(self.workspaces)
