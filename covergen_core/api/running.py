"""One run of a test runner: what is asked, and what comes back."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from covergen_core.api.mutants import Mutant
from covergen_core.api.structure import Case

Outcome = Literal["passed", "failed", "wrong_error", "crashed", "skipped"]
"""How a case ended.

- `failed`: the test's own check failed, or an error that it expected did not come.
- `wrong_error`: it expected an error, and one of another class or message came.
- `crashed`: any other error, and every error raised in the source, an assertion included.
- `skipped`: also a case that is pending, to do, or expected to fail.
"""


@dataclass(frozen=True)
class Selection:
    """Some cases of one spec, or all of it when `cases` is empty."""

    spec: str
    cases: tuple[Case, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RunRequest:
    """Run these cases, in this order, with this mutant, with or without coverage."""

    out: Path
    """An empty folder for this run's reports."""
    timeout: float
    """Seconds that the cases may take."""
    build_timeout: float
    """Seconds that a separate build or start-up step may take."""
    selection: tuple[Selection, ...] = ()
    """Empty for the whole suite, as the project itself runs it."""
    measure: tuple[str, ...] = ()
    """The sources to measure, if any. With a selection, unloaded ones may be left out."""
    mutant: Mutant | None = None
    """Set only for a runner that `plants_mutants`. Never set together with `measure`."""
    mutated: Path | None = None
    """A file holding the whole of `mutant.source` with the mutant planted, as UTF-8."""
    upcoming: tuple[Mutant, ...] = ()
    """Mutants that the next requests may name, so that one build can hold them all."""
    first: tuple[Selection, ...] = ()
    """Cases to run ahead of the others that share their process, as far as the runner can."""
    variation: int = 0
    """0 for the project's own order and a fixed hash seed; else a seed for shuffling both.

    A warm harness may keep the hash seed of its process.
    """
    env: Mapping[str, str] = field(default_factory=dict)
    """Variables for this run. `Workspace.run` needs them passed on.

    `COVERGEN_SECONDS_LATER` asks for a later date. The core sees to that for programs which get
    the time from the C library. See also `Runner.shifts_clock`.
    """
    traced: bool = False
    """Whether `RunResult.traces` is wanted. Set only for a cold run with `measure`."""


@dataclass(frozen=True, kw_only=True)
class CaseResult:
    """One case as the runner reported it. Each row of a table may be one."""

    spec: str
    name: str
    """The titles of its groups and then its own, joined by ` > `, as in `Case.name`."""
    outcome: Outcome
    message: str = ""
    seconds: float = 0.0
    line: int | None = None
    """A line of the case's declaration in `spec`, where the runner knows it."""


@dataclass(frozen=True)
class Trace:
    """The measured lines that one part of a run ran, numbered as in its lcov."""

    spec: str
    """Empty for what several specs share, such as a fixture that is set up once for all."""
    case: str | None
    """A `CaseResult.name`. None for the rest of the spec: loading it, or cases not told apart."""
    lines: Mapping[str, Collection[int]]


@dataclass(frozen=True, kw_only=True)
class SideEffect:
    """Something that a spec tried to do, as the runtime saw it. It need not have worked."""

    spec: str
    lines: Sequence[int]
    """Those of the spec that were on the stack, innermost first."""
    direct: bool
    """Whether the spec did it itself, and not through the code under test."""
    action: Literal["writes", "deletes", "starts", "connects"]
    place: Literal["", "project", "home", "elsewhere"] = ""
    """Where it writes or deletes. Empty for the temporary folder."""
    command: Sequence[str] = ()
    """The first words of what it starts."""


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """What a run showed. With no report to read, give no cases: that is never a pass."""

    exit_code: int
    cases: tuple[CaseResult, ...] = ()
    broken: Mapping[str, str] = field(default_factory=dict)
    """The specs that did not compile or load, each with its error. `""` is the whole build."""
    output: str = ""
    timed_out: bool = False
    effects: tuple[SideEffect, ...] = ()
    """Optional, and wanted only of a run with `measure` and a selection."""
    copies: Mapping[str, str] = field(default_factory=dict)
    """Measured sources in whose place another file was loaded, each with that file's path."""
    unmeasured: Mapping[str, str] = field(default_factory=dict)
    """Sources that the coverage leaves out in whole or in part, each with the cause."""
    traces: tuple[Trace, ...] = ()
    """Optional. Without them, covergen runs each spec alone when it needs to know."""


class WarmHarness(Protocol):
    """A faster way to the result that the run hook would give, such as a fork server."""

    def run(self, request: RunRequest) -> RunResult | None:
        """Answer as the run hook would, or with None where only a cold run can be sure.

        Files of the workspace may have changed since the last call. Coverage goes to
        `request.out`, in the form that the normalise hook reads.
        """

    def close(self) -> None: ...
