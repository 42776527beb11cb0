"""The checks that admitted candidates face as one set. A culprit goes, and the rest stay."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from covergen_core.api import CovergenError
from covergen_core.coverage.model import Coverage
from covergen_core.gate.abroad import first_to_fail_abroad
from covergen_core.gate.judge import Gate
from covergen_core.gate.model import Assembler, Blame, Candidate, Rejection
from covergen_core.gate.suite.confirmation import Confirmation
from covergen_core.gate.suite.interference import suite_checks
from covergen_core.gate.suite.variations import first_to_expire
from covergen_core.repo.parallel import in_order

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Verified:
    rejections: dict[Candidate, Rejection]
    coverage: Coverage | None
    """What the suite, or its `scope`, covered with the survivors in it."""


def verify_together(
    gate: Gate,
    admitted: Mapping[Candidate, Coverage],
    assemble: Assembler,
    scope: Sequence[str] | None,
) -> Verified:
    """`admitted` gives what each ran. `scope` names the specs that stand for the suite."""
    left, confirmation = list(admitted), Confirmation(gate, assemble)
    rejections: dict[Candidate, Rejection] = {}
    runs, coverage = range(gate.repo.settings.gate.confirm_runs), None
    if left:
        log.info("%s: confirming %d together, then with the suite", gate.repo.name, len(left))
    try:
        while left:
            blame: Blame | None
            if failure := confirmation.first_blame(left, runs):
                # Earlier runs still count for the others: they passed them.
                runs, blame = range(failure[0], runs.stop), failure[1]
            elif runs.stop and (
                blame := first_to_expire(confirmation, left, admitted)
                or first_to_fail_abroad(confirmation, left, admitted)
            ):
                runs = range(runs.stop, runs.stop)
            else:
                runs = range(0)
                coverage, blame = _with_the_suite(gate, left, assemble, scope)
                blame = blame or _validated(gate, left, assemble)
            if blame is None:
                return Verified(rejections, coverage)
            left.remove(blame[0])
            rejections[blame[0]] = blame[1]
    except CovergenError as error:
        rejections.update(dict.fromkeys(left, Rejection("error", " ".join(str(error).split("\n")))))
    return Verified(rejections, None)


def _with_the_suite(
    gate: Gate, candidates: Sequence[Candidate], assemble: Assembler, scope: Sequence[str] | None
) -> tuple[Coverage | None, Blame | None]:
    checks = suite_checks(gate, candidates, assemble, scope)
    results = list(in_order(lambda check: check.run(candidates), checks, gate.repo.harnesses.size))
    blames = (c.blame(candidates, harms) for c, (_, harms) in zip(checks, results, strict=True))
    return results[-1][0], next(filter(None, blames), None)


def _validated(gate: Gate, candidates: Sequence[Candidate], assemble: Assembler) -> Blame | None:
    """Tests that each pass the repo's checks may still fail them as a set."""
    if len(candidates) < 2 or not gate.repo.settings.validate_commands:
        return None
    blame = None
    with gate.repo.harnesses.borrow() as harness:
        for count in range(len(candidates), 1, -1):
            harness.stage(assemble(candidates[:count]).files)
            fault = gate.validation.fault(harness, {each.spec for each in candidates[:count]})
            if fault is None:
                break
            blame = candidates[count - 1], fault
    return blame
