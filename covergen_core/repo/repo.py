"""One entry of the config, opened: its files, its adapter and its workspaces."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, Self

from covergen_core.api import Check, CovergenError, Environment, Project, SpecContext
from covergen_core.config.globs import matches
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.execution.environment.access_policy import (
    has_stock_image,
    is_foreign,
    uses_services,
)
from covergen_core.execution.state import StateDir
from covergen_core.execution.workspace.factory import Workspaces
from covergen_core.execution.workspace.file_tree import Tree, scan
from covergen_core.plugins import Plugins
from covergen_core.repo.harness import Files, Harness
from covergen_core.repo.pool import HarnessPool
from covergen_core.repo.toolbox import Toolbox
from covergen_core.syntax.document import ParsedDocument
from covergen_core.syntax.text import decode

_DOCUMENTS_KEPT = 128

Trees = dict[object, Tree]
"""Listings that the packages of a monorepo share, so that it is not walked once for each."""


class Repo:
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
        self.config = config
        self.settings = settings
        self.plugins = plugins
        self.name = settings.name
        self.root = settings.root
        self.cold = cold
        self.adapter = plugins.adapter(settings.runner or "")
        self.runner = self.adapter.runner
        self.language = plugins.named(
            "language", settings.language or self.runner.language, plugins.languages
        )
        self.tools = Toolbox([self.language, *plugins.languages.values()])
        self.state = StateDir(self.root, config.state_dir)
        self.tree = self._scan(()) if trees is None else self._shared_tree(trees)
        self.project, self.specs = self._survey()
        self.sources = frozenset(self.project.sources)
        self.edits: Files = {}
        """What the user has changed since the repo was opened, as far as it was told."""
        self._bytes: dict[str, bytes | None] = {}
        self.parsed = lru_cache(_DOCUMENTS_KEPT)(self.tools.parse)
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
        pool = HarnessPool(jobs, lambda worker: Harness(self, self.workspaces.open(worker)))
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
        self.edits, self._bytes = {**self.edits, **edits}, {}
        for harness in self.harnesses.made:
            harness.follow(edits)

    def rest(self) -> None:
        """Close the workspaces. Any that are borrowed later are made afresh."""
        self._exit.close()
        self.parsed.cache_clear()
        vars(self).pop("harnesses", None)
        if "workspaces" in vars(self):
            self._exit.enter_context(self.workspaces)

    def assume(self, files: Files) -> None:
        """From now on, read these paths as given. Workspaces hold them only when staged."""
        self._bytes.update(files)

    def call(self, hook: str, **arguments: object) -> Any:
        """Call one of the adapter's hooks that is about the project."""
        return self.adapter.call(hook, project=self.project, tools=self.tools, **arguments)

    def spec_context(self, source: str, spec: str) -> SpecContext:
        return self.call("spec_context", source=source, spec=spec) or SpecContext()

    def read(self, path: str) -> bytes | None:
        """The user's file as it was when first read, so that later edits can be told."""
        if path not in self._bytes:
            self._bytes[path] = self.peek(path)
        return self._bytes[path]

    def peek(self, path: str) -> bytes | None:
        """Like `read`, but keeps nothing: for passes over every file."""
        if path in self._bytes:
            return self._bytes[path]
        try:
            return (self.root / path).read_bytes()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None

    def text(self, path: str) -> str:
        return decode(self.peek(path) or b"")

    def document(self, path: str) -> ParsedDocument:
        return self.parsed(path, self.read(path) or b"")

    def is_spec_path(self, path: str) -> bool:
        return path in self.specs or matches(self.project.from_cwd(path), self.runner.specs)

    def _scan(self, other_cwds: Sequence[str]) -> Tree:
        return scan(
            self.root,
            cwd=self.settings.cwd,
            runner=self.runner,
            all_runners=[adapter.runner for adapter in self.plugins.adapters.values()],
            extensions=self.language.extensions,
            copy_ignored=self.settings.copy_ignored,
            state_dir=self.config.state_dir,
            other_cwds=other_cwds,
        )

    def _shared_tree(self, trees: Trees) -> Tree:
        def kind(repo: RepoConfig) -> object:
            return repo.root, repo.runner, repo.language, tuple(repo.copy_ignored)

        if (own := kind(self.settings)) not in trees:
            trees[own] = self._scan([each.cwd for each in self.config.repos if kind(each) == own])
        return trees[own]

    def _survey(self) -> tuple[Project, tuple[str, ...]]:
        settings, runner = self.settings, self.runner
        if not (self.root / settings.cwd).is_dir():
            raise CovergenError(
                f"{self.root / settings.cwd} is not a folder.",
                f"Correct `root` or `cwd` of the repo '{self.name}'.",
            )
        project = Project(
            name=self.name,
            root=self.root,
            cwd=settings.cwd,
            files=tuple(self.tree.files),
            options=settings.runner_options,
            uses_services=uses_services(settings),
            foreign_toolchain=is_foreign(settings, self.config),
            stock_image=has_stock_image(settings, self.config),
        )
        prefix = "" if project.from_root(".") == "." else f"{project.from_root('.')}/"
        local = {
            path: path[len(prefix) :]
            for path in project.files
            if path.startswith(prefix)
            and path.endswith(self.language.extensions)
            and path not in self.tree.ignored
        }
        specs = self.adapter.call("find_specs", project=project, tools=self.tools)
        if specs is None:
            specs = [path for path, name in local.items() if matches(name, runner.specs)]
        left_out = (*runner.specs, *runner.not_sources, *settings.exclude)
        not_sources = () if runner.inline_specs else frozenset(specs)
        within = self.adapter.scope(project.folder, project.options)
        sources = tuple(
            path
            for path, name in local.items()
            if matches(name, settings.sources or runner.sources)
            and matches(name, within)
            and not matches(name, left_out)
            and path not in not_sources
        )
        return replace(project, sources=sources), tuple(sorted(specs))
