"""Before any run: static rules against tests that are unsafe or cannot be repeated."""

from __future__ import annotations

from covergen_core.api import Finding
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.model import Rejection
from covergen_core.gate.policy import Policy
from covergen_core.gate.traits import findings
from covergen_core.syntax.tokens import tokens

RULES = {
    "no-sleep": "it waits for real time to pass; use a fake clock, or wait for the event itself",
    "no-deadline-poll": "it polls or tries again; wait for the event itself, and check once",
    "no-os-specific": "it depends on the operating system; fake what differs",
    "no-real-network": "it uses the real network; fake the client, or serve on loopback",
    "no-real-clock": "it reads the real clock; fix the time, or pass it in",
    "no-skipped-tests": "it skips, singles out or expects a failure; every case must run and pass",
}


def check(evidence: Evidence, policy: Policy) -> Evidence:
    candidate, repo = evidence.candidate, evidence.harness.repo
    disabled = set(evidence.settings.disable_rules)
    if repo.project.uses_services and not policy.enforces_rules:
        disabled.add("no-real-network")
    broken = [
        finding
        for finding in repo.language.violations(evidence.spec)
        if finding.kind not in disabled and candidate.owns(finding.line)
    ]
    if fatal := [f for f in broken if policy.enforces_rules or _no_run_can_judge(evidence, f)]:
        at_fault = {
            c.name: _explained(f) for c in candidate.cases for f in fatal if f.line in c.lines
        }
        said = [_explained(finding) for finding in fatal]
        raise Rejection("rule_violation", said[0], "\n".join(said), at_fault)
    return evidence.with_warnings(*(f"line {f.line}: {_explained(f)}" for f in broken))


def _explained(finding: Finding) -> str:
    advice = RULES.get(finding.kind, "the language forbids it")
    return f"{finding.kind}: `{finding.text.strip()}`: {advice}"


def _no_run_can_judge(evidence: Evidence, finding: Finding) -> bool:
    """A sandbox hides the real network, and a retry hides the failure of a random check."""
    if finding.kind != "no-deadline-poll":
        return finding.kind == "no-real-network"
    spec, language = evidence.spec, evidence.harness.repo.language
    helpers = [each for each in language.definitions(spec) if finding.line in each.lines]
    for case in evidence.candidate.cases:
        called = [each for each in helpers if each.name in tokens(spec, case.lines)]
        lines = {*case.lines, *(line for each in called for line in each.lines)}
        kinds = {each.kind for each in findings(language, spec) if each.line in lines}
        # A loop that reads the clock waits for a deadline, and not for a lucky draw.
        if finding.line in lines and "random" in kinds and "clock" not in kinds:
            return True
    return False
