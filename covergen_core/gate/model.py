"""What goes into the gate, and what comes out."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from covergen_core.api import Case, CovergenError, Mutant, Selection
from covergen_core.coverage.model import Branch, Coverage
from covergen_core.gate.policy import Policy
from covergen_core.plugins import internal_error
from covergen_core.repo.codebase import Files

log = logging.getLogger(__name__)

Status = Literal[
    "error",
    "frozen",
    "rule_violation",
    "build_failed",
    "timeout",
    "test_failed",
    "flaky",
    "pollutes",
    "no_coverage_gain",
    "tautological",
    "weak_assertions",
    "validate_failed",
    "accepted",
]
STATUSES: tuple[Status, ...] = get_args(Status)
"""In the order of the checks: where several apply, a candidate gets the first."""

DROPPED = "dropped "
"""How the warning about a dropped case starts."""

MutantOutcome = Literal["killed", "survived", "crashed", "timeout", "unviable"]
OnOldCode = Literal["fails", "passes", "absent"]
"""`absent` is for a case that needs a name which the old code lacks."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Candidate:
    spec: str
    policy: Policy
    files: Files
    """The workspace in which it is judged alone."""
    cases: tuple[Case, ...]
    """Its own cases, as they stand in that workspace."""
    whole_file: bool = False
    """Whether all of the spec is the candidate's, cases that only a run reveals included."""
    added_lines: frozenset[int] | None = None
    """The lines of the spec that it brings. None for all."""
    source: str | None = None
    symbol: str | None = None
    missed_bugs: tuple[Mutant, ...] = ()
    """Planted bugs that the suite misses, and that this candidate was written to catch."""
    changed_lines: Mapping[str, Collection[int]] = field(default_factory=dict)
    """Of the change that it came with. Bugs are planted there first."""
    on_old_code: OnOldCode | None = None
    proven: frozenset[str] = frozenset()
    """Those of several cases that fail on the old code, or are known to catch a planted bug."""

    @property
    def caught_a_real_bug(self) -> bool:
        """Then it needs neither a gain nor a planted bug."""
        return self.on_old_code == "fails"

    @property
    def selection(self) -> Selection:
        return Selection(self.spec, () if self.whole_file else self.cases)

    def owns(self, line: int) -> bool:
        return self.added_lines is None or line in self.added_lines


@dataclass(frozen=True)
class Assembly:
    """Several candidates in one workspace, with each one's cases as they now stand."""

    files: Files
    selections: tuple[Selection, ...]

    @property
    def by_spec(self) -> tuple[Selection, ...]:
        """The same cases, with one selection a spec."""
        cases: dict[str, tuple[Case, ...]] = {}
        for selection in self.selections:
            cases[selection.spec] = cases.get(selection.spec, ()) + selection.cases
        return tuple(Selection(spec, chosen) for spec, chosen in cases.items())


Assembler = Callable[[Sequence[Candidate]], Assembly]


@dataclass(frozen=True)
class Gain:
    lines: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    branches: Mapping[str, tuple[Branch, ...]] = field(default_factory=dict)

    @property
    def line_count(self) -> int:
        return sum(map(len, self.lines.values()))

    def __bool__(self) -> bool:
        return bool(self.lines or self.branches)


@dataclass(frozen=True)
class Trial:
    """One mutant, and what became of it. `line` is in the user's file."""

    mutant: Mutant
    line: int
    outcome: MutantOutcome
    killers: frozenset[str] = frozenset()

    @property
    def tried(self) -> bool:
        return self.outcome in ("killed", "survived")

    @property
    def noticed(self) -> bool:
        """Whether the tests failed at all. A crash or a hang fails a suite, as a check does."""
        return self.outcome not in ("survived", "unviable")


@dataclass(frozen=True, kw_only=True)
class Verdict:
    status: Status
    reason: str | None = None
    detail: str = ""
    """The runner's or linter's own words."""
    bad_cases: frozenset[str] = frozenset()
    """The cases at fault, where the others may pass without them."""
    case_reasons: Mapping[str, str] = field(default_factory=dict)
    """What is wrong with each of those, where `reason` speaks only of the first."""
    ran: Coverage = field(default_factory=dict)
    gain: Gain = field(default_factory=Gain)
    trials: tuple[Trial, ...] = ()
    assertions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    """What it does besides testing: keys of `effects.model.KINDS`."""
    seconds: float = 0.0

    @property
    def accepted(self) -> bool:
        return self.status == "accepted"

    @property
    def dropped(self) -> tuple[str, ...]:
        """The cases that were taken out of a generated test, each with why."""
        return tuple(w.removeprefix(DROPPED) for w in self.warnings if w.startswith(DROPPED))

    @property
    def killed(self) -> int:
        return sum(trial.outcome == "killed" for trial in self.trials)

    @property
    def tried(self) -> int:
        return sum(trial.tried for trial in self.trials)


@dataclass(eq=False)
class Rejection(Exception):
    """Raised by the check that a candidate does not pass. The fields are those of `Verdict`."""

    status: Status
    reason: str
    detail: str = ""
    bad_cases: Collection[str] = ()
    """A mapping gives the reason for each."""
    trials: tuple[Trial, ...] = ()

    def __str__(self) -> str:
        return self.reason

    def overruling(self, verdict: Verdict) -> Verdict:
        """The verdict with this status, and with the evidence that it had."""
        return replace(
            verdict,
            status=self.status,
            reason=self.reason,
            detail=self.detail,
            bad_cases=frozenset(self.bad_cases),
            case_reasons=self.bad_cases if isinstance(self.bad_cases, Mapping) else {},
            trials=self.trials or verdict.trials,
        )


Blame = tuple[Candidate, Rejection]


def error_verdict(error: Exception) -> Verdict:
    """A fault of ours or a plugin's with one candidate must not cost the others their verdicts."""
    if isinstance(error, CovergenError):
        return Verdict(status="error", reason=str(error).replace("\n", " "))
    log.debug("An internal error", exc_info=error)
    said = f"{internal_error(error)}; --log-level debug shows where"
    return Verdict(status="error", reason=said)
