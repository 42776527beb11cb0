"""Puts the new and changed cases through the gate, and turns its verdicts into findings."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from covergen_core.api import Case, Selection
from covergen_core.check.case_edits import has_other_set_up, passing
from covergen_core.check.failures import Failures, suite_at_base
from covergen_core.config.schema import FindingKind
from covergen_core.gate.existing.gating import judge_offer
from covergen_core.gate.existing.offers import Offer, offer_cases
from covergen_core.gate.existing.old_code import on_old_code
from covergen_core.gate.model import Assembly, Candidate, OnOldCode, Verdict
from covergen_core.gate.policy import CHECK
from covergen_core.gate.results import case_of
from covergen_core.repo.baseline import Baseline, CaseId
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.repo import Repo
from covergen_core.report.check_model import CheckFinding, RepoCheck
from covergen_core.report.from_ledger import gate_result
from covergen_core.report.model import CandidateResult
from covergen_core.syntax.tokens import tokens

Cases = Mapping[str, Sequence[Case]]

_WEAK = ("weak_assertions", "tautological")
_TIMERS = frozenset(["bench", "benchmark", "Benchmark"])
_WITHOUT_BUGS = replace(CHECK, plants_bugs=False)


def _fed_anew(repo: Repo, diff: PackageDiff, now: Baseline) -> Cases:
    """The cases whose shared tables or data files have changed, along with the code."""
    data = {posixpath.basename(path) for path in diff.support}
    return {
        spec: passing(repo, repo.document(spec), now.passed)
        for spec in sorted({spec for spec, _ in now.passed} if diff.old_code else ())
        if (spec in diff.specs and has_other_set_up(repo, diff, spec))
        or any(n in repo.text(spec) or n.startswith(posixpath.basename(spec)) for n in data)
    }


def _joined(one: Cases, other: Cases) -> Cases:
    both = {spec: {*one.get(spec, ()), *other.get(spec, ())} for spec in {**one, **other}}
    return {s: sorted(cases, key=lambda case: case.start) for s, cases in both.items() if cases}


def report_new_cases(
    repo: Repo, diff: PackageDiff, now: Baseline, new: Cases, failures: Failures, into: RepoCheck
) -> None:
    """An unedited case counts as changed if a new row makes it fail on the old code."""
    new = {spec: cases for spec, cases in new.items() if (spec, "") not in now.failing}
    fed = _fed_anew(repo, diff, now)
    tried = _joined(new, fed)
    proofs = on_old_code(repo, diff, tried, now.seconds) if tried else {}
    proven = {s: [c for c in fed[s] if proofs.get((s, c.name)) == "fails"] for s in fed}
    if changed := _joined(new, proven):
        _NewCases(repo, diff, now, changed, failures).report(proofs, into)


class _NewCases:
    def __init__(
        self, repo: Repo, diff: PackageDiff, now: Baseline, changed: Cases, failures: Failures
    ) -> None:
        self._repo, self._diff, self._changed = repo, diff, changed
        passed, failing = self._written(now.passed), self._written(now.failing)
        self._failed = set(failing.values())
        self._passed = set(passed.values()) - self._failed
        self._failed_before = set(self._written(failures.as_before).values())
        before = suite_at_base(repo, diff) if now.litter else now
        # The suite has run with the new cases already. It runs again only to explain a failure.
        victims = failures.only_in_suite
        self._is_clean = not (
            victims or failing or now.error or now.litter - (before or now).litter
        )
        self._others = replace(
            now,
            passed=(now.passed - passed.keys()) | victims,
            failing=now.failing - failing.keys() - victims,
            litter=(before or now).litter,
            measured=False,
            scope=None if victims or failing else tuple(self._changed),
        )

    def report(self, proofs: Mapping[CaseId, OnOldCode], into: RepoCheck) -> None:
        if not self._diff.old_code:
            proofs = dict.fromkeys(self._passed, "passes")
        policy = replace(CHECK, passed_with_suite=self._is_clean)
        results = self._judged(offer_cases(self._repo, self._diff, self._changed, proofs, policy))
        # The gate stops at a weak case, which may be flaky or harmful too.
        weak = self._only({case for case, each in results.items() if each.verdict.status in _WEAK})
        if weak:
            policy = replace(policy, plants_bugs=False)
            further = self._judged(offer_cases(self._repo, self._diff, weak, proofs, policy))
            results |= {case: each for case, each in further.items() if not each.verdict.accepted}
        for spec, cases in self._changed.items():
            for case in cases:
                into.cases.append(result := results[spec, case.name])
                if excuse := self._excuse(spec, case, result):
                    into.not_judged.append(f"{spec}: `{case.name}` {excuse}")
                elif not result.verdict.accepted:
                    said = f"`{case.name}`: {result.verdict.reason}"
                    kind = self._kind(spec, case, result.verdict)
                    into.findings.append(CheckFinding(kind, spec, case.lines.start, said))
        into.findings += self._unproven(into.cases)

    def _written(self, cases: Collection[CaseId]) -> dict[CaseId, CaseId]:
        """For the reported names that are of new cases, the written ones."""
        repo, changed = self._repo, self._changed
        every = {spec: repo.language.cases(repo.document(spec)) for spec in changed}
        own = ((s, n, case_of(n, None, every[s])) for s, n in cases if s in changed)
        return {(s, n): (s, case.name) for s, n, case in own if case and case in changed[s]}

    def _only(self, wanted: Collection[CaseId]) -> Cases:
        found = {
            s: [c for c in cases if (s, c.name) in wanted] for s, cases in self._changed.items()
        }
        return {spec: cases for spec, cases in found.items() if cases}

    def _judged(self, offer: Offer) -> dict[CaseId, CandidateResult]:
        ledger = judge_offer(self._repo, offer, self._others, self._others.scope)
        results = gate_result(ledger, 0, by_case=True).candidates
        return {(each.spec, each.case or ""): each for each in results}

    def _excuse(self, spec: str, case: Case, result: CandidateResult) -> str | None:
        """Why the verdict says nothing about the change, if it does not."""
        own, verdict, status = (spec, case.name), result.verdict, result.verdict.status
        if own in self._failed_before:
            return None if verdict.accepted else "fails at the base too."
        if own in self._failed and (verdict.accepted or status in _WEAK):
            return "failed in one run of the suite, and never again."
        if verdict.accepted:
            return None if result.on_old_code else "could not be run on the old code."
        if status in ("error", "rule_violation"):
            return f"could not be judged: {verdict.reason}"
        if own not in self._passed | self._failed:
            return "is not run by the suite."
        if status in ("test_failed", "build_failed", "timeout") and own in self._passed:
            return f"passes with the suite, but not alone: {verdict.reason}"
        if status in ("flaky", "pollutes") and self._was_no_better(spec, case.name):
            return f"was no better at the base: {verdict.reason}"
        unplanted = status in _WEAK and not (verdict.tried or verdict.bad_cases)
        if unplanted and not self._cannot_fail(spec, case):
            return f"could not be judged: {verdict.reason}"
        return None

    def _kind(self, spec: str, case: Case, verdict: Verdict) -> FindingKind:
        if verdict.status != "tautological":
            return "weak_test" if verdict.status == "weak_assertions" else "bad_test"
        # Its checks may be in a helper, or it may be a benchmark or an old smoke test.
        language, old = self._repo.language, self._diff.old(spec)
        checked = {each.line for each in language.assertions(old) if each.shape != "constant"}
        was_so = any(
            checked.isdisjoint(c.lines) for c in language.cases(old) if c.name == case.name
        )
        now = self._repo.document(spec)
        checks = {each.line for each in language.assertions(now)}.difference(case.lines)
        helpers = {d.name for d in language.definitions(now) if checks.intersection(d.lines)}
        has_helper = helpers.intersection(tokens(now, case.lines)).difference(case.titles)
        is_timed = not _TIMERS.isdisjoint(tokens(now, case.lines))
        return "weak_test" if verdict.killed or was_so or has_helper or is_timed else "bad_test"

    def _cannot_fail(self, spec: str, case: Case) -> bool:
        written = self._repo.language.assertions(self._repo.document(spec))
        return {each.shape for each in written if each.line in case.lines} == {"constant"}

    def _was_no_better(self, spec: str, name: str) -> bool:
        """Whether the case was there before the change, and is rejected on that tree too."""
        tree, language = self._diff.old_tree, self._repo.language
        # Its file may have been renamed.
        homes = (spec, *(each for each in self._diff.specs if self._repo.read(each) is None))
        had = (
            (s, tuple(c for c in language.cases(self._diff.old(s)) if c.name == name))
            for s in homes
        )
        spec, cases = next((each for each in had if each[1]), (spec, ()))
        if not cases:
            return False
        lines = frozenset(line for case in cases for line in case.lines)
        old = Candidate(spec=spec, policy=_WITHOUT_BUGS, files=tree, cases=cases, added_lines=lines)
        selections = (Selection(spec, cases),)
        offer = Offer(
            (old,), {**tree, spec: None}, lambda chosen: Assembly(tree, selections * len(chosen))
        )
        alone = Baseline(coverage={}, litter=self._others.litter, measured=False, scope=(spec,))
        ledger = judge_offer(self._repo.with_files(tree), offer, alone, alone.scope)
        return ledger.verdicts[old].status in ("flaky", "pollutes")

    def _unproven(self, cases: Sequence[CandidateResult]) -> Iterator[CheckFinding]:
        diff = self._diff
        edited = [p for p in diff.old_code if p in self._repo.sources and diff.old_tree[p]]
        if edited and cases and all(case.on_old_code == "passes" for case in cases):
            several = f"all {len(cases)} new or changed cases pass"
            which = several if len(cases) > 1 else f"`{cases[0].case}` passes"
            message = f"{which} on the old code too, so no test shows what this change does"
            yield CheckFinding(
                "unproven", edited[0], min(diff.lines.get(edited[0]) or [1]), message
            )
