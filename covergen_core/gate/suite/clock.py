"""Moves a run's clock to a later date."""

from __future__ import annotations

from calendar import isleap
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from covergen_core.gate.traits import Traits
from covergen_core.repo.harness import Harness

SECONDS_LATER = "COVERGEN_SECONDS_LATER"
_SHIM = Path(__file__).with_name("clock_shift.c")
_HOUR, _DAY = 3600, 86_400
# With today, these meet every day of the week and every third hour, over five years.
_SHIFTS = tuple(
    days * _DAY + 3 * step * _HOUR
    for step, days in enumerate((1835, 401, 255, 165, 96, 34, 7), start=1)
)


def later_date(harness: Harness, traits: Traits, run: int) -> Mapping[str, str]:
    shifts = (*_SHIFTS, *_until_awkward_days())
    library = _library(harness)
    preload = {"LD_PRELOAD": harness.workspace.visible(library)} if library else {}
    return {SECONDS_LATER: str(shifts[run % len(shifts)]), **preload}


def moments_later(harness: Harness, traits: Traits, run: int) -> Mapping[str, str]:
    """A runner that moves the clock itself may leave that of the project's libraries behind."""
    return {SECONDS_LATER: "5"} if harness.repo.runner.shifts_clock else {}


def why_immovable(harness: Harness, traits: Traits) -> str | None:
    if harness.repo.project.uses_services:
        return "the suite's services keep their own clocks"
    for path, kinds in traits.by_file.items():
        if {"clock", "files"} <= kinds:
            return f"{path} may compare the clock with the times of files, which would not move"
    if not (harness.repo.runner.shifts_clock or _library(harness)):
        return "moving the clock needs Linux and a C compiler (`cc`)"
    return None


def _until_awkward_days() -> list[int]:
    """Seconds until 23:45 on a month's end, a year's end and a leap day, where date sums break."""
    now = datetime.now(UTC)
    leap = next(year for year in range(now.year + 1, now.year + 9) if isleap(year))
    days = ((now.year + 1, 8, 31), (now.year + 1, 12, 31), (leap, 2, 29))
    return [int((datetime(*day, 23, 45, tzinfo=UTC) - now).total_seconds()) for day in days]


def _library(harness: Harness) -> Path | None:
    """The shim, built once a workspace. None where it does not build."""
    workspace = harness.workspace
    library = workspace.scratch / "clock_shift.so"
    if not library.exists():
        workspace.run(["cc", "-shared", "-fPIC", "-o", library, workspace.install(_SHIM)])
    return library if library.exists() else None
