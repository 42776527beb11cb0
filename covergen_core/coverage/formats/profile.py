"""The profiles that `go test -coverprofile` writes."""

from __future__ import annotations

import re
from collections.abc import Iterable

from covergen_core.coverage.model import FileCoverage
from covergen_core.coverage.tally import Tally, line_number

MAX_BLOCK_LINES = 100_000
_SPAN = re.compile(r"(\d+)\.\d+,\s*(\d+)\.\d+\s+(\d+)\s+(\d+)")


def read_profile(rows: Iterable[str]) -> dict[str, FileCoverage]:
    """Every line that a block spans gets its count, so a line is uncovered when all of them are."""
    tally = Tally()
    lines_allowed = 10 * MAX_BLOCK_LINES
    for number, untrimmed in enumerate(rows, 1):
        row = untrimmed.strip().lstrip("\ufeff")
        if not row or row.lower().startswith(("mode:", "#")):
            continue
        path, _, rest = row.rpartition(":")
        if not (span := _SPAN.fullmatch(rest.strip())):
            raise ValueError(f"line {number}, {row[:80]!r}, is cut off or is no block of a profile")
        lines, hits = range(line_number(span[1]) or 1, line_number(span[2]) + 1), int(span[4])
        # A few bytes can name any number of lines, so what they may name grows with the file.
        lines_allowed += 50 - len(lines)
        if len(lines) > MAX_BLOCK_LINES or lines_allowed < 0:
            raise ValueError(f"the blocks up to line {number} span more lines than the limit")
        with tally.file(path) as file:
            for line in lines:
                file.lines[line] = file.lines.get(line, 0) + hits
    return tally.result()
