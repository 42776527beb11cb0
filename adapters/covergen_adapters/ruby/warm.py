"""Runs selections in forks of one test process. The other half is server.rb, in driver/."""

from __future__ import annotations

import logging
from typing import Any

from covergen_adapters.languages.ruby.toolchain import can_fork, read
from covergen_adapters.ruby import jobs
from covergen_core.api import Channel, RunRequest, RunResult, Tools, Workspace

log = logging.getLogger(__name__)

_FEW_SOURCES = 3
"""A run that measures no more than these is likely to be followed by mutants of them."""
_START_SECONDS = 120.0
_GRACE_SECONDS = 10.0
_MOST_DEATHS = 3


def fork_server(launch: jobs.Launch, workspace: Workspace, tools: Tools) -> ForkServer | None:
    """None for a project with services, whose connections must not be forked."""
    is_safe = can_fork() and not workspace.project.uses_services
    return ForkServer(launch, workspace, tools) if is_safe else None


class ForkServer:
    def __init__(self, launch: jobs.Launch, workspace: Workspace, tools: Tools) -> None:
        self._launch, self._workspace, self._tools = launch, workspace, tools
        self._job = workspace.scratch / "ruby-server.job"
        self._channel: Channel | None = None
        self._env: dict[str, str] = {}
        self._early = False
        """Whether to fork ahead of the spec helper, because it opens what forks cannot share."""
        self._deaths = 0

    def run(self, request: RunRequest) -> RunResult | None:
        if self._deaths >= _MOST_DEATHS:
            return None
        if dict(request.env) != self._env:
            self.close()  # The helper may have read the old variables as it loaded.
        for _ in range(3):
            reply = self._ask(request)
            if reply is None:
                return None
            if "refused" not in reply:
                output = read(request.out / "output.txt")[-20_000:]
                ended = RunResult(
                    exit_code=reply["exit_code"], timed_out=reply["timed_out"], output=output
                )
                return jobs.read_result(self._workspace, request, self._tools, ended)
            log.debug("The Ruby fork server refused a run: %s", reply["refused"])
            if reply["refused"] == "preloaded":
                return None
            self._early = self._early or reply["refused"] == "shared"
            self.close()
        return None

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = None

    def _ask(self, request: RunRequest) -> dict[str, Any] | None:
        workspace = self._workspace
        held = {mutant.source for mutant in (request.mutant, *request.upcoming) if mutant}
        held.update(request.measure if len(request.measure) <= _FEW_SOURCES else ())
        rows: list[jobs.Row] = [("serve", 1), ("timeout", request.timeout)]
        rows += [("hold", workspace.project.from_cwd(source)) for source in sorted(held)]
        rows += [("early", 1)] * self._early
        jobs.write_job(self._job, self._launch, workspace, request, rows)
        patience = request.timeout + _GRACE_SECONDS
        if self._channel is None:
            self._env = dict(request.env)
            argv = self._launch.argv(workspace, self._job)
            self._channel = workspace.spawn(argv, env={**self._launch.env, **request.env})
            patience += min(request.build_timeout, _START_SECONDS)
        reply = self._channel.ask({"run": True}, patience)
        if reply is None or not reply.keys() & {"refused", "exit_code"}:
            log.debug("The Ruby fork server stopped: %s", self._channel.errors)
            self._deaths += 1
            self.close()
            return None
        return reply
