"""Runs the repo's `validate` commands, such as its linters."""

from __future__ import annotations

import logging
import shlex
from collections.abc import Collection

from covergen_core.api import Completed, CovergenError
from covergen_core.execution.output import gist, plain
from covergen_core.gate.model import Rejection
from covergen_core.repo.codebase import Files
from covergen_core.repo.harness import Harness

log = logging.getLogger(__name__)

_NOT_FOUND = (126, 127)


class Validation:
    """Blames a test only for what did not already fail without it, in the tree `base`."""

    def __init__(self, base: Files) -> None:
        self._base = base
        self._without: dict[tuple[str, ...], Completed] = {}

    def fault(self, harness: Harness, specs: Collection[str]) -> Rejection | None:
        for argv in map(tuple, harness.repo.settings.validate_commands):
            done = _run(harness, argv)
            if done.ok or self._failed_as_before(harness, argv, done, specs):
                continue
            output = plain(harness.workspaces.redact(done.output))
            return Rejection(
                "validate_failed", f"`{shlex.join(argv)}` fails: {gist(output)}", output
            )
        return None

    def _failed_as_before(
        self, harness: Harness, argv: tuple[str, ...], done: Completed, specs: Collection[str]
    ) -> bool:
        if argv not in self._without:
            with harness.staging(self._base):
                self._without[argv] = _run(harness, argv)
            if not self._without[argv].ok:
                log.warning("`%s` fails without any new test, too.", shlex.join(argv))
        before = self._without[argv]
        # Only a command that names the files at fault can show that the new test is not one.
        names = [spec.rpartition("/")[2] for spec in specs]
        others = (path.rpartition("/")[2] for path in harness.repo.project.files)
        return (
            not before.ok
            and any(name in done.output for name in others if "." in name)
            and all(done.output.count(name) <= before.output.count(name) for name in names)
        )


def _run(harness: Harness, argv: tuple[str, ...]) -> Completed:
    done = harness.workspace.run(
        argv, timeout=harness.repo.settings.gate.baseline_timeout_ms / 1000
    )
    harness.workspace.litter()
    if done.exit_code in _NOT_FOUND or done.timed_out:
        output = harness.workspaces.redact(done.output)
        cause = "it did not end in time" if done.timed_out else gist(output)
        raise CovergenError(
            f"The validate command `{shlex.join(argv)}` could not run: {cause}",
            "Install it, or correct `validate` in covergen.yaml.",
        )
    return done
