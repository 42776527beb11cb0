"""Keeps a test runner alive that answers each request from a fork of itself."""

from __future__ import annotations

import logging
import sys
from dataclasses import replace
from pathlib import Path, PurePosixPath

from covergen_adapters.python import jobs
from covergen_core.api import Channel, RunRequest, RunResult, Workspace

log = logging.getLogger(__name__)

_READ_AT_START = (
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "setup.py",
    ".coveragerc",
    ".coveragerc.toml",
)
_START_SECONDS = 60.0
_MOST_DEATHS = 3
_KEPT_OUTPUT = 64 * 1024


def fork_server(workspace: Workspace, launch: jobs.Launch) -> ForkServer | None:
    # A connection must not be forked, and macOS's system libraries may not survive a fork.
    can_fork = sys.platform == "linux" and not workspace.project.uses_services
    return ForkServer(workspace, launch) if can_fork else None


class ForkServer:
    def __init__(self, workspace: Workspace, launch: jobs.Launch) -> None:
        self._workspace, self._launch = workspace, launch
        self._log = workspace.scratch / "warm.log"
        self._channel: Channel | None = None
        self._started_for: object = None
        self._deaths = 0

    def run(self, request: RunRequest) -> RunResult | None:
        if self._deaths >= _MOST_DEATHS:
            return None
        job = jobs.write_job(self._workspace, request, self._launch, warm=True)
        self._log.write_bytes(b"")
        message = {"job": str(job), "log": str(self._log)}
        answer = self._serving(request, job).ask(message, request.timeout + _START_SECONDS)
        if answer is None:
            log.debug("The fork server ended: %s", self._channel and self._channel.errors)
            self._deaths += 1
            self.close()
            return None
        if "exit_code" not in answer:
            log.debug("The fork server declines: %s", answer.get("refused"))
            return None
        if any("declined" in record for record in jobs.read_records(request)):
            self._deaths = _MOST_DEATHS
            return None
        log.debug("The fork server forked after %s.", answer["after"])
        with self._log.open("rb") as stream:
            output = stream.read(_KEPT_OUTPUT).decode("utf-8", "replace")
        return jobs.result_of(request, answer["exit_code"], output, answer["timed_out"])

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = None

    def _serving(self, request: RunRequest, job: Path) -> Channel:
        """A server that began as a new process for this request would, but for its hash seed."""
        start = (dict(request.env), self._settings_files(request))
        if self._channel is None or start != self._started_for:
            self.close()
            specs = jobs.spec_arguments(self._workspace, request)
            argv = self._launch.command(self._workspace, specs)
            self._channel = self._workspace.spawn(
                argv, env=jobs.variables(replace(request, variation=0), job)
            )
            self._started_for = start
        return self._channel

    def _settings_files(self, request: RunRequest) -> dict[Path, bytes]:
        folders = {up for chosen in request.selection for up in PurePosixPath(chosen.spec).parents}
        names = {*_READ_AT_START, *self._launch.settings_files}
        files = (self._workspace.root / up / name for up in folders for name in names)
        return {file: file.read_bytes() for file in files if file.is_file()}
