"""What the kit found."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import indent
from typing import Literal

Status = Literal["pass", "fail", "absent", "unproven"]
"""`absent` is an optional capability that the adapter lacks. `unproven` was not run."""


@dataclass(frozen=True)
class ScenarioResult:
    name: str
    status: Status
    hook: str = ""
    """For a failure, the hook, the method of the language, or the fixture file to look at."""
    problem: str = ""


@dataclass(frozen=True, kw_only=True)
class KitResult:
    """One runner, on one operating system, in one sandbox."""

    runner: str
    system: str
    sandbox: str
    scenarios: tuple[ScenarioResult, ...]
    versions: Mapping[str, str] = field(default_factory=dict)
    install: str = ""
    gaps: tuple[str, ...] = ()
    example: bool = False
    skipped: str = ""
    """What is missing here, if the toolchain kept the kit from running."""
    label: str = ""
    """What sets this run apart from the runner's others, such as a newer toolchain."""

    @property
    def statuses(self) -> dict[str, Status]:
        return {each.name: each.status for each in self.scenarios}

    @property
    def failures(self) -> list[ScenarioResult]:
        return [each for each in self.scenarios if each.status == "fail"]

    @property
    def conforms(self) -> bool:
        """Whether the scenarios that were asked for ran, and none failed."""
        return not self.skipped and not self.failures

    def __str__(self) -> str:
        if self.skipped:
            return f"{self.runner}: skipped\n{indent(self.skipped, '  ')}"
        statuses = list(self.statuses.values())
        words = {"pass": "passed", "fail": "failed", "absent": "not offered", "unproven": "not run"}
        counts = ", ".join(f"{statuses.count(s)} {w}" for s, w in words.items() if s in statuses)
        verdict = "does not conform" if self.failures else "conforms"
        lines = [f"{self.runner}: {verdict} ({counts}; {self.system}, {self.sandbox})"]
        for each in self.failures:
            lines += [f"  {each.name}: look at {each.hook}", indent(each.problem, "    ")]
        for why in dict.fromkeys(each.problem for each in self.scenarios if not each.hook):
            if why:
                names = ", ".join(each.name for each in self.scenarios if each.problem == why)
                lines.append(f"  unproven: {names}. {why}")
        return "\n".join(lines)


class Nonconformance(Exception):
    """Raised by a scenario that fails. It is no `CovergenError`, so the gate lets it through."""

    def __init__(self, hook: str, problem: str) -> None:
        super().__init__(f"{hook}: {problem}")
        self.hook = hook
        self.problem = problem


class NotOffered(Exception):
    """Raised by a scenario about something optional that the adapter does not offer."""


class Unproven(Exception):
    """Raised by a scenario that cannot be run here. Its message says what would help."""


def expect(holds: object, hook: str, problem: str) -> None:
    if not holds:
        raise Nonconformance(hook, problem)
