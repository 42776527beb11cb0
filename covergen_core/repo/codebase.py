"""One entry of the config, for reading: its settings, files, language and adapter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

from covergen_core.api import CovergenError, Project, SpecContext
from covergen_core.config.globs import matches
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.execution.environment.access_policy import (
    has_stock_image,
    is_foreign,
    uses_services,
)
from covergen_core.execution.state import StateDir
from covergen_core.execution.workspace.file_tree import Tree, scan
from covergen_core.plugins import Plugins
from covergen_core.repo.toolbox import Toolbox
from covergen_core.syntax.document import ParsedDocument, parse
from covergen_core.syntax.text import decode

_DOCUMENTS_KEPT = 128

Files = Mapping[str, bytes | None]
"""How a workspace differs from the user's tree. None is a file that is absent."""

Trees = dict[object, Tree]
"""Listings that the packages of a monorepo share, so that it is not walked once for each."""


class Codebase:
    """It never changes, and starts no test. For that, take a `Repo` or a `Harness`."""

    def __init__(
        self,
        config: Config,
        settings: RepoConfig,
        plugins: Plugins,
        trees: Trees | None = None,
    ) -> None:
        self.config = config
        self.settings = settings
        self.plugins = plugins
        self.name = settings.name
        self.root = settings.root
        self.adapter = plugins.adapter(settings.runner or "")
        self.runner = self.adapter.configured(settings.language, settings.runner_options)
        self.language = plugins.named(
            "language", settings.language or self.runner.language, plugins.languages
        )
        self.tools = Toolbox([self.language, *plugins.languages.values()])
        self.state = StateDir(self.root, config.state_dir)
        self.tree = self._scan(()) if trees is None else self._shared_tree(trees)
        self.project, self.specs = self._survey()
        self.sources = frozenset(self.project.sources)
        self._bytes: dict[str, bytes | None] = {}
        self.parsed = lru_cache(_DOCUMENTS_KEPT)(self._parse)

    def with_files(self, files: Files) -> Self:
        """A copy that reads these paths as given. Workspaces hold them only when staged."""
        for path in files:
            self.read(path)  # Cache the user's bytes before a run in place replaces them.
        other = copy(self)
        other._bytes = {**self._bytes, **files}
        return other

    def with_settings(self, **changes: object) -> Self:
        other = copy(self)
        other.settings = self.settings.model_copy(update=changes)
        return other

    def call(self, hook: str, **arguments: object) -> Any:
        """Call one of the adapter's hooks that is about the project."""
        return self.adapter.call(hook, project=self.project, tools=self.tools, **arguments)

    def spec_context(self, source: str, spec: str) -> SpecContext:
        return self.call("spec_context", source=source, spec=spec) or SpecContext()

    def read(self, path: str) -> bytes | None:
        """The user's file as it was when first read, so that later edits can be detected."""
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

    def _parse(self, path: str, text: str | bytes) -> ParsedDocument:
        """A runner may take cases from prose or data, in which no code can be read."""
        if self.tools.language_of(path):
            return self.tools.parse(path, text)
        return parse(self.language, path, "")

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
            # A runner that its options describe may leave out other files in each repo.
            options = str(repo.runner_options) if self.adapter.has("configure") else ""
            return repo.root, repo.runner, repo.language, tuple(repo.copy_ignored), options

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
            language=self.language.name,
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
        not_sources = frozenset(specs)
        if runner.inline_specs:
            found = self.adapter.call("find_test_code", project=project, tools=self.tools)
            not_sources = frozenset(found or ())
        within = self.adapter.scope(project.folder, project.options)
        sources = tuple(
            path
            for path, name in local.items()
            if matches(name, settings.sources or runner.sources)
            and matches(name, within)
            and not matches(name, left_out)
            and path not in not_sources
        )
        return replace(project, sources=sources), tuple(sorted({*specs, *not_sources}))
