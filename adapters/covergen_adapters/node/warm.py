"""Keeps a runner's process alive between runs. `driver/serve.cjs` is the other end."""

from __future__ import annotations

import logging
import time
from collections.abc import Mapping, Sequence

from covergen_adapters.node.launch import Launch
from covergen_adapters.node.plan import DRIVER, plan_of
from covergen_adapters.node.report import result_of
from covergen_core.api import Channel, Completed, RunRequest, RunResult, Tools, Workspace

log = logging.getLogger(__name__)

# Compilers load when first needed, which for cached sources is at a process's first mutant.
_COMPILER_START_SECONDS = 8.0


class WarmNode:
    def __init__(
        self, workspace: Workspace, tools: Tools, launch: Launch, script: str, args: Sequence[str]
    ) -> None:
        self._workspace = workspace
        self._tools = tools
        self._launch = launch
        self._script = script
        self._args = args
        self._channel: Channel | None = None
        self._env: Mapping[str, str] = {}
        self._usable = True
        self._has_compiled = False
        self._longest = 0.0
        """Of the runs that ended. It is mostly one in which a new process loaded the project."""

    def run(self, request: RunRequest) -> RunResult | None:
        if self._channel and request.env != self._env:
            log.debug("Running cold: a process keeps the variables that it started with.")
            return None
        channel = self._channel or self._start(request)
        if channel is None:
            return None
        started = time.monotonic()
        token = str(started)
        plan = plan_of(self._workspace, request)
        timeout = request.timeout
        if request.mutant and not self._has_compiled:
            # A hang ends the process. Without time to load again, every later mutant would too.
            timeout += max(_COMPILER_START_SECONDS, 2 * self._longest)
            self._has_compiled = True
        reply = channel.ask({"token": token, "plan": plan}, timeout)
        if reply is None and time.monotonic() - started >= timeout:
            self.close()
            return RunResult(exit_code=1, output=channel.errors, timed_out=True)
        if reply is None or reply.get("token") != token:
            reply = {"unsure": f"the process ended. {channel.errors}", "spent": True}
        if reply.get("spent"):
            self.close()
        if "unsure" in reply:
            log.debug("Running cold: %s", reply["unsure"])
            return None
        self._longest = max(self._longest, time.monotonic() - started)
        done = Completed(reply["exitCode"], reply["output"])
        return result_of(self._workspace, request, done, self._tools)

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = None

    def _start(self, request: RunRequest) -> Channel | None:
        if not self._usable:
            return None
        script = self._workspace.install(DRIVER) / self._script
        self._env, self._has_compiled = request.env, False
        self._channel = self._workspace.spawn(
            [*self._launch.node, script], env={**self._launch.env, **request.env}
        )
        opening = {
            "args": list(self._args),
            "scratch": self._workspace.visible(self._workspace.scratch),
        }
        reply = self._channel.ask({"open": opening}, request.build_timeout)
        if not (reply and reply.get("ready")):
            reason = (reply or {}).get("unsure") or self._channel.errors
            log.debug("Every run will be cold: %s", reason)
            self._usable = False
            self.close()
        return self._channel
