"""The `claude-code` generator: `claude -p` as the user has set it up, able only to answer."""

from __future__ import annotations

import json
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from covergen_core.api import Check, Completed, GeneratorError, GeneratorSettings, Reply
from covergen_core.config.schema import ClaudeCodeSettings
from covergen_core.execution.process.spawn import run_host
from covergen_core.generators.bounds import LARGEST_ANSWER, raise_if_stopped_by_a_bound
from covergen_core.generators.claude_output import (
    INSTALL,
    LOG_IN,
    UPDATE,
    is_on_overage,
    objects_in,
    reply_in,
)
from covergen_core.generators.claude_settings import Route, find_route
from covergen_core.generators.command import transcript
from covergen_core.generators.faults import one_line
from covergen_core.generators.service import ModelService, Prompt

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


class ClaudeCodeGenerator(ModelService):
    def __init__(self, settings: GeneratorSettings) -> None:
        self._options = ClaudeCodeSettings(**settings.options)
        binary = self._options.binary
        found = shutil.which(
            settings.folder / Path(binary).expanduser() if "/" in binary else binary
        )
        self._program = found and os.path.abspath(found)
        self._settings = settings
        super().__init__(self._options.concurrency)

    def check(self) -> list[Check]:
        if not self._program:
            return [Check(_NAME, False, f"`{self._options.binary}` was not found", INSTALL)]
        try:
            route = self._route
        except GeneratorError as error:
            return [Check("generator settings", False, error.problem, error.fix)]
        done = self._run(["--version"])
        if not done.ok:
            problem = f"`{self._program} --version` failed: {one_line(done.output)}"
            return [Check(_NAME, False, problem, INSTALL)]
        found = re.search(r"(\d+)\.(\d+)\.(\d+)", done.stdout)
        if not found or tuple(map(int, found.groups())) < _KNOWS_AUTH_STATUS:
            problem = f"the login of version {found[0] if found else 'unknown'} cannot be checked"
            return [Check(_NAME, False, problem, UPDATE, warning=True)]
        login = [self._check_login()] if route.uses_login else []
        return [Check(_NAME, True, f"Claude Code {found[0]}"), *_check_route(route), *login]

    @cached_property
    def _route(self) -> Route:
        return find_route(self._settings, project_settings=self._options.project_settings)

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

    def send(self, prompt: Prompt) -> Reply:
        """Each request is a new session that is told the conversation, so none is left on disk."""
        first, *rest = prompt.messages
        text = transcript(prompt.messages) if rest else first.text
        message = {
            "type": "user",
            "session_id": "",
            "message": {"role": "user", "content": _MENTION.sub(_NO_MENTION, text)},
            "parent_tool_use_id": None,
            "client_composed": True,
        }
        seconds = prompt.seconds(self._options.timeout_ms)
        # A file, since any user can read arguments, and a key helper's command may hold a key.
        with tempfile.NamedTemporaryFile("w", prefix="covergen-", suffix=".json") as settings:
            print(json.dumps(self._route.settings), file=settings, flush=True)
            arguments = [*_FLAGS, "--settings", settings.name, *_reasoning(self._options)]
            arguments.append(f"--system-prompt={prompt.system}")
            done = self._run(arguments, json.dumps(message) + "\n", seconds)
        events = objects_in(done.stdout)
        if not any(event.get("type") == "result" for event in events):
            raise_if_stopped_by_a_bound(done, seconds, "claude_code")
        if is_on_overage(events):
            self.warn_once(
                "The Claude subscription's limit is reached, so requests are now billed as extra "
                "usage. Stop the run, or set --max-tokens, if you do not want that."
            )
        return reply_in(done, events, uses_login=self._route.uses_login)

    def _run(self, arguments: Sequence[str], stdin: str = "", seconds: float = 30) -> Completed:
        argv = [self._program or self._options.binary, *arguments]
        with tempfile.TemporaryDirectory(prefix="covergen-", ignore_cleanup_errors=True) as empty:
            env = {**self._route.variables, "PWD": empty}
            if self._options.effort:
                env.pop("CLAUDE_CODE_EFFORT_LEVEL", None)  # It would beat the flag.
            return run_host(
                argv, cwd=empty, env=env, stdin=stdin, timeout=seconds, most_output=LARGEST_ANSWER
            )


def _check_route(route: Route) -> list[Check]:
    name = "generator route"
    if not route.uses_login:
        return [Check(name, True, f"{route.through or 'Anthropic'}, billed to your own account")]
    if route.through:
        problem = f"ANTHROPIC_BASE_URL has no key, so your Claude login goes to {route.through}"
        fix = "If that gateway has a key of its own, set ANTHROPIC_AUTH_TOKEN."
        return [Check(name, False, problem, fix, warning=True)]
    return []


def _reasoning(options: ClaudeCodeSettings) -> list[str]:
    flags = ["--effort", options.effort] if options.effort else []
    if options.thinking_tokens:
        return [*flags, "--max-thinking-tokens", str(options.thinking_tokens)]
    return [*flags, "--thinking", options.thinking] if options.thinking else flags
