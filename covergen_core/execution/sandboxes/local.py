"""No isolation: only the copy, the filtered environment and the limits that every command gets."""

from __future__ import annotations

from dataclasses import dataclass

from covergen_core.api import Check, Command, Enclosure, SandboxPlan


class Local:
    foreign = False

    def check(self) -> Check:
        return Check(
            "sandbox",
            False,
            "local: tests can read and write all that you can, and use the network",
            "For isolation, install bubblewrap (Linux) or set `docker.image`.",
            warning=True,
        )

    def enclose(self, plan: SandboxPlan) -> Enclosure:
        return _Open(str(plan.copy or plan.original))


@dataclass(frozen=True)
class _Open:
    root: str

    def wrap(self, command: Command) -> Command:
        return command

    def reset(self) -> None:
        """The machine's own /tmp is not ours to empty."""

    def close(self) -> None:
        """Nothing was opened."""
