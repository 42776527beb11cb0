"""It leaves the tree as it found it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from covergen_core.coverage.model import Coverage, FileCoverage
from covergen_core.gate.effects import effects_by_file
from covergen_core.gate.gain import gain_over
from covergen_core.gate.model import Candidate, Rejection
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.harness import Harness


def new_litter(baseline: Baseline, litter: Iterable[str]) -> list[str]:
    """Less what the suite writes anyway, such as a log."""
    return sorted(set(litter) - baseline.litter)


def check_home(harness: Harness, baseline: Baseline, candidate: Candidate, ran: Coverage) -> None:
    """Toolchains and the suite write there too. A file counts if newly run code seeks the home and
    names it."""
    left = harness.workspace.in_home()
    if not left:
        return
    gained = gain_over(baseline.coverage, ran, "line").lines
    new = {path: FileCoverage(dict.fromkeys(lines, 1)) for path, lines in gained.items()}
    effects = effects_by_file(harness.repo, candidate, new)
    for path, kinds in zip([candidate.spec, *new], effects, strict=True):
        text = harness.document(path).text if "shared" in kinds else ""
        if named := [file for file in left if _is_quoted(file.rpartition("/")[2], text)]:
            reason = f"it leaves ~/{named[0]} in the home folder; give the code a temporary one"
            raise Rejection("pollutes", reason)


def littering(paths: list[str]) -> Rejection:
    shown = ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")
    return Rejection(
        "pollutes", f"it writes to the project's tree ({shown}); use a temporary folder"
    )


def _is_quoted(name: str, text: str) -> bool:
    return bool(re.search(rf"""["'`/]{re.escape(name)}["'`]""", text))
