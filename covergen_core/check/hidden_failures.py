"""Old cases that the change breaks, and that were skipped, loosened or removed to get to green.

No bug need be planted for these: the change itself is the one that the suite now lets through.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from covergen_core.api import Case, RunResult
from covergen_core.check.failures import repeated_runs
from covergen_core.check.old_cases import OldCases
from covergen_core.execution.output import gist
from covergen_core.gate.existing.old_code import in_tree, time_limit, words_of
from covergen_core.gate.results import case_of
from covergen_core.index.keys import digest
from covergen_core.repo.baseline import CaseId, failures, suite_plan
from covergen_core.report.check_model import CheckFinding, RepoCheck
from covergen_core.syntax.tokens import tokens

_MOST_FINDINGS = 3


def hidden_failures(old: OldCases, into: RepoCheck) -> list[CheckFinding]:
    repo, diff = old.repo, old.diff
    is_pinned = any(case.on_old_code in ("fails", "absent") for case in into.cases)
    written = {
        (spec, name): case_of(name, None, repo.language.cases(diff.old(spec)))
        for spec, name in sorted(old.broken - old.now.failing if diff.old_code else ())
    }
    ids = {c: f"m{digest(c[0], own.name if own else c[1])[:9]}" for c, own in written.items()}
    left = {c: own for c, own in written.items() if ids[c] not in repo.settings.check.ignore}
    off = [
        c
        for c, own in left.items()
        if own and (c[0], own.name) in old.switched_off
        if not (is_pinned and _names_what_went(old, c[0], own))
    ]
    edited = [c for c, own in left.items() if not (is_pinned or _went(old, c, own))]
    if not off and not (edited and _suite_passes_on_old_code(old)):
        return []
    found: dict[str, CheckFinding] = {}
    for (spec, name), why in _broken_for_sure(old, off or edited):
        how = "it is switched off" if off else "no test tells the old code from the new"
        message = (
            f"the old `{name}` passed at the base, and fails on this code ({why}); now {how}. "
            "Mend the code, or make the test expect the new result"
        )
        own = case_of(name, None, repo.language.cases(repo.document(spec)))
        line, mark = own.lines.start if own else 1, ids[spec, name]
        found.setdefault(mark, CheckFinding("weakened", spec, line, message, mutant_id=mark))
    return [*found.values()][:_MOST_FINDINGS]


def _went(old: OldCases, broken: CaseId, case: Case | None) -> bool:
    """Whether its checks may have gone with the code that they tested."""
    repo, diff = old.repo, old.diff
    then, now = diff.old(broken[0]), repo.document(broken[0])
    if case and _names_what_went(old, broken[0], case):
        return True
    later = (each for each in repo.language.cases(now) if case and each.name == case.name)
    had = Counter(tokens(then, case.lines if case else ()))
    growth = sum(
        len(tokens(repo.document(path))) - len(tokens(repo.parsed(path, data or b"")))
        for path, data in diff.old_code.items()
    )
    is_rewritten = any(Counter(tokens(now, each.lines)) - had for each in later)
    return growth < 0 and not is_rewritten


def _names_what_went(old: OldCases, spec: str, case: Case) -> bool:
    lost = old.diff.lost_words & words_of(old.diff.old(spec), case)
    return any(not word[0].isdigit() for word in lost)


def _suite_passes_on_old_code(old: OldCases) -> bool:
    with in_tree(old.repo, old.diff.old_code) as harness:
        result = harness.run(suite_plan(old.repo, None, measure=False)).result
    return old.is_as_now(result)


def _broken_for_sure(old: OldCases, cases: Sequence[CaseId]) -> Iterator[tuple[CaseId, str]]:
    """Each with its failure. A flaky one may be switched off with no blame."""
    specs, limit = {spec for spec, _ in cases}, time_limit(old.repo, old.now.seconds)
    before = repeated_runs(old.repo, old.diff.old_tree, specs, limit)
    after = repeated_runs(old.repo, old.diff.old_tests, specs, limit)
    for case in filter(old.passed_before, cases):
        passed = all(_has_passed(each, case) for each in before[case[0]])
        if passed and all(case in failures(each) for each in after[case[0]]):
            said = (c.message for c in after[case[0]][0].cases if (c.spec, c.name) == case)
            yield case, gist(next(said))


def _has_passed(result: RunResult, case: CaseId) -> bool:
    return {c.outcome for c in result.cases if (c.spec, c.name) == case} == {"passed"}
