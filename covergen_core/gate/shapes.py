"""What a test's assertions look like. This names a rejection, and never overrules a caught bug."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from covergen_core.api import Assertion
from covergen_core.gate.model import Rejection
from covergen_core.gate.policy import Policy


def is_vague(assertions: Collection[Assertion]) -> bool:
    """Whether it has assertions, but none that looks at a value."""
    return bool(assertions) and all(each.shape in ("vague", "constant") for each in assertions)


def checks_a_value(assertions: Iterable[Assertion]) -> bool:
    return any(each.shape == "value" for each in assertions)


def shape_fault(
    assertions: Collection[Assertion], policy: Policy, disabled_rules: Collection[str] = ()
) -> Rejection | None:
    if not assertions:
        rule, fault = "no-tautology", Rejection("tautological", "it asserts nothing")
    elif all(each.shape == "constant" for each in assertions):
        rule, fault = "no-tautology", Rejection("tautological", "its assertions cannot fail")
    elif is_vague(assertions):
        reason = "it checks only that there is some result or error, not which"
        rule, fault = "behavioral-evidence", Rejection("weak_assertions", reason)
    elif not (checks_a_value(assertions) or policy.trusts_snapshots):
        rule, fault = "no-snapshot-only", Rejection("weak_assertions", "it only takes snapshots")
    else:
        return None
    return None if rule in disabled_rules else Rejection(fault.status, f"{rule}: {fault.reason}")
