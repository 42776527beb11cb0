"""Makes the workspaces of one repo, each in the chosen sandbox."""

from __future__ import annotations

import itertools
import logging
import os
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from covergen_core.api import (
    Check,
    CovergenError,
    Enclosure,
    Environment,
    Project,
    Runner,
    Sandbox,
    SandboxPlan,
    Shell,
)
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.execution import files
from covergen_core.execution.environment import access_policy, host
from covergen_core.execution.environment.access_policy import is_foreign, uses_services
from covergen_core.execution.environment.api_keys import model_keys, without_keys
from covergen_core.execution.environment.redaction import RepoRedactor
from covergen_core.execution.environment.variables import command_variables, given_variables
from covergen_core.execution.process.limits import Limits
from covergen_core.execution.process.spawn import raise_if_stopped
from covergen_core.execution.sandboxes.container_exec import PrefixEnclosure
from covergen_core.execution.sandboxes.local import HOW_TO_ISOLATE
from covergen_core.execution.state import StateDir, run_folder, user_cache
from covergen_core.execution.workspace import diagnosis
from covergen_core.execution.workspace.copy_tree import copy_tree, link_dependencies
from covergen_core.execution.workspace.file_tree import Tree, cache_names
from covergen_core.execution.workspace.in_place import InPlaceCopy, claimed
from covergen_core.execution.workspace.managed import Folders, ManagedWorkspace
from covergen_core.execution.workspace.overlay import OverlayCopy
from covergen_core.execution.workspace.private_repository import make_repository, needs_repository
from covergen_core.execution.workspace.shell import EnclosedShell
from covergen_core.execution.workspace.working_copy import WorkingCopy
from covergen_core.plugins import Plugins

log = logging.getLogger(__name__)

_LONGEST_TMPDIR = 48
"""Tests make sockets under it, and a socket's whole path must fit in 104 bytes."""


@dataclass(frozen=True)
class _Site:
    """The folders of one workspace or shell."""

    folder: Path
    folders: Folders


