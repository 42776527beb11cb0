"""What a user is warned of before a generator starts."""

from __future__ import annotations

import logging
from collections.abc import Iterable

from covergen_core.api import Check
from covergen_core.execution.sandboxes.local import HOW_TO_ISOLATE
from covergen_core.repo.codebase import Codebase

log = logging.getLogger(__name__)


def warn_of(checks: Iterable[Check]) -> None:
    for check in checks:
        if check.warning and not check.ok:
            log.warning("%s: %s. %s", check.name, check.detail, check.fix)


def warn_if_unconfined(repo: Codebase) -> None:
    """Where `auto` finds no sandbox, it gives this warning itself."""
    if repo.settings.workspace == "in-place":
        fix = f"Remove `workspace: in-place` if the suite can run in a copy. {HOW_TO_ISOLATE}"
    elif repo.config.sandbox == "local":
        fix = f"Leave out `--sandbox local`. {HOW_TO_ISOLATE}"
    else:
        return
    log.warning("%s: generated code will run with no sandbox, as you. %s", repo.name, fix)
