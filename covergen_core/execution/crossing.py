"""Carries a command into a container, where only arguments and shared files arrive."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from covergen_core.api import Command
from covergen_core.execution import host
from covergen_core.execution.files import explained
from covergen_core.execution.variables import ours_matching


def new_lease(folder: Path) -> Path:
    lease = folder / f"lease-{os.urandom(6).hex()}"
    with explained("start a command"):
        lease.touch()
    return lease


def crossed(
    command: Command, lease: str, variables: Mapping[str, str], preamble: str = ""
) -> tuple[str, ...]:
    """Arguments for the far side, where the lease is at `lease`."""
    settings = (f"{name}={value}" for name, value in variables.items() if name.isidentifier())
    return (
        *("sh", "-c", preamble + _script(), "covergen"),
        *(lease, command.cwd or ".", command.env.get("PATH", "")),
        *(setting for setting in settings if not setting.startswith("PATH=")),
        *("--", *command.argv),
    )


@cache
def _script() -> str:
    return Path(__file__).with_name("crossing.sh").read_text(encoding="utf-8")


@dataclass(frozen=True, kw_only=True)
class BehindPrefix:
    """The enclosure of an in-place workspace whose `command_prefix` leads somewhere else."""

    root: str
    prefix: tuple[str, ...]
    original: Path
    cwd: str
    leases: Path
    given: Mapping[str, str]

    def wrap(self, command: Command) -> Command:
        lease = new_lease(self.leases)
        visible = f"{self.root}/{lease.relative_to(self.original)}"
        wanted = ("PATH", *host.facts()["inherited"], *host.facts()["for_prefixes"])
        return Command(
            argv=(*self.prefix, *crossed(command, visible, command.env)),
            env={**ours_matching(wanted), **self.given},
            cwd=str(self.original / self.cwd),
            lease=lease,
        )

    def reset(self) -> None:
        """The container's own /tmp is not ours to empty."""

    def close(self) -> None:
        """The container is the user's."""
