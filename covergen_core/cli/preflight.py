"""`covergen preflight`"""

from __future__ import annotations

from functools import partial

import click

from covergen_core.api import Check
from covergen_core.cli.options import GENERATOR, PROJECT, Options, with_options
from covergen_core.cli.output import ERROR, YES, as_text
from covergen_core.cli.progress import say
from covergen_core.cli.signals import winding_down
from covergen_core.loop.readiness import is_ready, readiness, readiness_json
from covergen_core.report.terminal import check_lines


@click.command("preflight")
@click.option("--deep", is_flag=True, help="Also run the suite.")
@click.option("--ping", is_flag=True, help="Also send the generator one tiny request.")
@with_options(PROJECT, GENERATOR)
def command(options: Options, deep: bool, ping: bool) -> int:
    """Check, offline, that a repo can be measured, and say what is missing.

    Exits 0 when it is ready, and 1 when it is not.
    """
    found = []
    pings: dict[str, Check] | None = {} if ping else None
    with winding_down():
        for settings in options.chosen_repos(every_by_default=True):
            checks = readiness(partial(options.open, settings), deep=deep, pings=pings)
            found.append((settings, checks))
            if not options.as_json:
                state = "ready" if is_ready(checks) else "not ready"
                say(
                    "\n".join(
                        [f"{settings.name} ({settings.runner}): {state}", *check_lines(checks)]
                    )
                )
    if options.as_json:
        say(as_text(readiness_json(found)))
    return YES if all(is_ready(checks) for _, checks in found) else ERROR
