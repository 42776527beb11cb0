"""`covergen sweep`"""

from __future__ import annotations

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import get_args

import click

from covergen_core.api import CovergenError
from covergen_core.cli.generating import conclude, job_of, show_prompts
from covergen_core.cli.options import (
    GATING,
    GENERATING,
    MEASURING,
    PROJECT,
    REPORTING,
    Options,
    with_options,
)
from covergen_core.cli.signals import winding_down
from covergen_core.cli.sweeping import PR_MAX_LINES, origin_of, sweep_context
from covergen_core.config.schema import RepoConfig
from covergen_core.execution.state import StateDir
from covergen_core.loop.budget import Budget
from covergen_core.loop.job import make_budget
from covergen_core.repo.changes import changed_lines
from covergen_core.sweep.context import SweepContext, SweepOptions
from covergen_core.sweep.deliver.outcomes import Outcomes
from covergen_core.sweep.distributed.merge_shards import for_merging
from covergen_core.sweep.distributed.shards import Shard
from covergen_core.sweep.plan.planner import Order
from covergen_core.sweep.state.checkout import fast_forward
from covergen_core.sweep.sweeper import Sweeper

log = logging.getLogger(__name__)


@click.command("sweep")
@click.option("--pr", is_flag=True, help="Open draft pull requests, and write no file here.")
@PR_MAX_LINES
@click.option("--changed-since", metavar="REF", help="Keep to the lines changed since REF.")
@click.option(
    "--order",
    type=click.Choice(get_args(Order)),
    default="value",
    help="Take targets by their value, by their uncovered lines, or by path.",
)
@click.option("--resume", is_flag=True, help="Continue the last sweep, if it was interrupted.")
@click.option("--retry-failed", is_flag=True, help="Also take targets that failed before.")
@click.option("--shard", metavar="I/N", help="Take one share of the targets, for `merge` to join.")
@click.option("--cluster", metavar="ADDRESS", help="Gate on the workers of this Dask scheduler.")
@with_options(PROJECT, MEASURING, GATING, GENERATING, REPORTING)
def command(
    options: Options,
    pr: bool,
    pr_max_lines: int | None,
    changed_since: str | None,
    order: Order,
    resume: bool,
    retry_failed: bool,
    shard: str | None,
    cluster: str | None,
) -> int:
    """Run unattended over repos, under one budget, the most valuable targets first.

    Exits 0 when a test is accepted, and 2 when none is.
    """
    started, share = datetime.now(UTC), None if shard is None else Shard.parse(shard)
    if not (resume or share or options.dry_run or options.show_prompt):
        options = _up_to_date(options)
    listed = options.chosen_repos(every_by_default=options.config.file is None)
    repos = [each for each in listed if each.sweep or options.repo]
    if options.show_prompt:
        return _show_prompts(options, repos, changed_since)
    sweep_options = SweepOptions(
        job=job_of(options),
        order=order,
        changed_since=changed_since,
        pr=pr,
        pr_max_lines=pr_max_lines,
        shard=share,
        retry_failed=retry_failed,
        dry_run=options.dry_run,
        origin=origin_of(options),
    )
    kind = f"shard-{share.index}-of-{share.count}" if share else "sweep"
    context = sweep_context(options, kind, sweep_options, _budget(options, repos, share))
    if resume and not context.journal_store.reopen({each.root for each in repos}):
        log.info("No interrupted sweep was found, so a new one starts.")
    with winding_down(context.budget.abort), Outcomes(context) as outcomes:
        for left_out in (each for each in listed if not (each.sweep or options.repo)):
            outcomes.end(left_out, "skipped", "it has `sweep: false`")
        _sweep(context, outcomes, repos, cluster, options.jobs)
    if share and not (options.report_file or options.as_json):
        options = _reporting_to(options, kind)
    merged_later = for_merging(context, outcomes, listed, share) if share else None
    results = outcomes.in_order_of(listed)
    return conclude(
        options, started, results, context.budget, merged_later, undelivered=outcomes.undelivered
    )


def _sweep(
    context: SweepContext,
    outcomes: Outcomes,
    repos: list[RepoConfig],
    address: str | None,
    jobs: int | None,
) -> None:
    if address is None:
        return Sweeper(context, outcomes).sweep(repos)
    from covergen_core.sweep.distributed.cluster import Cluster

    with Cluster(address, context.checkout, jobs) as cluster:
        context.make_gate = cluster.gate
        return Sweeper(context, outcomes).sweep(repos, cluster.require_toolchains)


def _up_to_date(options: Options) -> Options:
    """The config is read again after a fast-forward, which may have changed it."""
    repos = options.chosen_repos(every_by_default=options.config.file is None)
    roots = {each.root for each in repos if each.sweep or options.repo}
    moved = []
    for root in sorted(roots) if options.config.refresh_base else ():
        # A root that another run holds is left alone, and reported when its turn comes.
        with suppress(CovergenError), StateDir(root, options.config.state_dir).lock():
            moved.append(fast_forward(root))
    return replace(options) if any(moved) else options


def _budget(options: Options, repos: list[RepoConfig], share: Shard | None) -> Budget:
    generators = {each.generator for each in repos}
    budget = make_budget(options.config, generators, options.max_tokens, options.max_minutes)
    if share and options.max_tokens is None:
        budget.share_among(share.count)
    return budget


def _show_prompts(options: Options, repos: list[RepoConfig], ref: str | None) -> int:
    job = job_of(options)
    lines = (
        {root: changed_lines(root, ref) for root in {each.root for each in repos}} if ref else {}
    )
    with winding_down():
        work = [(each, replace(job, only_lines=lines.get(each.root))) for each in repos]
        return show_prompts(options, work)


def _reporting_to(options: Options, kind: str) -> Options:
    """A shard's tests are only in its report, so there always is one."""
    file = StateDir(options.config.folder, options.config.state_dir).write(f"{kind}.json", "")
    log.info("The report for `covergen merge` is %s", file)
    return replace(options, report_file=file)
