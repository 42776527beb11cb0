"""Scenarios that offer a candidate to the gate, and expect one status."""

from __future__ import annotations

import time

from covergen_core.gate.model import Status, Verdict
from covergen_core.testing.hook_monitor import summary
from covergen_core.testing.results import Nonconformance, NotOffered, expect
from covergen_core.testing.session import GATE, QUICK, KitSession

_RUN, _LCOV = "covergen_run", "covergen_normalise_lcov"
_SUSPECTS: dict[Status, str] = {
    "rule_violation": "Language.violations (rules.scm)",
    "build_failed": "Language.merge and Language.tidy",
    "pollutes": "covergen_runner (caches)",
    "no_coverage_gain": _LCOV,
    "tautological": "Language.assertions",
    "weak_assertions": "Language.operators",
}
"""Where to look when a candidate gets this status and should not. For the rest, the run hook."""
_GRACE_SECONDS = 50


def existing_spec(session: KitSession) -> None:
    """A good test is accepted into an existing spec"""
    expect_accepted("good", session.verdict("good"))


def new_spec(session: KitSession) -> None:
    """A good test is accepted into a new spec"""
    repo, spec = session.repo, session.candidate("good_new").spec
    expect(
        repo.runner.inline_specs or (repo.read(spec) is None and repo.is_spec_path(spec)),
        "covergen_runner (spec_template, specs) and covergen_place_spec",
        f"The tests of {session.kit.unloaded} go to {spec}, which should be a new spec.",
    )
    expect_accepted("good_new", session.verdict("good_new"))


def together(session: KitSession) -> None:
    """Accepted tests are confirmed, then run with the suite"""
    names = ("good", "good_new")
    for name, verdict in zip(names, session.verified(names), strict=True):
        expect_accepted(name, verdict)


def rule_violation(session: KitSession) -> None:
    """Rejected: it breaks a static rule"""
    if not session.fixture.has("rule_violation"):
        raise NotOffered
    rule = "A test that sleeps must be captured as @no-sleep."
    _expect(session, "rule_violation", "rule_violation", _SUSPECTS["rule_violation"], rule)


def build_failed(session: KitSession) -> None:
    """Rejected: it does not build"""
    rule = "A spec that does not compile or load belongs in RunResult.broken."
    _expect(session, "build_failed", "build_failed", _RUN, rule)


def test_failed(session: KitSession) -> None:
    """Rejected: it fails"""
    rule = "A case that fails must be reported, with the outcome `failed`."
    _expect(session, "test_failed", "test_failed", _RUN, rule)


def early_exit(session: KitSession) -> None:
    """Rejected: it exits 0 early"""
    rule = "With no fresh report, give no cases, and leave RunResult.broken empty."
    candidate = session.candidate("early_exit")
    result = session.run(candidate.files, selection=(candidate.selection,), cold=True).result
    problem = "No case of kit/early_exit.txt ends, so none passed. Is this an earlier run's report?"
    passed = any(each.outcome == "passed" for each in result.cases)
    expect(not passed, _RUN, f"{problem} {rule}\n{summary(result)}")
    _expect(session, "early_exit", "test_failed", _RUN, rule)


def hang(session: KitSession) -> None:
    """Rejected: it hangs"""
    limit = 1 + 1.5 * min(session.baseline.seconds, session.verdict("good").seconds / 3)
    rule = "Give request.timeout to workspace.run, and its timed_out to the RunResult."
    started = time.monotonic()
    with session.settings(gate=GATE.model_copy(update={"timeout_ms": int(limit * 1000)})):
        _expect(session, "hang", "timeout", _RUN, rule)
    waited = time.monotonic() - started
    problem = f"A run with a limit of {limit:.0f} s was stopped after {waited:.0f} s. {rule}"
    expect(waited < limit + 3 * session.baseline.seconds + _GRACE_SECONDS, _RUN, problem)


def flaky(session: KitSession) -> None:
    """Rejected: it passes only once"""
    rule = "Each run must run the cases again, with $TMPDIR as its temporary folder."
    _expect(session, "flaky", "flaky", _RUN, rule)


def pollutes(session: KitSession) -> None:
    """Rejected: it leaves a file in the tree"""
    rule = "Cases must run in the project's cwd, and Runner.caches must not match what they write."
    with session.settings(disable_rules=["no-outside-effects"]):
        _expect(session, "pollutes", "pollutes", _RUN, rule)


def no_coverage_gain(session: KitSession) -> None:
    """Rejected: it covers nothing new"""
    rule = "A run's coverage must hold nothing from an earlier run."
    _expect(session, "no_coverage_gain", "no_coverage_gain", _LCOV, rule)


def weak_assertions(session: KitSession) -> None:
    """Rejected: it catches no planted bug"""
    hook = "Language.operators and covergen_run"
    rule = (
        "Its lines need a mutant with the role `output` that a not-null check survives, "
        "and an error raised in the source must be `crashed`."
    )
    verdict = _expect(session, "weak_assertions", "weak_assertions", hook, rule)
    survived = any(trial.outcome == "survived" for trial in verdict.trials)
    expect(survived, hook, f"No mutant ran and survived. {rule}\n{told(verdict)}")


def validate_failed(session: KitSession) -> None:
    """Rejected: it fails the project's own checks"""
    spec = session.candidate("good").spec
    size = len(session.repo.read(spec) or b"")
    unchanged = ["sh", "-c", f'test $(wc -c < "$0") -eq {size}', spec]
    with session.settings(validate_commands=[unchanged], **QUICK):
        verdict = session.judge("good")
    hook = "Language.assertions" if verdict.status == "weak_assertions" else _RUN
    problem = f"kit/good.txt should fail a check that its spec is unchanged.\n{told(verdict)}"
    expect(verdict.status == "validate_failed", hook, problem)


def expect_accepted(name: str, verdict: Verdict) -> None:
    if not verdict.accepted:
        hook = _SUSPECTS.get(verdict.status, _RUN)
        if verdict.status == "error" and "no coverage" in (verdict.reason or ""):
            hook = _LCOV
        elif verdict.status == "weak_assertions" and verdict.trials:
            hook += f" and {_RUN}"
        raise Nonconformance(hook, f"kit/{name}.txt should be accepted.\n{told(verdict)}")


def _expect(session: KitSession, name: str, status: Status, hook: str, rule: str) -> Verdict:
    verdict = session.verdict(name)
    if verdict.status in ("rule_violation", "tautological") and verdict.status != status:
        hook, rule = f"kit/{name}.txt and {_SUSPECTS[verdict.status]}", ""
    problem = f"kit/{name}.txt should be `{status}`. {rule}\n{told(verdict)}"
    expect(verdict.status == status, hook, problem)
    return verdict


def told(verdict: Verdict) -> str:
    lines = [f"It was `{verdict.status}`" + (f": {verdict.reason}" if verdict.reason else ".")]
    lines += [
        f"  {trial.outcome}: line {trial.line}, {trial.mutant.operator}, "
        f"`{trial.mutant.shown or trial.mutant.replacement}`"
        for trial in verdict.trials
    ]
    return "\n".join([*lines, verdict.detail[-1200:]]).strip()
