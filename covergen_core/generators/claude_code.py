"""The `claude-code` generator: `claude -p` on the user's subscription, able only to answer."""

from __future__ import annotations

import json
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from covergen_core.api import Check, Completed, GeneratorError, GeneratorSettings, Reply, Request
from covergen_core.config.schema import ClaudeCodeSettings
from covergen_core.execution.process.spawn import run_host
from covergen_core.generators.claude_output import INSTALL, LOG_IN, UPDATE, objects_in, reply_in
from covergen_core.generators.command import transcript
from covergen_core.generators.retries import Retries, one_line

_NAME = "generator claude-code"
_FLAGS = (
    *("-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
    *("--tools=", "--setting-sources=", "--strict-mcp-config", "--no-session-persistence"),
)
# An older one would take `auth status` for a prompt, and spend tokens on it.
_KNOWS_AUTH_STATUS = (2, 1, 41)
_BILLED_LOGINS = ("api_key", "api_key_helper", "third_party")
# Claude Code before 2.1.248 ignores `client_composed`, and attaches the file that `@/path` names.
_MENTION = re.compile(r"""(?<![!-~])@(?=[/~"]|\S*\.\.)""")
_NO_MENTION = "\N{WORD JOINER}@"


class ClaudeCodeGenerator:
    converses = True

    def __init__(self, settings: GeneratorSettings) -> None:
        self._options = ClaudeCodeSettings(**settings.options)
        binary = self._options.binary
        found = shutil.which(
            settings.folder / Path(binary).expanduser() if "/" in binary else binary
        )
        self._program = found and os.path.abspath(found)
        self._withheld = {*settings.key_variables, "CLAUDECODE"}
        if os.environ.get("ANTHROPIC_AUTH_TOKEN"):
            # The address belongs to that token, and must not be sent the subscription's.
            self._withheld.add("ANTHROPIC_BASE_URL")
        self._retries = Retries(self._options.concurrency)
        self.concurrency = self._options.concurrency

    def check(self) -> list[Check]:
        if not self._program:
            return [Check(_NAME, False, f"`{self._options.binary}` was not found", INSTALL)]
        done = self._run(["--version"])
        if not done.ok:
            problem = f"`{self._program} --version` failed: {one_line(done.output)}"
            return [Check(_NAME, False, problem, INSTALL)]
        found = re.search(r"(\d+)\.(\d+)\.(\d+)", done.stdout)
        if not found or tuple(map(int, found.groups())) < _KNOWS_AUTH_STATUS:
            problem = f"the login of version {found[0] if found else 'unknown'} cannot be checked"
            return [Check(_NAME, False, problem, UPDATE, warning=True)]
        return [Check(_NAME, True, f"Claude Code {found[0]}"), self._check_login()]

    def reply(self, request: Request) -> Reply:
        return self._retries(lambda: self._send(request))

    def _check_login(self) -> Check:
        name, done = "generator login", self._run(["auth", "status"])
        status = next(iter(objects_in(done.stdout)), {})
        if status.get("loggedIn") is False or "not logged in" in done.output.lower():
            return Check(name, False, "Claude Code is not logged in", LOG_IN)
        if not done.ok:
            return Check(name, False, f"unknown: {one_line(done.output)}", LOG_IN, warning=True)
        if status.get("authMethod") in _BILLED_LOGINS:
            problem = "the login is not a subscription, so requests may be billed"
            return Check(name, False, problem, LOG_IN, warning=True)
        return Check(name, True, "logged in")

    def _send(self, request: Request) -> Reply:
        """Each request is a new session that is told the conversation, so none is left on disk."""
        first, *rest = request.messages
        text = transcript(request.messages) if rest else first.text
        message = {
            "type": "user",
            "session_id": "",
            "message": {"role": "user", "content": _MENTION.sub(_NO_MENTION, text)},
            "parent_tool_use_id": None,
            "client_composed": True,
        }
        seconds = self._options.timeout_ms / 1000
        arguments = [*_FLAGS, f"--system-prompt={request.system}"]
        done = self._run(arguments, json.dumps(message) + "\n", seconds)
        if done.timed_out and not any(e.get("type") == "result" for e in objects_in(done.stdout)):
            problem = f"Claude Code gave no reply in {seconds:g} s."
            raise GeneratorError(problem, "Raise claude_code.timeout_ms.")
        return reply_in(done)

    def _run(self, arguments: Sequence[str], stdin: str = "", seconds: float = 30) -> Completed:
        env = {name: value for name, value in os.environ.items() if name not in self._withheld}
        argv = [self._program or self._options.binary, *arguments]
        with tempfile.TemporaryDirectory(prefix="covergen-", ignore_cleanup_errors=True) as empty:
            return run_host(argv, cwd=empty, env=env | {"PWD": empty}, stdin=stdin, timeout=seconds)
