"""The candidate leaves no file in the project's tree or in the home folder."""

from __future__ import annotations

from collections.abc import Sequence

from covergen_core.coverage.model import FileCoverage
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.gain import gain_over
from covergen_core.gate.model import Rejection
from covergen_core.gate.policy import Policy
from covergen_core.gate.traits import traits_of
from covergen_core.syntax.tokens import tokens


def check(evidence: Evidence, policy: Policy) -> Evidence:
    if file := _left_in_home(evidence):
        reason = f"it leaves ~/{file} in the home folder; give the code a temporary one"
        raise Rejection("pollutes", reason)
    controls = evidence.controls
    written = {path for run in evidence.runs for path in run.litter} - controls.baseline.litter
    if written:
        alone = controls.spec_alone(evidence.harness, evidence.candidate, evidence.measured_sources)
        if own := sorted(written.difference(alone.litter if alone else ())):
            raise littering(own)
    return evidence


def littering(paths: Sequence[str]) -> Rejection:
    shown = ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")
    reason = f"it writes to the project's tree ({shown}); use a temporary folder"
    return Rejection("pollutes", reason)


def _left_in_home(evidence: Evidence) -> str | None:
    """Toolchains write to the home folder too. So a file counts only if newly run code looks that
    folder up, and has the file's name in a string."""
    harness = evidence.harness
    left = harness.workspace.in_home()
    if not left:
        return None
    gained = gain_over(evidence.controls.baseline.coverage, evidence.ran, "line").lines
    new = {path: FileCoverage(dict.fromkeys(lines, 1)) for path, lines in gained.items()}
    names = {
        token.rpartition("/")[2]
        for path, kinds in traits_of(harness.repo, evidence.candidate, new).by_file.items()
        if "shared" in kinds
        for token in tokens(harness.document(path), strings_only=True)
    }
    return next((file for file in left if file.rpartition("/")[2] in names), None)
