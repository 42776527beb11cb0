"""The audit of one repo: list its cases, plant bugs, and find the removable ones."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from covergen_core.api import CovergenError, Selection
from covergen_core.audit.case_evidence import NOT_JUDGED, CaseEvidence
from covergen_core.audit.crash_detection import CrashDetection
from covergen_core.audit.removal import Removal
from covergen_core.audit.spec_audit import SpecAudit
from covergen_core.audit.static_smells import SmellReader
from covergen_core.execution.output import gist
from covergen_core.execution.process.spawn import Interrupted
from covergen_core.gate.existing.case_inventory import (
    CaseInventory,
    specs_with_cases,
    take_inventory,
)
from covergen_core.index.baselines import measure_baseline
from covergen_core.repo.baseline import Baseline, warn_of_failing
from covergen_core.repo.parallel import in_order
from covergen_core.repo.repo import Repo
from covergen_core.report.audit_model import CaseAudit, LeftOut, RepoAudit
from covergen_core.report.wording import counted

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class AuditScope:
    specs: Sequence[str] = ()
    """Empty means all of them."""
    limit: int | None = None
    deep: bool = False
    refresh: bool = False


@dataclass(frozen=True)
class _SpecResult:
    spec: str
    evidence: Sequence[CaseEvidence] = ()
    left_out: Sequence[LeftOut] = ()


def audit_repo(repo: Repo, scope: AuditScope, aborted: Callable[[], bool]) -> RepoAudit:
    """After a signal, the cases that were finished are reported, and nothing is removable."""
    started = time.monotonic()
    whole_baseline = cache(lambda: measure_baseline(repo, refresh=scope.refresh))
    if scope.specs:
        written = specs_with_cases(repo)
        named = [spec for spec in scope.specs if spec in written]
        baseline = measure_baseline(repo, scope=named, refresh=scope.refresh)
    else:
        baseline = whole_baseline()
    warn_of_failing(repo, baseline)
    every = _collected(repo, baseline, scope.specs)
    specs = _most_suspect(repo, every, scope.limit)
    done: list[_SpecResult] = []
    under_way: dict[str, list[CaseEvidence]] = {spec: [] for spec in specs}
    removal = None
    try:
        for each in in_order(
            lambda s: _examine(repo, s, scope, under_way[s]), specs, repo.harnesses.size, aborted
        ):
            done.append(each)
            del under_way[each.spec]
            weak = sum(evidence.is_weak for evidence in each.evidence)
            said = f"{each.spec}: {counted(len(each.evidence), 'case')}, {weak} suspect"
            log.info("%s", said, extra={"done": len(done), "total": len(specs)})
        if not aborted():
            _require_planting([evidence for each in done for evidence in each.evidence])
            done, removal = _sifted(repo, whole_baseline, done)
    except Interrupted:
        pass
    unseen = len(every) - len(done)
    done += [_SpecResult(spec, [*found]) for spec, found in under_way.items() if found]
    how = "audited in full" if any(under_way.values()) else "audited"
    note = f"{unseen} of {counted(len(every), 'spec')} not {how}."
    return RepoAudit(
        name=repo.name,
        runner=repo.runner.name,
        root=repo.root,
        cases=tuple(case for each in done for case in _verdicts(each.evidence, removal)),
        left_out=tuple(case for each in done for case in each.left_out),
        files=removal.files_without(removal.removable) if removal else {},
        seconds=time.monotonic() - started,
        notes=(note,) if unseen else (),
    )


def _collected(repo: Repo, baseline: Baseline, named: Sequence[str]) -> list[str]:
    """The specs that the suite itself runs."""
    reported = {spec for spec, _ in baseline.passed | baseline.failing}
    specs = [spec for spec in specs_with_cases(repo) if spec in reported]
    if strange := [spec for spec in named if spec not in specs]:
        raise CovergenError(
            f"The suite of {repo.name} runs no case of {strange[0]}.",
            "Name a spec that it runs, or none to audit them all.",
        )
    return list(named) or specs


def _most_suspect(repo: Repo, specs: list[str], limit: int | None) -> list[str]:
    def suspects(spec: str) -> int:
        reader = SmellReader(repo, spec)
        return sum(bool(reader.smells_of(case).fault) for case in reader.cases)

    return sorted(sorted(specs, key=suspects, reverse=True)[:limit]) if limit else specs


def _examine(repo: Repo, spec: str, scope: AuditScope, found: list[CaseEvidence]) -> _SpecResult:
    with repo.harnesses.borrow() as harness:
        harness.stage({})
        inventory = take_inventory(harness, Selection(spec))
        evidence = SpecAudit(harness, spec, inventory, deep=scope.deep).run(found)
    return _SpecResult(spec, evidence, list(_left_out(spec, inventory)))


def _left_out(spec: str, inventory: CaseInventory) -> Iterator[LeftOut]:
    result = inventory.run.result
    if result.timed_out or (result.broken and not result.cases):
        said = "it does not end in time" if result.timed_out else gist(min(result.broken.values()))
        yield LeftOut(spec, "", f"it does not run alone: {said}")
        return
    yield from (LeftOut(spec, each.name, each.fault) for each in inventory.entries if each.fault)
    for name in dict.fromkeys(each.name for each in inventory.unwritten):
        yield LeftOut(spec, name, "it is not written in this spec, so it cannot be run alone")


def _require_planting(found: Sequence[CaseEvidence]) -> None:
    """One case may ignore a broken source. If none noticed any bug, the bugs never ran."""
    errors = [evidence.error for evidence in found if evidence.error]
    if errors and not any(evidence.ended("killed", "crashed") for evidence in found):
        raise errors[0]


def _sifted(
    repo: Repo, whole_baseline: Callable[[], Baseline], done: Sequence[_SpecResult]
) -> tuple[list[_SpecResult], Removal]:
    """Compare the weak cases with the rest of the suite."""
    with repo.harnesses.borrow() as harness:
        harness.stage({})
        alarms = CrashDetection(
            harness, (e.entry for each in done for e in each.evidence if not e.is_weak)
        )

        def weighed(evidence: CaseEvidence) -> CaseEvidence:
            is_open = evidence.exhaustive or not evidence.smells.fault
            if evidence.is_weak and is_open and not evidence.ended("killed"):
                return replace(evidence, alarm=alarms.raised_only_by(evidence))
            return evidence

        specs = [replace(each, evidence=[*map(weighed, each.evidence)]) for each in done]
    removal = Removal(repo, whole_baseline)
    removal.sift([evidence for each in specs for evidence in each.evidence if evidence.is_weak])
    return specs, removal


def _verdicts(spec: Sequence[CaseEvidence], removal: Removal | None) -> Iterator[CaseAudit]:
    originals: dict[object, str] = {}
    for evidence in spec:
        entry, smells = evidence.entry, evidence.smells
        verdict, reason = evidence.verdict()
        case = CaseAudit(
            spec=entry.spec,
            case=entry.name,
            line=entry.cases[0].lines.start,
            verdict=verdict,
            reason=reason,
            seconds=entry.seconds,
            assertions=tuple(dict.fromkeys(each.name for each in smells.assertions)),
            trials=evidence.trials,
            judged=not reason.startswith(NOT_JUDGED),
            exhaustive=evidence.exhaustive,
            removable=bool(removal and evidence in removal.removable),
            stays_because=removal.stays_because.get(evidence) if removal else None,
        )
        original = originals.setdefault((entry.cases[0].titles[:-1], smells.body), entry.name)
        if case.removable and verdict == "weak_dynamic":
            case = replace(case, verdict="redundant", reason=f"others cover its lines; {reason}")
        elif evidence.proof and original != entry.name and _stands_alone(evidence):
            reason = f"it is a copy of `{original}`"
            case = replace(case, verdict="redundant", reason=reason, stays_because=case.reason)
        yield case


def _stands_alone(evidence: CaseEvidence) -> bool:
    """Whether its text says all that it checks: no loop around it, and no stored snapshot."""
    entry = evidence.entry
    is_plain = [result.name for result in entry.results] == [entry.name]
    shapes = {assertion.shape for assertion in evidence.smells.assertions}
    return is_plain and "value" in shapes and "snapshot" not in shapes
