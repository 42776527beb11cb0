"""Puts the new and changed cases through the gate, and turns its verdicts into findings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from covergen_core.api import Case
from covergen_core.check.failures import Failures
from covergen_core.gate.existing.gating import GateInterrupted, judge_offer
from covergen_core.gate.existing.offers import offer_cases
from covergen_core.gate.existing.old_code import on_old_code
from covergen_core.gate.ledger import Ledger
from covergen_core.gate.model import Candidate, Verdict
from covergen_core.gate.policy import CHECK
from covergen_core.gate.results import case_of
from covergen_core.repo.baseline import Baseline, CaseId
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.repo import Repo
from covergen_core.report.check_model import Finding, RepoCheck
from covergen_core.report.from_ledger import gate_result


def judge_new_cases(
    repo: Repo,
    diff: PackageDiff,
    now: Baseline,
    changed: Mapping[str, Sequence[Case]],
    failures: Failures,
    into: RepoCheck,
) -> None:
    def written(cases: frozenset[CaseId] | set[CaseId]) -> dict[CaseId, CaseId]:
        """For the reported names that are of new cases, the written ones."""
        every = {spec: repo.language.cases(repo.document(spec)) for spec in changed}
        own = ((s, n, case_of(n, None, every[s])) for s, n in cases if s in changed)
        return {(s, n): (s, case.name) for s, n, case in own if case and case in changed[s]}

    loading = {spec: cases for spec, cases in changed.items() if (spec, "") not in now.failing}
    passed, failing = written(now.passed), written(now.failing)
    # The suite has run with the new cases already. It runs again only to explain a failure.
    victims = failures.only_in_suite
    others = replace(
        now,
        passed=(now.passed - passed.keys()) | victims,
        failing=now.failing - failing.keys() - victims,
        litter=frozenset(),
        measured=False,
        scope=None if victims or failing else tuple(loading),
    )
    proofs = on_old_code(repo, diff, loading, now.seconds)
    offer = offer_cases(repo, diff, loading, proofs, CHECK)
    findings = _Findings(repo, diff, into)
    findings.passed_in_suite = set(passed.values()) - set(failing.values())
    findings.failed_before = set(written(failures.as_before).values())
    findings.failed_in_suite = set(failing.values())
    try:
        findings.add(judge_offer(repo, offer, others, others.scope))
    except GateInterrupted as stop:
        findings.add(stop.ledger)
        raise


class _Findings:
    passed_in_suite: set[CaseId]
    failed_in_suite: set[CaseId]
    failed_before: set[CaseId]

    def __init__(self, repo: Repo, diff: PackageDiff, into: RepoCheck) -> None:
        self._repo, self._diff, self._into = repo, diff, into

    def add(self, ledger: Ledger) -> None:
        results = gate_result(ledger, 0, by_case=True).candidates
        for candidate, result in zip(ledger.verdicts, results, strict=True):
            case, verdict = candidate.cases[0], result.verdict
            if not self._diff.old_code and (candidate.spec, case.name) in self.passed_in_suite:
                result = replace(result, on_old_code="passes")
            self._into.cases.append(result)
            if verdict.accepted:
                if result.on_old_code is None and self._diff.old_code:
                    said = f"{candidate.spec}: `{case.name}` could not be run on the old code."
                    self._into.not_judged.append(said)
                continue
            said = f"`{case.name}`: {verdict.reason}"
            if excuse := self._excuse(candidate, verdict):
                self._into.not_judged.append(f"{candidate.spec}: `{case.name}` {excuse}")
            elif self._is_only_weak(candidate, verdict):
                self._into.findings.append(
                    Finding("weak_test", candidate.spec, case.lines.start, said)
                )
            else:
                self._into.findings.append(
                    Finding("bad_test", candidate.spec, case.lines.start, said)
                )
        self._into.findings += self._unproven()

    def _excuse(self, candidate: Candidate, verdict: Verdict) -> str | None:
        """Why the verdict says nothing about the change, if it does not."""
        case = candidate.spec, candidate.cases[0].name
        if case in self.failed_before:
            return "fails at the base too."
        if verdict.status in ("error", "rule_violation", "no_coverage_gain"):
            return f"could not be judged: {verdict.reason}"
        if case not in self.passed_in_suite | self.failed_in_suite:
            return "is not run by the suite."
        alone = ("test_failed", "build_failed", "timeout")
        if verdict.status in alone and case in self.passed_in_suite:
            return f"passes with the suite, but not alone: {verdict.reason}"
        if verdict.status == "weak_assertions" and not verdict.tried and not verdict.bad_cases:
            return f"could not be judged: {verdict.reason}"
        return None

    def _is_only_weak(self, candidate: Candidate, verdict: Verdict) -> bool:
        if verdict.status != "tautological":
            return verdict.status == "weak_assertions"
        # Its checks may be in a helper, or it may have been a smoke test all along.
        language, old = self._repo.language, self._diff.old(candidate.spec)
        checked = {each.line for each in language.assertions(old) if each.shape != "constant"}
        earlier = [case for case in language.cases(old) if case.name == candidate.cases[0].name]
        return bool(verdict.killed) or any(checked.isdisjoint(case.lines) for case in earlier)

    def _unproven(self) -> Iterator[Finding]:
        diff, cases = self._diff, self._into.cases
        edited = [p for p in diff.old_code if p in self._repo.sources and diff.old_tree[p]]
        if edited and cases and all(case.on_old_code == "passes" for case in cases):
            which = (
                f"`{cases[0].case}` passes"
                if len(cases) == 1
                else f"all {len(cases)} new or changed cases pass"
            )
            message = f"{which} on the old code too, so no test shows what this change does"
            yield Finding("unproven", edited[0], min(diff.lines.get(edited[0]) or [1]), message)
