"""Carries a command into a container, where only arguments and shared files arrive."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from covergen_core.api import Command
from covergen_core.execution.environment import host
from covergen_core.execution.environment.variables import ours_matching
from covergen_core.execution.files import explained


def new_lease(folder: Path, private: Mapping[str, str] | None = None) -> Path:
    """It holds the variables that must not be arguments, which every user can see."""
    lease = folder / f"lease-{os.urandom(6).hex()}"
    lines = (f"export {name}={shlex.quote(text)}\n" for name, text in (private or {}).items())
    with explained("start a command"):
        lease.touch(0o600)
        lease.write_bytes(os.fsencode("".join(lines)))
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
    return Path(__file__).with_name("container_exec.sh").read_text(encoding="utf-8")


@dataclass(frozen=True, kw_only=True)
class PrefixEnclosure:
    """The enclosure of an in-place workspace whose `command_prefix` leads somewhere else."""

    root: str
    prefix: tuple[str, ...]
    original: Path
    cwd: str
    leases: Path
    given: Mapping[str, str]

    def wrap(self, command: Command) -> Command:
        names = {name for name in self.given if name.isidentifier() and name != "PATH"}
        lease = new_lease(self.leases, {n: text for n, text in command.env.items() if n in names})
        public = {name: text for name, text in command.env.items() if name not in names}
        visible = f"{self.root}/{lease.relative_to(self.original)}"
        wanted = ("PATH", *host.facts()["inherited"], *host.facts()["for_prefixes"])
        return Command(
            argv=(*self.prefix, *crossed(command, visible, public)),
            env={**ours_matching(wanted), **self.given},
            cwd=str(self.original / self.cwd),
            lease=lease,
        )

    def reset(self) -> None:
        """The container's own /tmp is not ours to empty."""

    def close(self) -> None:
        """The container is the user's."""
