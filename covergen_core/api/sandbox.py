"""Sandboxes: what stands between a workspace's commands and the machine."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from covergen_core.api.project import Check


@dataclass(frozen=True, kw_only=True)
class Command:
    argv: tuple[str, ...]
    env: Mapping[str, str]
    """The whole environment."""
    cwd: str | None = None
    lease: Path | None = None
    """For a command that signals cannot reach: a file that covergen deletes to stop it."""


@dataclass(frozen=True, kw_only=True)
class SandboxPlan:
    """What one workspace's commands may see. All but `copy` keep their own paths."""

    original: Path
    """The user's tree, which no command may change."""
    copy: Path | None
    """The workspace's tree. None when commands only look at the original, as in preflight."""
    private: Path
    """An empty folder for the sandbox's own use."""
    writable: tuple[Path, ...] = ()
    readable: tuple[Path, ...] = ()
    dependencies: tuple[str, ...] = ()
    """Installed folders of the original. In the copy, each is a folder of links."""
    installed: Path
    """Those links lead through this path, itself a link to the original."""
    secrets: tuple[Path, ...] = ()
    """Files to keep out of sight."""
    network: bool = False
    sockets: tuple[Path, ...] = ()
    image: str | None = None
    container_root: str | None = None


class Enclosure(Protocol):
    """A sandbox around one workspace."""

    @property
    def root(self) -> str:
        """Where commands see the tree."""

    def wrap(self, command: Command) -> Command:
        """The process to start on this machine so that `command` runs inside."""

    def reset(self) -> None:
        """Forget any temporary files that commands left outside the plan's folders."""

    def close(self) -> None: ...


class Sandbox(Protocol):
    @property
    def foreign(self) -> bool:
        """Whether commands find other programs there than this machine's."""

    def check(self) -> Check:
        """Whether it works here."""

    def enclose(self, plan: SandboxPlan) -> Enclosure:
        """Raises `CovergenError` when it cannot."""
