"""`covergen pr`"""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import click

from covergen_core.api import CovergenError
from covergen_core.cli.options import PROJECT, RUNNING, Options, with_options
from covergen_core.cli.output import ERROR, NO, YES, emit
from covergen_core.cli.progress import complain
from covergen_core.cli.signals import winding_down
from covergen_core.cli.sweeping import PR_MAX_LINES, sweep_context
from covergen_core.loop.job import make_budget
from covergen_core.report.model import Report
from covergen_core.sweep.context import SweepOptions
from covergen_core.sweep.deliver.publish_from_journal import open_from
from covergen_core.sweep.state.journal import Journal, Record


@click.command("pr")
@click.option(
    "--from",
    "path",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="JOURNAL",
    help="The file that a report's `journal` field names.",
)
@PR_MAX_LINES
@with_options(PROJECT, RUNNING)
def command(options: Options, path: Path, pr_max_lines: int | None) -> int:
    """Open the draft pull request for an earlier run. No generator is called.

    Exits 0 when a draft is opened, and 2 when there is nothing to open.
    """
    started, journal = datetime.now(UTC), Journal.read(path.absolute())
    options = _as_it_was_run(options, journal.record)
    (settings,) = options.chosen_repos()
    sweep_options = SweepOptions(pr=True, pr_max_lines=pr_max_lines)
    context = sweep_context(options, "pr", sweep_options, make_budget(options.config, (), 0, 0))
    with winding_down():
        result, opened = open_from(context, journal, settings)
    nothing = [] if result.pr_urls else ["There is nothing to open."]
    emit(options, Report(started=started, repos=(result,)), "\n".join([*result.pr_urls, *nothing]))
    if result.status == "failed":
        complain(f"{result.name}: {result.reason}")
        return ERROR
    return YES if opened else NO


def _as_it_was_run(options: Options, record: Record) -> Options:
    """Unless flags say otherwise, or the project has moved since."""
    if options.repo not in (None, record.repo):
        raise CovergenError(f"That journal is of '{record.repo}'.", "Leave --repo out.")
    origin, options = record.origin, replace(options, repo=record.repo)
    places = [place for place in (origin.config_file, origin.root) if place]
    if not (options.config_file or options.root) and all(place.exists() for place in places):
        options = replace(options, config_file=origin.config_file, root=origin.root)
    runner, sources = options.runner or origin.runner, options.sources or origin.sources
    return replace(options, runner=runner, sources=sources)
