"""It still passes in another locale. Only a test whose lines use the machine's is tried."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from covergen_core.coverage.model import Coverage
from covergen_core.gate.effects import effects_of
from covergen_core.gate.model import Blame, Candidate, Rejection
from covergen_core.gate.suite.confirmation import Confirmation

_LOCALE = "de_DE.UTF-8"
_VARIABLES = ("LANG", "LC_ALL")


def first_to_fail_abroad(
    confirmation: Confirmation, group: Sequence[Candidate], ran: Mapping[Candidate, Coverage]
) -> Blame | None:
    repo = confirmation.gate.repo
    if any(name in repo.workspaces.given_environment for name in _VARIABLES):
        return None
    users = [each for each in group if "locale" in effects_of(repo, each, ran[each])]
    blame = (
        confirmation.failing_only_with(users, dict.fromkeys(_VARIABLES, _LOCALE)) if users else None
    )
    if blame is None:
        return None
    candidate, fault = blame
    reason = f"it depends on the machine's locale. With LANG={_LOCALE}, {fault.reason}"
    return candidate, Rejection("flaky", reason, fault.detail)
