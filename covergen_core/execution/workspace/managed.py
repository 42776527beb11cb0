"""One worker's workspace: a working copy, and a shell in a sandbox around it."""

from __future__ import annotations

import hashlib
import logging
import os
import shlex
import shutil
import tempfile
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from covergen_core.api import Channel, Completed, CovergenError, Project
from covergen_core.execution import files
from covergen_core.execution.environment.secrets import Redactor
from covergen_core.execution.process.channel import ProcessChannel
from covergen_core.execution.process.spawn import raise_if_stopped
from covergen_core.execution.workspace.shell import EnclosedShell
from covergen_core.execution.workspace.working_copy import WorkingCopy

log = logging.getLogger(__name__)

_KEPT_OUTS = 256
_SETUP_TIMEOUT = 1800.0
_TEARDOWN_TIMEOUT = 120.0


@dataclass(frozen=True)
class Folders:
    """A workspace's writable folders outside the tree."""

    scratch: Path
    home: Path
    tmp: Path
    cache: Path
    mode: int
    """Open to all where commands run as another user."""

    @classmethod
    def make(cls, parent: Path, tmp: Path, cache: Path, *, foreign: bool) -> Folders:
        mode = 0o1777 if foreign else 0o700
        folders = cls(parent / "scratch", parent / "home", tmp, cache, mode)
        for folder in folders.all:
            folder.mkdir(parents=True, exist_ok=True)
            folder.chmod(mode)
        return folders

    @property
    def all(self) -> tuple[Path, ...]:
        return (self.scratch, self.home, self.tmp, self.cache)


class ManagedWorkspace:
    """`api.Workspace`, and what only the core may do with one."""

    def __init__(
        self,
        project: Project,
        copy: WorkingCopy,
        shell: EnclosedShell,
        folders: Folders,
        cleanup: ExitStack,
    ) -> None:
        self.project = project
        self.root, self.scratch, self.cache = copy.root, folders.scratch, folders.cache
        self._copy, self._shell, self._folders, self._cleanup = copy, shell, folders, cleanup
        self._channels: list[ProcessChannel] = []
        self._outs: deque[Path] = deque()

    def run(
        self,
        argv: Sequence[str | Path],
        *,
        env: Mapping[str, str] | None = None,
        timeout: float = 60.0,
        cwd: str | None = None,
        stdin: str | None = None,
    ) -> Completed:
        with self._copy.in_use():
            done = self._shell.run(argv, env=env, timeout=timeout, cwd=cwd, stdin=stdin)
        if not done.ok:
            files.require_space(self.scratch, self.cache)
        return done

    def spawn(self, argv: Sequence[str | Path], *, env: Mapping[str, str] | None = None) -> Channel:
        raise_if_stopped()
        shell, in_use = self._shell, self._copy.in_use
        channel = ProcessChannel(
            shell.command(argv, env), shell.limits, shell.translate_all, in_use
        )
        self._channels = [*(c for c in self._channels if not c.closed.is_set()), channel]
        return channel

    def install(self, resource: Path) -> Path:
        key = hashlib.sha256(os.fsencode(resource)).hexdigest()[:8]
        copy = self.scratch / f"driver-{key}" / resource.name
        if not copy.exists():
            with files.explained(f"install {resource.name} in the workspace"):
                copy.parent.mkdir(exist_ok=True)
                if resource.is_dir():
                    shutil.copytree(resource, copy, ignore=shutil.ignore_patterns("__pycache__"))
                else:
                    shutil.copy(resource, copy)
        return copy

    def visible(self, path: Path) -> str:
        return self._shell.translate(str(path))

    def relative(self, reported: str) -> str | None:
        path = self._shell.relative(reported)
        # In place, our own folders lie inside the tree.
        ours = path and any((self.root / path).is_relative_to(f) for f in self._folders.all)
        return None if ours else path

    def read(self, path: str) -> bytes | None:
        with files.explained(f"read {path} in the workspace"):
            return self._copy.read(path)

    def put(self, path: str, data: bytes | None) -> None:
        """Write a file, or delete it with None. Build tools will see it as changed."""
        with files.explained(f"write {path} in the workspace"):
            self._copy.put(path, data)

    def new_out(self) -> Path:
        """An empty folder for one run's reports. The oldest go after a few hundred more."""
        raise_if_stopped()
        with files.explained("make a folder for reports"):
            if len(self._outs) >= _KEPT_OUTS:
                with suppress(OSError):
                    files.remove(self._outs.popleft())
            out = Path(tempfile.mkdtemp(prefix="out-", dir=self.scratch))
            out.chmod(self._folders.mode & 0o777)
        self._outs.append(out)
        return out

    def reset_home(self) -> None:
        with files.explained("empty the workspace's temporary folders"):
            self._shell.enclosure.reset()
            files.empty(self._folders.home)
            files.empty(self._folders.tmp)

    def in_home(self) -> list[str]:
        """The files that commands have left in the home folder since it was emptied."""
        home = self._folders.home
        return sorted(
            str(Path(at, name).relative_to(home))
            for at, _, names in os.walk(home)
            for name in names
        )

    def litter(self) -> list[str]:
        """Undo, and name, what commands changed in the tree since the last call."""
        with files.explained("put the workspace back as it was"):
            return self._copy.litter()

    def set_up(
        self, setup: Sequence[Sequence[str]], teardown: Sequence[Sequence[str]], redact: Redactor
    ) -> None:
        self._cleanup.callback(self._tear_down, teardown, redact)
        for argv in setup:
            if not (done := self.run(argv, timeout=_SETUP_TIMEOUT)).ok:
                raise CovergenError(
                    redact(_failure("setup", argv, done)),
                    "Mend it. It runs in the sandbox, so it may need `network: true`, "
                    "`allow_sockets` or `pass_env`.",
                )
        if setup:
            self._copy.adopt()

    def close(self) -> None:
        with self._cleanup:
            while self._channels:
                self._channels.pop().close()

    def _tear_down(self, teardown: Sequence[Sequence[str]], redact: Redactor) -> None:
        for argv in teardown:
            # Even after an interrupt: it may have a database to drop.
            command = self._shell.command(argv, None)
            if not (done := self._shell.finish(command, _TEARDOWN_TIMEOUT, stoppable=False)).ok:
                log.warning("%s", redact(_failure("teardown", argv, done)))


def _failure(key: str, argv: Sequence[str], done: Completed) -> str:
    how = "ran out of time" if done.timed_out else f"exited with {done.exit_code}"
    return f"The {key} command `{shlex.join(argv)}` {how}.\n{done.output[-2000:]}".strip()
