"""Before any run: static rules against tests that are unsafe or cannot be repeated."""

from __future__ import annotations

from covergen_core.api import Assertion, Document, Finding
from covergen_core.gate.model import Candidate, Rejection
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import words

RULES = {
    "no-sleep": "it waits for real time to pass; use a fake clock, or wait for the event itself",
    "no-deadline-poll": "it polls or tries again; wait for the event itself, and check once",
    "no-os-specific": "it depends on the operating system; fake what differs",
    "no-real-network": "it uses the real network; fake the client, or serve on loopback",
    "no-real-clock": "it reads the real clock; fix the time, or pass it in",
    "no-skipped-tests": "it skips, singles out or expects a failure; every case must run and pass",
}


def check_rules(repo: Repo, candidate: Candidate, spec: Document) -> list[str]:
    """Reject for a broken rule, or warn where only a run could show that it matters."""
    disabled = set(repo.settings.disable_rules)
    if repo.project.uses_services and not candidate.generated:
        disabled.add("no-real-network")
    broken = [
        finding
        for finding in repo.language.violations(spec)
        if finding.kind not in disabled and candidate.owns(finding.line)
    ]
    said = {
        f: f"{f.kind}: `{f.text.strip()}`: {RULES.get(f.kind, 'the language forbids it')}"
        for f in broken
    }
    if fatal := [f for f in broken if candidate.generated or _is_fatal(repo, candidate, spec, f)]:
        at_fault = [c.name for c in candidate.cases if any(f.line in c.lines for f in fatal)]
        raise Rejection(
            "rule_violation", said[fatal[0]], "\n".join(said[f] for f in fatal), at_fault
        )
    return [f"line {finding.line}: {text}" for finding, text in said.items()]


def _is_fatal(repo: Repo, candidate: Candidate, spec: Document, finding: Finding) -> bool:
    """A test that draws random numbers until its check passes never fails, so no run can tell."""
    if finding.kind != "no-deadline-poll":
        return finding.kind == "no-real-network"
    effects, lines = repo.language.effects(spec), spec.text.split("\n")
    if any(each.kind == "clock" and each.line == finding.line for each in effects):
        return False  # It waits for a deadline, and not for luck.
    helpers = {d.name for d in repo.language.definitions(spec) if finding.line in d.lines}
    return any(
        finding.line in case.lines or helpers & words(lines[each.line - 1])
        for each in effects
        for case in candidate.cases
        if each.kind == "random" and each.line in case.lines
    )


def own_assertions(repo: Repo, candidate: Candidate, spec: Document) -> list[Assertion]:
    return [each for each in repo.language.assertions(spec) if candidate.owns(each.line)]


def shape_fault(assertions: list[Assertion], disabled: list[str]) -> Rejection | None:
    """What the assertions' look says against a test. It never overrules a caught bug."""
    shapes = {assertion.shape for assertion in assertions}
    if not shapes:
        rule, fault = "no-tautology", Rejection("tautological", "it asserts nothing")
    elif shapes == {"constant"}:
        rule, fault = "no-tautology", Rejection("tautological", "its assertions cannot fail")
    elif shapes <= {"constant", "vague"}:
        reason = "it checks only that there is some result or error, not which"
        rule, fault = "behavioral-evidence", Rejection("weak_assertions", reason)
    elif "value" not in shapes:
        rule, fault = "no-snapshot-only", Rejection("weak_assertions", "it only takes snapshots")
    else:
        return None
    return None if rule in disabled else Rejection(fault.status, f"{rule}: {fault.reason}")
