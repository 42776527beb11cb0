"""`covergen mcp`"""

from __future__ import annotations

import os
import signal
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import click

from covergen_core.agent.session import ProjectSetup, ToolSession
from covergen_core.api import CovergenError
from covergen_core.cli.gaps import scope_for
from covergen_core.cli.options import GATING, MEASURING, PROJECT, Options, with_options
from covergen_core.cli.signals import INTERRUPTED
from covergen_core.config.location import existing_folder, find_config
from covergen_core.config.schema import Gain


@click.command("mcp")
@with_options(PROJECT, MEASURING[:1], GATING[1:])
def command(options: Options) -> int:
    """Serve gaps, gate, check and preflight to coding agents, over standard input and output."""
    existing_folder(options.root)
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise CovergenError(
            "The MCP SDK, version 2.4 or later, is not installed.",
            "Install covergen again with its extra, covergen[mcp].",
        )
    from covergen_core.agent.server import make_server
    from covergen_core.agent.worker import Worker

    worker = Worker(ToolSession(partial(_setup, options)))

    def leave(*_: object) -> None:
        # The SDK waits for standard input to close, so an exception would not end it.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: os._exit(INTERRUPTED))
        worker.stop()
        os._exit(INTERRUPTED)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    try:
        make_server(worker).run("stdio")
    finally:
        worker.stop()
    return 0


def _setup(given: Options, gain: Gain | None) -> ProjectSetup:
    options = replace(given, gain=gain or given.gain)  # A new one reads the config again.
    folders = [existing_folder(options.root)]
    if options.config_file or find_config(folders[0]):
        folders = [repo.root for repo in options.chosen_repos(every_by_default=True)]
    return ProjectSetup(
        root=Path(os.path.commonpath(folders)),
        plugins=options.plugins,
        repos=partial(options.chosen_repos, every_by_default=True),
        scope=partial(scope_for, options),
        open=options.open,
        reports=options.coverage,
    )