class Workspaces:
    """Touches nothing until it is asked for a shell or a workspace."""

    def __init__(
        self,
        *,
        project: Project,
        tree: Tree,
        repo: RepoConfig,
        config: Config,
        runner: Runner,
        environment: Environment,
        plugins: Plugins,
    ) -> None:
        self._project, self._scanned, self._repo, self._config = project, tree, repo, config
        self._runner, self._environment, self._plugins = runner, environment, plugins
        self._in_place = repo.workspace == "in-place"
        self.max_jobs: int | None = 1 if self._in_place else None
        self._behind_prefix = self._in_place and bool(repo.command_prefix)
        self._root, self._state = tree.root, StateDir(tree.root, config.state_dir)
        self._claim = self._state.path
        _check_in_place(repo, config)
        keys = model_keys(config)
        given = without_keys(given_variables(repo, config.folder), keys) | repo.env
        self.given_environment = dict(sorted(given.items()))
        """What `env`, `env_file` and `pass_env` give."""
        self.redact = RepoRedactor(
            self.given_environment | keys, tree, repo, config.folder, project.sources
        )
        self._limits = Limits.from_environment()
        self._cleanup = ExitStack()
        self._lock = threading.RLock()
        self._numbers = itertools.count()
        self._run_folder: Path | None = None
        self._short_folder: Path | None = None
        self._shell: Shell | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._run_folder = self._short_folder = self._shell = None
        self._cleanup.close()

    @cached_property
    def sandbox_name(self) -> str:
        if self._in_place:
            return "local"
        if self._config.sandbox != "auto":
            return self._config.sandbox
        if self._config.docker.image:
            return "docker"
        if self._named("bubblewrap").check().ok:
            return "bubblewrap"
        log.warning("Tests run in a copy with no sandbox. %s", HOW_TO_ISOLATE)
        return "local"

    def checks(self) -> list[Check]:
        checks = [self._usable]
        if self._in_place:
            detail = "mutants are written into your live files, and no sandbox applies"
            fix = "Do not edit or serve this tree during a run. A killed run is undone by the next."
            checks.append(Check("workspace", False, detail, fix, warning=True))
        if self._repo.network or self._repo.allow_sockets:
            detail = "mutants and generated tests will reach the services that the suite uses"
            fix = "Point the suite at services whose data you can lose."
            checks.append(Check("services", False, detail, fix, warning=True))
        for socket in access_policy.sockets(self._repo, self._config):
            if not socket.exists():
                fix = "Start the service, or correct `allow_sockets`."
                checks.append(Check("allow_sockets", False, f"{socket} is not there", fix, True))
        return checks

    def shell(self) -> Shell:
        """Runs commands on the user's own tree, read-only where the sandbox can see to that."""
        with self._lock, files.explained("prepare the sandbox"):
            if self._shell is None:
                self._shell = self._shell_in(self._new_site(), None, 0, self._cleanup)
            return self._shell

    def open(self, worker: int) -> ManagedWorkspace:
        """A new workspace, after its `setup`. Closing the factory closes it too."""
        raise_if_stopped()
        with ExitStack() as cleanup, files.explained("make a workspace"):
            site = self._new_site()
            cleanup.callback(files.discard, site.folder)
            cleanup.callback(files.discard, site.folders.tmp)
            copy = self._copy(site.folder)
            cleanup.callback(copy.close)
            if self._needs_repository:
                copy.add_repository(self._private_repository(site.folder.parent / "git"))
            shell = self._shell_in(site, copy, worker, cleanup)
            copy.adopt()
            workspace = ManagedWorkspace(
                self._project, copy, shell, site.folders, cleanup.pop_all()
            )
            cleanup.callback(workspace.close)
            workspace.set_up(self._repo.setup, self._repo.teardown, self.redact)
            self._cleanup.push(cleanup.pop_all())
        return workspace

    def explain_failure(self, output: str) -> str | None:
        """The setting that a suite most likely lacks, when it fails only in the workspace."""
        isolated = self.sandbox_name != "local"
        return diagnosis.explain(
            output, tree=self._tree, repo=self._repo, passed=self._variables, isolated=isolated
        )

    def looks_like_outage(self, output: str) -> bool:
        """Whether a service that the suite was given is down. With none given, it never is."""
        return uses_services(self._repo) and diagnosis.looks_like_outage(output)

    def _named(self, name: str) -> Sandbox:
        sandbox: Sandbox = self._plugins.named("sandbox", name, self._plugins.provided("sandboxes"))
        return sandbox

    @cached_property
    def _sandbox(self) -> Sandbox:
        return self._named(self.sandbox_name)

    @cached_property
    def _usable(self) -> Check:
        return self._sandbox.check()

    @cached_property
    def _foreign(self) -> bool:
        return is_foreign(self._repo, self._config) if self._in_place else self._sandbox.foreign

    @cached_property
    def _variables(self) -> dict[str, str]:
        return command_variables(self._environment, self.given_environment, foreign=self._foreign)

    @cached_property
    def _tree(self) -> Tree:
        return access_policy.with_tools(self._scanned, self._variables)

    @cached_property
    def _readable(self) -> tuple[Path, ...]:
        if self._foreign:
            return self._environment.readable
        return access_policy.readable(
            self._project, self._tree, self._repo, self._environment, self._variables
        )

    @cached_property
    def _needs_repository(self) -> bool:
        asked = self._repo.copy_ignored
        return not self._in_place and needs_repository(self._project, self._tree, asked)

    def _private_repository(self, folder: Path) -> Path:
        with self._lock:
            if not folder.exists():
                unfinished = folder.with_suffix(".new")
                files.remove(unfinished)
                make_repository(self._tree, unfinished)
                unfinished.rename(folder)
        return folder

    def _tmp_for(self, folder: Path) -> Path:
        if self._behind_prefix or len(os.fsencode(folder / "tmp")) <= _LONGEST_TMPDIR:
            return folder / "tmp"
        with self._lock:
            if self._short_folder is None:
                self._short_folder = self._cleanup.enter_context(run_folder(self._root, short=True))
            return self._short_folder / folder.name

    def _new_site(self) -> _Site:
        if not self._usable.ok and not self._usable.warning:
            problem = f"The {self.sandbox_name} sandbox does not work here: {self._usable.detail}"
            raise CovergenError(problem, self._usable.fix)
        with self._lock:
            if self._run_folder is None:
                self._run_folder = self._cleanup.enter_context(run_folder(self._root))
                if self._in_place:
                    self._claim = self._cleanup.enter_context(claimed(self._root, self._state))
            folder = self._run_folder / str(next(self._numbers))
        (folder / "private").mkdir(parents=True)
        (folder / "installed").symlink_to(self._root)
        if self._behind_prefix:
            parent, cache = self._claim / folder.name, self._state.path / "runners"
        else:
            parent, cache = folder, user_cache() / "runners"
            cache.mkdir(mode=0o700, exist_ok=True)
        # What a container's tools build is of no use to this machine's.
        cache /= f"{self._runner.name}-{'container' if self._foreign else 'host'}"
        folders = Folders.make(parent, self._tmp_for(parent), cache, foreign=self._foreign)
        return _Site(folder, folders)

    def _copy(self, folder: Path) -> WorkingCopy:
        tree, caches = self._tree, cache_names([self._runner])
        if self._in_place:
            return InPlaceCopy(tree, folder / "backup", caches, self._state)
        if self.sandbox_name == "bubblewrap":
            state = os.path.relpath(self._state.path, self._root)
            packages = sum(each.root == self._repo.root for each in self._config.repos)
            if overlay := OverlayCopy.mount(tree, folder, caches, state, self._limits, packages):
                return overlay
        copy = folder / "tree" / (self._root.name or "root")
        copy_tree(tree, copy)
        link_dependencies(tree, copy, folder / "installed")
        return WorkingCopy(tree, copy, caches)

    def _enclosure(self, site: _Site, copy: Path | None) -> Enclosure:
        repo = self._repo
        if self._behind_prefix:
            return PrefixEnclosure(
                root=(repo.container_root or str(self._root)).rstrip("/"),
                prefix=tuple(repo.command_prefix),
                original=self._root,
                cwd=self._project.cwd,
                leases=self._claim,
                given=self.given_environment,
            )
        plan = SandboxPlan(
            original=self._root,
            copy=copy,
            private=site.folder / "private",
            writable=site.folders.all,
            readable=self._readable,
            dependencies=self._tree.dependencies,
            installed=site.folder / "installed",
            secrets=access_policy.secrets(self._tree, repo, self._config),
            network=repo.network,
            sockets=access_policy.sockets(repo, self._config),
            image=self._config.docker.image or self._environment.image,
            container_root=repo.container_root,
        )
        return self._sandbox.enclose(plan)

    def _shell_in(
        self, site: _Site, copy: WorkingCopy | None, worker: int, cleanup: ExitStack
    ) -> EnclosedShell:
        enclosure = self._enclosure(site, copy.root if copy else None)
        cleanup.callback(enclosure.close)
        variables = {"HOME": str(site.folders.home), "TMPDIR": str(site.folders.tmp)}
        for name, folder in self._environment.cached.items():
            variables[name] = str(site.folders.cache / folder)
        if copy is None:
            variables |= host.facts()["looking"] | self._variables
        else:
            enclosure = copy.around(enclosure)
            moved = enclosure.root != str(self._root)
            root = copy.root if moved else self._root
            variables |= access_policy.into_copy(self._variables, self._root, root)
        return EnclosedShell(
            enclosure=enclosure,
            root=copy.root if copy else self._root,
            cwd=self._project.cwd,
            prefix=() if self._behind_prefix else tuple(self._repo.command_prefix),
            variables={**variables, "COVERGEN_WORKER": str(worker)},
            limits=self._limits,
        )


def _check_in_place(repo: RepoConfig, config: Config) -> None:
    if repo.container_root is not None and not repo.container_root.startswith("/"):
        raise CovergenError("`container_root` is not an absolute path.", "Give one, such as /app.")
    if repo.workspace != "in-place":
        return
    if config.sandbox not in ("auto", "local"):
        raise CovergenError(
            f"The {config.sandbox} sandbox cannot hold {repo.name}, which works in place.",
            "Use --sandbox auto, which sandboxes only the other repos, or remove `workspace`.",
        )
    if repo.container_root and not repo.command_prefix:
        raise CovergenError(
            "`container_root` is set, but no `command_prefix` leads into a container.",
            "Add one, such as [docker, compose, exec, -T, app], or remove `container_root`.",
        )
    state = Path(os.path.normpath(repo.root / config.state_dir))
    if repo.command_prefix and not state.is_relative_to(os.path.normpath(repo.root)):
        raise CovergenError(
            "In place, reports cross the prefix through `state_dir`, which is outside the root.",
            "Set `state_dir` to a folder inside the root.",
        )
