"""`covergen merge`"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import click

from covergen_core.cli.generating import conclude, job_of
from covergen_core.cli.options import GATING, MEASURING, PROJECT, REPORTING, Options, with_options
from covergen_core.cli.signals import winding_down
from covergen_core.cli.sweeping import PR_MAX_LINES, origin_of, sweep_context
from covergen_core.execution.process.spawn import Interrupted
from covergen_core.loop.job import make_budget
from covergen_core.sweep.context import SweepOptions
from covergen_core.sweep.deliver.outcomes import Outcomes
from covergen_core.sweep.distributed.merge_shards import merge_repo, repos_of
from covergen_core.sweep.distributed.shards import read_shards


@click.command("merge")
@click.argument(
    "reports", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="REPORT..."
)
@click.option("--pr", is_flag=True, help="Open draft pull requests, and write no file here.")
@PR_MAX_LINES
@click.option("--dry-run", is_flag=True, help="Verify, but write no test and open nothing.")
@with_options(PROJECT, MEASURING, GATING, REPORTING)
def command(options: Options, reports: tuple[Path, ...], pr: bool, pr_max_lines: int | None) -> int:
    """Join the reports of `sweep --shard`, and verify their tests together.

    Exits 0 when a test is accepted, and 2 when none is.
    """
    started, shards = datetime.now(UTC), read_shards(reports)
    terms, job = shards[0].terms, job_of(options)
    sweep_options = SweepOptions(
        job=replace(job, measuring=replace(job.measuring, fast=options.fast or terms.fast)),
        order=terms.order,
        pr=pr,
        pr_max_lines=pr_max_lines,
        dry_run=options.dry_run,
        origin=origin_of(options),
    )
    budget = make_budget(options.config, (), 0, 0)
    budget.ceiling_hit = next((each.ceiling_hit for each in shards if each.ceiling_hit), None)
    context = sweep_context(options, "merge", sweep_options, budget)
    chosen = {each.name for each in options.chosen_repos(every_by_default=True)}
    repos = [each for each in repos_of(context, shards) if each.name in chosen]
    with winding_down(budget.abort), Outcomes(context) as outcomes, suppress(Interrupted):
        for settings in repos:
            if not budget.aborted_by:
                with outcomes.guarding(settings):
                    merge_repo(context, outcomes, settings, shards)
    results = outcomes.in_order_of(repos)
    return conclude(options, started, results, budget, undelivered=outcomes.undelivered)
