"""Turns what an adapter asks for into a command inside a sandbox."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from covergen_core.api import Command, Completed, CovergenError, Enclosure
from covergen_core.execution.process.limits import Limits
from covergen_core.execution.process.spawn import raise_if_stopped, run_command

_NOT_STARTED = re.compile(r"bwrap: (execvp |Can't chdir )")
_SANDBOX_FAILED = re.compile(r"(bwrap|covergen-sandbox): ")


@dataclass(frozen=True, kw_only=True)
class EnclosedShell:
    enclosure: Enclosure
    root: Path
    """The tree as covergen sees it."""
    cwd: str
    prefix: tuple[str, ...]
    variables: Mapping[str, str]
    limits: Limits

    def run(
        self,
        argv: Sequence[str | Path],
        *,
        env: Mapping[str, str] | None = None,
        timeout: float = 60.0,
        cwd: str | None = None,
        stdin: str | None = None,
    ) -> Completed:
        raise_if_stopped()
        return self.finish(self.command(argv, env, cwd), timeout, stdin)

    def finish(
        self, command: Command, timeout: float, stdin: str | None = None, *, stoppable: bool = True
    ) -> Completed:
        done = run_command(
            command, limits=self.limits, timeout=timeout, stdin=stdin, stoppable=stoppable
        )
        if done.exit_code == 1 and not done.stdout and done.stderr.count("\n") == 1:
            if _NOT_STARTED.match(done.stderr):
                return Completed(127, stderr=_NOT_STARTED.sub("Cannot start ", done.stderr))
            if _SANDBOX_FAILED.match(done.stderr):
                raise CovergenError(
                    f"The sandbox failed: {done.stderr.strip()}",
                    "Run again, or choose another with --sandbox.",
                )
        return done

    def command(
        self, argv: Sequence[str | Path], env: Mapping[str, str] | None, cwd: str | None = None
    ) -> Command:
        folder = posixpath.join(self.enclosure.root, self.cwd if cwd is None else cwd)
        folder = posixpath.normpath(self.translate(folder))
        variables = {**self.variables, "PWD": folder, **(env or {})}
        return self.enclosure.wrap(
            Command(
                argv=(*self.prefix, *(self.translate(str(word)) for word in argv)),
                env={name: self.translate(value) for name, value in variables.items()},
                cwd=folder,
            )
        )

    def translate(self, text: str) -> str:
        ours, theirs = str(self.root), self.enclosure.root
        if ours == theirs or ours not in text:
            return text
        return re.sub(rf"(?<![\w.-]){re.escape(ours)}(?![\w.-])", lambda _: theirs, text)

    def translate_all(self, value: Any) -> Any:
        if isinstance(value, str | Path):
            return self.translate(str(value))
        if isinstance(value, Mapping):
            return {self.translate_all(key): self.translate_all(v) for key, v in value.items()}
        if isinstance(value, list | tuple):
            return [self.translate_all(item) for item in value]
        return value

    def relative(self, reported: str) -> str | None:
        if not os.path.isabs(reported):
            reported = posixpath.join(self.enclosure.root, self.cwd, reported)
        path = Path(posixpath.normpath(reported))
        for top in (self.enclosure.root, self.root):
            if path.is_relative_to(top):
                return path.relative_to(top).as_posix()
        return None
