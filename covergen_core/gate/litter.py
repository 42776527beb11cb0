"""It leaves the tree as it found it."""

from __future__ import annotations

from collections.abc import Iterable

from covergen_core.gate.model import Rejection
from covergen_core.repo.baseline import Baseline


def new_litter(baseline: Baseline, litter: Iterable[str]) -> list[str]:
    """Less what the suite writes anyway, such as a log."""
    return sorted(set(litter) - baseline.litter)


def littering(paths: list[str]) -> Rejection:
    shown = ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")
    return Rejection(
        "pollutes", f"it writes to the project's tree ({shown}); use a temporary folder"
    )
