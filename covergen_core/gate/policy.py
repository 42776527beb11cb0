"""What differs between the commands that use the gate."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True, kw_only=True)
class Policy:
    enforces_rules: bool
    """A broken static rule rejects the candidate: true for generated tests. Otherwise most warn."""
    judges_each_case: bool
    """Every case must run, reach its assertions and catch a bug. Otherwise some case must."""
    measures_all_sources: bool
    """Otherwise only the target's source is measured, and those with uncovered code."""
    limited_by_suite_time: bool
    """The candidate times out if it is much slower than the whole suite."""
    needs_missed_bug: bool = False
    """In place of raising coverage, it must catch one of `Candidate.missed_bugs`."""
    needs_gain: bool = True
    """Otherwise `gate.gain` does not apply, and no gain is worked out."""
    plants_bugs: bool = True
    """Otherwise only whether it is reliable and harmless is judged."""
    samples_bugs: bool = True
    """It plants `max_mutants` for the score. Otherwise it stops once the verdict is known."""
    passed_with_suite: bool = False
    """The suite has just passed with the candidate in it, and need not run that way again."""
    trusts_snapshots: bool = False
    """A snapshot counts as a check of a value, since someone has already reviewed it."""


RUN = Policy(
    enforces_rules=True,
    judges_each_case=True,
    measures_all_sources=False,
    limited_by_suite_time=True,
)
"""For a generator's tests, in `run` and `sweep`."""

HARDEN = replace(RUN, needs_missed_bug=True)
"""For a generator's tests, in `run --harden`."""

GATE = Policy(
    enforces_rules=False,
    judges_each_case=False,
    measures_all_sources=True,
    limited_by_suite_time=False,
)
"""For tests that the user offers to `gate`."""

CHECK = replace(GATE, needs_gain=False, samples_bugs=False, trusts_snapshots=True)
"""For the new and changed cases of a change, in `check`."""

AUDIT = replace(GATE, trusts_snapshots=True)
"""For tests that are in the suite already. `audit` only reads their assertions and plants bugs."""
