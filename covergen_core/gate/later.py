"""It still passes on a later date. Only a test whose lines read the clock is tried."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from covergen_core.coverage.model import Coverage
from covergen_core.gate.confirmation import Confirmation
from covergen_core.gate.model import Blame, Candidate, Rejection
from covergen_core.repo.harness import Harness
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

_SHIM = Path(__file__).with_name("later.c")
_HOUR, _DAY = 3600, 86_400
# Another year and month. With today, these meet every weekend and all times of the day.
_SHIFTS = (401 * _DAY + 6 * _HOUR, 32 * _DAY + 12 * _HOUR, 5 * _DAY + 18 * _HOUR)


def first_to_expire(
    confirmation: Confirmation, group: Sequence[Candidate], ran: Mapping[Candidate, Coverage]
) -> Blame | None:
    repo = confirmation.gate.repo
    # A database keeps a clock of its own, which stays behind.
    if repo.project.uses_services or "no-real-clock" in repo.settings.disable_rules:
        return None
    readers = _reading_the_clock(repo, group, ran)
    if not readers:
        return None
    with repo.harnesses.borrow() as harness:
        preload = _preload(harness)
        for seconds in _SHIFTS:
            env = {"COVERGEN_SECONDS_LATER": str(seconds), **preload}
            if blame := confirmation.failing_only_with(readers, env):
                candidate, fault = blame
                reason = f"it reads the real clock. {seconds // _DAY} days from now, {fault.reason}"
                return candidate, Rejection("flaky", reason, fault.detail)
    return None


def _reading_the_clock(
    repo: Repo, group: Sequence[Candidate], ran: Mapping[Candidate, Coverage]
) -> list[Candidate]:
    @cache
    def effects(path: str, data: bytes | None) -> list[tuple[str, int]]:
        found = repo.language.effects(repo.parsed(path, data or repo.peek(path) or b""))
        return [(each.kind, each.line) for each in found]

    def reads_it(candidate: Candidate) -> bool:
        own = effects(candidate.spec, candidate.files.get(candidate.spec))
        by_file = [{kind for kind, line in own if candidate.owns(line)}]
        for path, file in ran[candidate].items():
            covered = file.covered
            by_file += [{k for k, at in effects(path, None) if at in covered}] if covered else []
        # So does a file system, and code that meets both may well compare them.
        return any("clock" in kinds for kinds in by_file) and not any(
            {"clock", "files"} <= kinds for kinds in by_file
        )

    return [candidate for candidate in group if reads_it(candidate)]


def _preload(harness: Harness) -> dict[str, str]:
    workspace = harness.workspace
    library = workspace.scratch / "later.so"
    if not library.exists():
        done = workspace.run(["cc", "-shared", "-fPIC", "-o", library, workspace.install(_SHIM)])
        if not done.ok:
            log.debug("The date cannot be moved without a C compiler: %s", done.output[-300:])
            return {}
    return {"LD_PRELOAD": workspace.visible(library)}
