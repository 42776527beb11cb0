"""Judges tests that are already in the tree. It changes none."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution.process.spawn import Interrupted
from covergen_core.gate.existing.offers import Offer, changed_cases, offer_cases, offer_files
from covergen_core.gate.existing.old_code import on_old_code
from covergen_core.gate.judge import Gate
from covergen_core.gate.ledger import Ledger
from covergen_core.gate.policy import GATE
from covergen_core.index.baselines import measure_baseline, related_specs
from covergen_core.index.store import Snapshot
from covergen_core.repo.baseline import Baseline, warn_of_failing
from covergen_core.repo.diff import PackageDiff, read_diff
from covergen_core.repo.parallel import in_order
from covergen_core.repo.related import sources_of
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class BaselineSource:
    """Where the baseline comes from."""

    reports: Sequence[Path] = ()
    fast: bool = False
    refresh: bool = False
    start: Snapshot | None = None
    """An earlier measurement that the index does not hold."""
    verifies_related_only: bool = False
    """Whether the related specs stand for the suite in the last check."""


class GateInterrupted(Interrupted):
    """A signal came, and these are the verdicts so far."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__()
        self.ledger = ledger


def gate_files(repo: Repo, specs: Sequence[str], measuring: BaselineSource) -> Ledger:
    offer = offer_files(repo, specs)
    baseline, failure = None, None
    try:
        baseline = _baseline(repo, offer, measuring)
    except CovergenError as error:
        failure = error
    if offer.kept_for_helpers and (
        baseline is None or any(not name for _, name in baseline.failing)
    ):
        # What was kept of a file may be the very part that does not compile.
        said = str(failure) if baseline is None else " ".join(baseline.load_errors)
        named = frozenset(s for s in offer.kept_for_helpers if s.rpartition("/")[2] in said)
        if named:
            offer = offer_files(repo, specs, dropped=named)
            baseline = _baseline(repo, offer, measuring)
    if baseline is None:
        raise failure or AssertionError
    return _judge_all(repo, offer, baseline, measuring)


def gate_changed_cases(repo: Repo, ref: str, measuring: BaselineSource) -> Ledger | None:
    """None where no case of this repo was added or changed."""
    diff = PackageDiff(repo, read_diff(repo.root, ref))
    changed = changed_cases(repo, diff)
    if not changed:
        return None
    baseline = _baseline(repo, offer_cases(repo, diff, changed, {}, GATE), measuring)
    proofs = on_old_code(repo, diff, changed, baseline.seconds)
    return _judge_all(repo, offer_cases(repo, diff, changed, proofs, GATE), baseline, measuring)


def _related(repo: Repo, offer: Offer) -> list[str]:
    specs = {candidate.spec for candidate in offer.candidates}
    return sorted({*specs, *related_specs(repo, sources_of(repo, specs))})


def _baseline(repo: Repo, offer: Offer, measuring: BaselineSource) -> Baseline:
    scope = _related(repo, offer) if measuring.fast else None
    return measure_baseline(
        repo,
        files=offer.base,
        reports=measuring.reports,
        scope=scope,
        refresh=measuring.refresh,
        lines_only=repo.settings.gate.gain != "line_or_branch",
        start=measuring.start,
    )


def _judge_all(repo: Repo, offer: Offer, baseline: Baseline, measuring: BaselineSource) -> Ledger:
    warn_of_failing(repo, baseline)
    scope = _related(repo, offer) if measuring.verifies_related_only else baseline.scope
    return judge_offer(repo, offer, baseline, scope)


def judge_offer(
    repo: Repo, offer: Offer, baseline: Baseline, scope: Sequence[str] | None
) -> Ledger:
    """`scope` names the specs that stand for the suite in the last check."""
    ledger = Ledger(Gate(repo, baseline, offer.base))
    try:
        _judge_each(ledger, offer)
        ledger.verify(offer.assemble, scope)
    except Interrupted:
        ledger.abandon()
        raise GateInterrupted(ledger) from None
    return ledger


def _judge_each(ledger: Ledger, offer: Offer) -> None:
    gate, total = ledger.gate, len(offer.candidates)
    plants_bugs = any(each.policy.plants_bugs for each in offer.candidates)
    how = "against the rest of the suite" if plants_bugs else "for flakiness and harm alone"
    log.info("%s: judging %d %s", gate.repo.name, total, how)
    ahead = in_order(lambda c: gate.judge(c, gate.baseline.coverage), offer.candidates, gate.jobs)
    for done, (verdict, candidate) in enumerate(zip(ahead, offer.candidates, strict=True), 1):
        status = ledger.enter(candidate, verdict).status
        progress = {"done": done, "total": total}
        log.info(
            "%s: %s", candidate.spec, "admitted" if status == "accepted" else status, extra=progress
        )
