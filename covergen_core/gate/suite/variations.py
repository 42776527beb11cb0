"""It still passes on a later date. Only a test whose lines read the clock is tried."""

from __future__ import annotations

import logging
from calendar import isleap
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from covergen_core.coverage.model import Coverage
from covergen_core.gate.effects import effects_by_file
from covergen_core.gate.model import Blame, Candidate, Rejection
from covergen_core.gate.suite.confirmation import Confirmation
from covergen_core.repo.harness import Harness

log = logging.getLogger(__name__)

_SHIM = Path(__file__).with_name("clock_shift.c")
_HOUR, _DAY = 3600, 86_400
# With today, these meet every day of the week and every third hour, over five years.
_SHIFTS = tuple(
    days * _DAY + 3 * step * _HOUR
    for step, days in enumerate((1835, 401, 255, 165, 96, 34, 7), start=1)
)


def first_to_expire(
    confirmation: Confirmation, group: Sequence[Candidate], ran: Mapping[Candidate, Coverage]
) -> Blame | None:
    repo = confirmation.gate.repo
    # A database keeps a clock of its own, which stays behind.
    if repo.project.uses_services or "no-real-clock" in repo.settings.disable_rules:
        return None
    readers = [each for each in group if _reads_the_clock(effects_by_file(repo, each, ran[each]))]
    if not readers:
        return None
    with repo.harnesses.borrow() as harness:
        preload = _preload(harness)
        for seconds in (*_SHIFTS, *_until_awkward_days()):
            env = {"COVERGEN_SECONDS_LATER": str(seconds), **preload}
            if blame := confirmation.failing_only_with(readers, env):
                candidate, fault = blame
                reason = f"it reads the real clock. {seconds // _DAY} days from now, {fault.reason}"
                return candidate, Rejection("flaky", reason, fault.detail)
    return None


def _until_awkward_days() -> list[int]:
    """Their last minutes: where an hour, a month or a year on is not the date that one expects."""
    now = datetime.now(UTC)
    leap = next(year for year in range(now.year + 1, now.year + 9) if isleap(year))
    days = ((now.year + 1, 8, 31), (now.year + 1, 12, 31), (leap, 2, 29))
    return [int((datetime(*day, 23, 45, tzinfo=UTC) - now).total_seconds()) for day in days]


def _reads_the_clock(by_file: Sequence[set[str]]) -> bool:
    # A file system keeps its own clock too, and code that meets both may well compare them.
    return any("clock" in kinds for kinds in by_file) and not any(
        {"clock", "files"} <= kinds for kinds in by_file
    )


def _preload(harness: Harness) -> dict[str, str]:
    workspace = harness.workspace
    library = workspace.scratch / "later.so"
    if not library.exists():
        done = workspace.run(["cc", "-shared", "-fPIC", "-o", library, workspace.install(_SHIM)])
        if not done.ok:
            log.debug("The date cannot be moved without a C compiler: %s", done.output[-300:])
            return {}
    return {"LD_PRELOAD": workspace.visible(library)}
