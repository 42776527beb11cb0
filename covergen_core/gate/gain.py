"""Arithmetic on coverage: what a test adds to it."""

from __future__ import annotations

from covergen_core.config.schema import Gain as GainSetting
from covergen_core.coverage.model import Coverage, FileCoverage
from covergen_core.gate.model import Gain


def gain_over(known: Coverage, ran: Coverage, setting: GainSetting) -> Gain:
    lines, branches = {}, {}
    for path, file in sorted(ran.items()):
        before = known.get(path, FileCoverage())
        new = file.covered - before.covered
        # Tools differ on which lines count, so go by the baseline wherever it loaded the file.
        if before.covered:
            new = new.intersection(before.lines)
        if new:
            lines[path] = tuple(sorted(new))
        taken = [b for b in before.untaken if b in file.taken and b[0] not in new]
        if taken and setting != "line":
            branches[path] = tuple(taken)
    return Gain(lines, branches)


def with_room(known: Coverage, setting: GainSetting) -> list[str]:
    """The sources in which a test could still gain."""
    return [
        path
        for path, file in known.items()
        if setting == "optional" or file.uncovered or (setting != "line" and file.untaken)
    ]
