"""Makes the workspaces of one repo, each in the chosen sandbox."""

from __future__ import annotations

import itertools
import logging
import os
import threading
from contextlib import ExitStack
from dataclasses import replace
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
from covergen_core.execution import diagnosis, files, host
from covergen_core.execution.bench import Bench
from covergen_core.execution.copying import copy_tree, link_dependencies
from covergen_core.execution.limits import Limits
from covergen_core.execution.process import raise_if_stopped
from covergen_core.execution.secrets import Redactor, is_secret_file
from covergen_core.execution.shell import EnclosedShell
from covergen_core.execution.state import RunFolder, user_cache
from covergen_core.execution.tree import Tree, cache_names
from covergen_core.execution.variables import command_variables, given_variables
from covergen_core.execution.workspace import Folders, ManagedWorkspace
from covergen_core.plugins import Plugins

log = logging.getLogger(__name__)


def is_foreign(repo: RepoConfig, config: Config) -> bool:
    """Whether commands will run in a container: the value for `Project.foreign_toolchain`."""
    if repo.workspace == "in-place":
        return repo.container_root is not None
    return config.sandbox == "docker" or (config.sandbox == "auto" and bool(config.docker.image))


def uses_services(repo: RepoConfig) -> bool:
    """The value for `Project.uses_services`."""
    return repo.network or bool(repo.allow_sockets) or repo.workspace == "in-place"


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
        self._project, self._tree, self._repo, self._config = project, tree, repo, config
        self._runner, self._environment, self._plugins = runner, environment, plugins
        self._in_place = repo.workspace == "in-place"
        self.max_jobs: int | None = 1 if self._in_place else None
        self._given = given_variables(repo, config.folder)
        self.redact = Redactor(self._given)
        self._limits = Limits.from_environment()
        self._cleanup = ExitStack()
        self._lock = threading.RLock()
        self._numbers = itertools.count()
        self._run_folder: RunFolder | None = None
        self._shell: Shell | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._run_folder = self._shell = None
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
        log.warning("bubblewrap is not usable here, so tests run in a copy with no sandbox.")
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
        for socket in self._sockets:
            if not socket.exists():
                fix = "Start the service, or correct `allow_sockets`."
                checks.append(Check("allow_sockets", False, f"{socket} is not there", fix, True))
        return checks

    def shell(self) -> Shell:
        """Runs commands on the user's own tree, read-only where the sandbox can see to that."""
        with self._lock, files.explained("prepare the sandbox"):
            if self._shell is None:
                folder = self._new_folder()
                folders = self._folders(folder)
                shell = self._enclose(self._plan(folder, folders, None), folders, 0, self._cleanup)
                self._shell = replace(
                    shell, variables={**shell.variables, **host.facts()["looking"]}
                )
            return self._shell

    def open(self, worker: int) -> ManagedWorkspace:
        """A new workspace, after its `setup`. It is closed with us at the latest."""
        raise_if_stopped()
        with ExitStack() as cleanup, files.explained("make a workspace"):
            folder = self._new_folder()
            cleanup.callback(files.discard, folder)
            folders = self._folders(folder)
            bench = self._bench(folder, cleanup)
            shell = self._enclose(self._plan(folder, folders, bench.root), folders, worker, cleanup)
            bench.adopt()
            workspace = ManagedWorkspace(self._project, bench, shell, folders, cleanup.pop_all())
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
    def _variables(self) -> dict[str, str]:
        return command_variables(self._environment, self._given, foreign=self._sandbox.foreign)

    @cached_property
    def _sockets(self) -> tuple[Path, ...]:
        names = map(os.path.expanduser, self._repo.allow_sockets)
        return tuple(Path(os.path.abspath(self._config.folder / name)) for name in names)

    def _new_folder(self) -> Path:
        if not self._usable.ok and not self._usable.warning:
            problem = f"The {self.sandbox_name} sandbox does not work here: {self._usable.detail}"
            raise CovergenError(problem, self._usable.fix)
        with self._lock:
            if self._run_folder is None:
                self._run_folder = RunFolder(self._tree.root)
                self._cleanup.callback(self._run_folder.close)
            folder = self._run_folder.path / str(next(self._numbers))
        (folder / "private").mkdir(parents=True)
        (folder / "installed").symlink_to(self._tree.root)
        return folder

    def _folders(self, folder: Path) -> Folders:
        # What a container's tools build is of no use to this machine's.
        kind = "container" if self._sandbox.foreign else "host"
        cache = user_cache() / "runners" / f"{self._runner.name}-{kind}"
        return Folders.make(folder, cache, foreign=self._sandbox.foreign)

    def _bench(self, folder: Path, cleanup: ExitStack) -> Bench:
        copy = folder / "tree" / (self._tree.root.name or "root")
        copy_tree(self._tree, copy)
        link_dependencies(self._tree, copy, folder / "installed")
        return Bench(self._tree, copy, cache_names([self._runner]))

    def _plan(self, folder: Path, folders: Folders, copy: Path | None) -> SandboxPlan:
        root = self._tree.root
        left_out = (root / path for path in self._tree.left_out)
        secrets = [file for file in left_out if is_secret_file(file.name)]
        if self._repo.env_file:
            secrets.append(self._config.folder / self._repo.env_file)
        secrets += self._config.folder.glob(".env*")
        return SandboxPlan(
            original=root,
            copy=copy,
            private=folder / "private",
            writable=folders.all,
            readable=self._readable,
            dependencies=self._tree.dependencies,
            installed=folder / "installed",
            secrets=tuple(file.absolute() for file in secrets),
            network=self._repo.network,
            sockets=self._sockets,
            image=self._config.docker.image or self._environment.image,
            container_root=self._repo.container_root,
        )

    @cached_property
    def _readable(self) -> tuple[Path, ...]:
        if self._sandbox.foreign:
            return self._environment.readable
        root, repo = self._tree.root, self._repo
        linked = [(root / path).resolve() for path in (*self._tree.links, *self._tree.dependencies)]
        commands = [repo.command_prefix, *repo.validate_commands, *repo.setup, *repo.teardown]
        commands.append(self._project.options.get("command") or [])
        return (
            *self._environment.readable,
            *host.tool_folders(self._variables),
            *host.named_by(commands),
            *(path for path in linked if not is_secret_file(path.name)),
        )

    def _enclose(
        self, plan: SandboxPlan, folders: Folders, worker: int, cleanup: ExitStack
    ) -> EnclosedShell:
        enclosure: Enclosure = self._sandbox.enclose(plan)
        cleanup.callback(enclosure.close)
        own = {"HOME": str(folders.home), "TMPDIR": str(folders.tmp)}
        return EnclosedShell(
            enclosure=enclosure,
            root=plan.copy or plan.original,
            cwd=self._project.cwd,
            prefix=() if self._in_place else tuple(self._repo.command_prefix),
            variables={**own, **self._variables, "COVERGEN_WORKER": str(worker)},
            limits=self._limits,
        )
