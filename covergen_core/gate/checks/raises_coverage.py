"""Step 3: the candidate runs code that nothing else runs."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.api import CovergenError
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Rejection
from covergen_core.gate.mutation.runner import NOT_CODE
from covergen_core.gate.policy import Policy
from covergen_core.gate.running import fault_of
from covergen_core.repo.copies import copies_of
from covergen_core.repo.related import sources_of


def check(evidence: Evidence, policy: Policy) -> Evidence:
    candidate, controls, setting = (
        evidence.candidate,
        evidence.controls,
        evidence.settings.gate.gain,
    )
    if not policy.needs_gain:
        return evidence
    controls.spec_alone(evidence.harness, candidate, evidence.measured_sources)
    gain = controls.gain(candidate.spec, evidence.ran, evidence.known, setting)
    if candidate.caught_a_real_bug:
        return replace(evidence, gain=gain)
    if not any(file.covered for file in evidence.ran.values()):
        reason = "it runs no line that is left to cover in the sources"
    elif not (gain or policy.needs_missed_bug or setting == "optional"):
        reason = "every line that it runs is already covered"
    else:
        return replace(evidence, gain=gain)
    if candidate.on_old_code == "passes" and candidate.source:
        reason = "it covers nothing new, and passes on the old code too"
    if copy := _copy_that_ran(evidence):
        raise CovergenError(
            "The tests load {1} in place of {0}, so nothing in {0} can be measured.".format(*copy),
            "Remove that copy, or make the tests import the source.",
        )
    raise Rejection("no_coverage_gain", reason)


def _copy_that_ran(evidence: Evidence) -> tuple[str, str] | None:
    """The control for "no gain": a source that did not run, and the copy of it that did."""
    harness, candidate = evidence.harness, evidence.candidate
    sources = [candidate.source] if candidate.source else sources_of(harness.repo, [candidate.spec])
    copies = evidence.runs[0].result.copies.items()
    if reported := [each for each in copies if each[0] in sources or not candidate.source]:
        return min(reported)
    for source in sources:
        if source in evidence.ran and evidence.ran[source].covered:
            continue
        for copy in copies_of(harness.repo, source):
            with harness.staging({**harness.staged, copy: NOT_CODE.encode()}):
                if fault_of(harness, candidate, harness.run(replace(evidence.plan, cold=True))):
                    return source, copy
    return None
