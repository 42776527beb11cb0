"""The conditions under which a test must also pass, as one table.

A row has a trigger, an environment for each run, and a number of runs. No number depends on how
long a run takes, so a slow machine and `--cold` reach the same verdict.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from covergen_core.execution.sandboxes.bubblewrap import SKIPPED_PIDS
from covergen_core.gate.suite import clock
from covergen_core.gate.traits import Traits
from covergen_core.repo.harness import Harness

Stage = Literal["alone", "together", "confirmation"]
"""`alone` rows run in `checks/repeats.py`. The others run for all admitted candidates at once, in
`confirmation.py`: `together` rows in runs of their own, and the rest within its ordinary runs."""

Variables = Callable[[Harness, Traits, int], Mapping[str, str]]

# Between the first two, some zone is always on another date than UTC. The last three each change
# to summer time on dates of their own.
_TIME_ZONES = (
    *("Pacific/Kiritimati", "Pacific/Pago_Pago", "UTC", "Asia/Kathmandu"),
    *("America/New_York", "Europe/Berlin", "Australia/Sydney"),
)

_FIXED_IN_A_PROCESS = frozenset(["clock", "zone", "seeded", "random", "pid", "locale"])


@dataclass(frozen=True)
class Variation:
    name: str
    """Where or how the test runs, as a report words it."""
    stage: Stage
    trigger: tuple[str, ...]
    """The kinds of `Traits` that call for this row. With none, every candidate gets it."""
    runs: int | None
    """None stands for `gate.confirm_runs`."""
    environment: Variables = lambda harness, traits, run: {}
    obstacle: Callable[[Harness, Traits], str | None] = lambda harness, traits: None
    """Why the row cannot run here, if it cannot."""
    control: Variables = lambda harness, traits, run: {}
    """A harmless form of `environment`. A test that fails there too is upset by the method."""
    rule: str | None = None
    """The rule in `disable_rules` that turns it off."""
    keeps_folders: bool = False
    """Whether its runs share one home and temporary folder."""
    must_catch_a_bug: bool = False
    """Whether the test must catch a planted bug here, and not only pass."""

    def variables(self, harness: Harness, traits: Traits, run: int) -> dict[str, str]:
        """A variable that the config sets is left as it is."""
        pinned = harness.workspaces.given_environment
        wanted = self.environment(harness, traits, run)
        return {name: value for name, value in wanted.items() if name not in pinned}


def _time_zone(harness: Harness, traits: Traits, run: int) -> Mapping[str, str]:
    return {"TZ": _TIME_ZONES[run % len(_TIME_ZONES)]}


def _terminal(harness: Harness, traits: Traits, run: int) -> Mapping[str, str]:
    """Ordinary runs look like CI, so every second one of these looks like a developer's shell."""
    return {"TERM": "xterm-256color", "CI": ""} if run % 2 else {}


def _locale(harness: Harness, traits: Traits, run: int) -> Mapping[str, str]:
    pinned = {"LANG", "LC_ALL"}.intersection(harness.workspaces.given_environment)
    return {} if pinned else {"LANG": "de_DE.UTF-8", "LC_ALL": "de_DE.UTF-8"}


def _ci_service(harness: Harness, traits: Traits, run: int) -> Mapping[str, str]:
    return dict.fromkeys(sorted(traits.ci_variables), "true")


def _process_id(harness: Harness, traits: Traits, run: int) -> Mapping[str, str]:
    """A new sandbox would otherwise hand out the same ids every time."""
    return {SKIPPED_PIDS: str(run + 1)}


# fmt: off
VARIATIONS = (
    #         name                           stage           trigger      runs  environment
    Variation("in another time zone",        "confirmation", (),          None, _time_zone),
    Variation("on a terminal",               "confirmation", (),          None, _terminal),
    Variation("in another locale",           "together",     ("locale",), 1,    _locale),
    Variation("on a later date",             "together",     ("clock",),  10,   clock.later_date,
              obstacle=clock.why_immovable, control=clock.moments_later, rule="no-real-clock"),
    Variation("on a CI service",             "alone",        ("ci",),     1,    _ci_service,
              must_catch_a_bug=True),
    Variation("with another process id",     "alone",        ("pid",),    12,   _process_id),
    Variation("in a used temporary folder",  "alone",        ("shared",), 40,
              keeps_folders=True),
    Variation("with other random values",    "alone",        ("random", "unordered"), 90),
)
# fmt: on


def needs_new_processes(traits: Traits) -> bool:
    """Whether every confirmation run must have a process and the `confirmation` rows to itself.

    Other tests can differ only by order and random values, which a warm process can vary.
    """
    return not _FIXED_IN_A_PROCESS.isdisjoint(traits.kinds)


def variations_for(
    stage: Stage, harness: Harness, traits: Traits
) -> tuple[list[Variation], list[str]]:
    """The rows that a candidate must pass at this stage, and a warning for each that cannot run."""
    settings = harness.repo.settings
    rows, warnings = [], []
    for row in VARIATIONS:
        triggered = not row.trigger or traits.kinds.intersection(row.trigger)
        if row.stage == stage and triggered and row.rule not in settings.disable_rules:
            if obstacle := row.obstacle(harness, traits):
                warnings.append(f"not tried {row.name}: {obstacle}")
            else:
                rows.append(row)
    return rows, warnings
