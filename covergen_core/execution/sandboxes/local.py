"""No isolation: only the copy, the filtered environment and the limits that every command gets."""

from __future__ import annotations

from dataclasses import dataclass

from covergen_core.api import Check, Command, Enclosure, SandboxPlan

HOW_TO_ISOLATE = (
    "For a sandbox, install bubblewrap and allow it user namespaces (Linux), "
    "or start Docker and pass --sandbox docker."
)


class Local:
    foreign = False

    def check(self) -> Check:
        return Check(
            "sandbox",
            False,
            "local: tests can read and write all that you can, and use the network",
            HOW_TO_ISOLATE,
            warning=True,
        )

    def enclose(self, plan: SandboxPlan) -> Enclosure:
        return _HostEnclosure(str(plan.copy or plan.original))


@dataclass(frozen=True)
class _HostEnclosure:
    root: str

    def wrap(self, command: Command) -> Command:
        return command

    def reset(self) -> None:
        """The machine's own /tmp is not ours to empty."""

    def close(self) -> None:
        """Nothing was opened."""
