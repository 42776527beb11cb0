"""Runs the repo's `validate` commands, such as its linters."""

from __future__ import annotations

import logging
import posixpath
import re
import shlex
import threading
from collections import Counter
from collections.abc import Collection, Sequence

from covergen_core.api import Completed, CovergenError, Project
from covergen_core.execution.output import gist, plain
from covergen_core.execution.steps import step
from covergen_core.gate.model import Rejection
from covergen_core.repo.codebase import Files
from covergen_core.repo.harness import Harness

log = logging.getLogger(__name__)

Argv = tuple[str, ...]

_ROWS_OF_A_FAULT = 4
_NOT_FOUND = (126, 127)
_PATH_SEPARATORS = re.compile(r"""[\s/\\:'"`()\[\]<>,;]+""")


class Validation:
    """Blames a test only for what did not already fail without it, in the tree `base`."""

    def __init__(self, base: Files) -> None:
        self._base = base
        self._without: dict[Argv, Completed] = {}
        self._lock = threading.Lock()

    def fault(self, harness: Harness, specs: Collection[str]) -> Rejection | None:
        present = sorted(spec for spec in specs if harness.staged.get(spec, b"") is not None)
        for command in harness.repo.settings.validate_commands:
            if not (argv := _expanded(command, present, harness.repo.project)):
                continue
            done = _run(harness, argv)
            if not done.ok and self._is_new(harness, command, done, present):
                output = plain(harness.workspaces.redact(done.output))
                reason = f"`{shlex.join(argv)}` fails: {gist(_about(present, output))}"
                return Rejection("validate_failed", reason, output)
        return None

    def _is_new(
        self, harness: Harness, command: Sequence[str], done: Completed, specs: Sequence[str]
    ) -> bool:
        project = harness.repo.project
        argv = _expanded(command, [self._control_for(harness, spec) for spec in specs], project)
        with self._lock:
            if argv not in self._without:
                with harness.staging(self._base):
                    self._without[argv] = _run(harness, argv)
                if not self._without[argv].ok:
                    log.warning("`%s` fails without any new test, too.", shlex.join(argv))
        before = self._without[argv]
        if _mentions(done, specs) - _mentions(before, specs):
            return True
        if before.ok:
            # A type checker that is given the spec also reports the old faults of its imports.
            is_of_imports = _mentions(done, project.sources) and not _mentions(done, specs)
            return not (is_of_imports and "{files}" in command)
        if _mentions(done, project.files):
            return False
        raise CovergenError(
            f"The validate command `{shlex.join(argv)}` fails without any new test too, and names "
            f"no file, so it can judge none: {gist(harness.workspaces.redact(before.output))}",
            "Make it pass, or correct `validate` in covergen.yaml.",
        )

    def _control_for(self, harness: Harness, spec: str) -> str:
        """The spec itself, or for a new one the nearest file that was there before."""
        repo = harness.repo
        known, files = (spec, *repo.specs, *repo.sources), set(repo.project.files)
        old = (path for path in known if self._base.get(path, path in files))
        return max(old, key=lambda path: len(posixpath.commonpath([path, spec])), default=spec)


def _about(specs: Sequence[str], output: str) -> str:
    """The output from its first mention of a spec, since a tool may list old faults first."""
    names, rows = [*map(posixpath.basename, specs)], output.splitlines()
    start = next((at for at, row in enumerate(rows) if any(name in row for name in names)), 0)
    return "\n".join(rows[start : start + _ROWS_OF_A_FAULT] if start else rows)


def _expanded(command: Sequence[str], specs: Sequence[str], project: Project) -> Argv:
    """The command with its placeholders filled. Empty if it has some, and there is no spec."""
    files = [project.from_cwd(spec) for spec in specs]
    values = {"{files}": files, "{folders}": [f"./{posixpath.dirname(file)}" for file in files]}
    if not specs and values.keys() & command:
        return ()
    return tuple(each for word in command for each in dict.fromkeys(values.get(word, [word])))


def _mentions(done: Completed, paths: Collection[str]) -> Counter[str]:
    """How often the output names each of these files."""
    names = {name for name in map(posixpath.basename, paths) if "." in name}
    words = (word.rstrip(".") for word in _PATH_SEPARATORS.split(plain(done.output)))
    found = Counter(word for word in words if word in names)
    split = filter(_PATH_SEPARATORS.search, names)  # Such as `[id].test.ts`.
    return found + Counter({name: done.output.count(name) for name in split})


def _run(harness: Harness, argv: Argv) -> Completed:
    timeout = harness.repo.settings.gate.baseline_timeout_ms / 1000
    with step(f"validate: {shlex.join(argv[:3])}"):
        done = harness.workspace.run(argv, timeout=timeout)
    harness.workspace.litter()
    if done.exit_code in _NOT_FOUND or done.timed_out:
        output = harness.workspaces.redact(done.output)
        cause = "it did not end in time" if done.timed_out else gist(output)
        raise CovergenError(
            f"The validate command `{shlex.join(argv)}` could not run: {cause}",
            "Install it, or correct `validate` in covergen.yaml.",
        )
    return done
