"""Runs any program for each request: the conversation goes in, and the reply comes out."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Sequence

from covergen_core.api import Check, GeneratorError, GeneratorSettings, Message, Reply, Request
from covergen_core.config.schema import CommandSettings
from covergen_core.execution.process.spawn import run_host
from covergen_core.generators.bounds import LARGEST_ANSWER, raise_if_stopped_by_a_bound

_CANNOT_START = (126, 127)


class CommandGenerator:
    concurrency = 1
    converses = True

    def __init__(self, settings: GeneratorSettings) -> None:
        options = CommandSettings(**settings.options)
        self._argv, self._seconds = options.argv, options.timeout_ms / 1000
        self._folder = settings.folder

    def check(self) -> list[Check]:
        if not self._argv:
            fix = "Add `command: {argv: [PROGRAM, ...]}` to covergen.yaml."
            return [Check("generator command", False, "command.argv is not set", fix)]
        program = self._argv[0]
        found = shutil.which(self._folder / program if "/" in program else program)
        detail = shlex.join(self._argv) if found else f"{program} is not a program that can be run"
        return [Check("generator command", bool(found), detail, "Correct command.argv.")]

    def reply(self, request: Request) -> Reply:
        target = request.target
        env = {
            **os.environ,
            "COVERGEN_SOURCE": target.source,
            "COVERGEN_SYMBOL": target.symbol,
            "COVERGEN_SPEC": target.spec,
            "COVERGEN_ROUND": str(request.round),
        }
        done = run_host(
            self._argv,
            cwd=self._folder,
            env=env,
            stdin=whole_transcript(request),
            timeout=self._seconds,
            most_output=LARGEST_ANSWER,
        )
        raise_if_stopped_by_a_bound(done, self._seconds, "command")
        if not done.ok:
            raise GeneratorError(
                f"`{shlex.join(self._argv)}` exited {done.exit_code}: {done.stderr.strip()[-500:]}",
                "Mend that command. To offer no test, it prints nothing and exits 0.",
                fatal=done.exit_code in _CANNOT_START,
            )
        return Reply(text=done.stdout)


def transcript(messages: Sequence[Message]) -> str:
    """A conversation as one text."""
    return "\n".join(f"=== {each.role} ===\n{each.text.strip()}\n" for each in messages)


def whole_transcript(request: Request) -> str:
    return f"=== system ===\n{request.system.strip()}\n\n{transcript(request.messages)}"
