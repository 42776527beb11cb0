"""`covergen run`"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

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
from covergen_core.cli.sweeping import origin_of
from covergen_core.config.schema import RepoConfig
from covergen_core.execution.git import head
from covergen_core.execution.process.spawn import Interrupted
from covergen_core.loop.budget import Budget
from covergen_core.loop.hardening import harden_job
from covergen_core.loop.job import Job, make_budget, run_job
from covergen_core.loop.write_tests import write_tests
from covergen_core.repo.changes import changed_lines
from covergen_core.repo.locating import locate
from covergen_core.report.model import RepoResult
from covergen_core.sweep.state.journal import Journal, Record
from covergen_core.sweep.state.journal_store import JournalStore


@click.command("run")
@click.option(
    "--file",
    "files",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="SOURCE",
    help="A source to test; repeat it for more. Default: the best-ranked files.",
)
@click.option(
    "--harden", is_flag=True, help="Target the planted bugs that the suite misses on covered lines."
)
@click.option(
    "--changed-since",
    "ref",
    metavar="REF",
    help="Keep to the code changed since REF, and pin what the change does.",
)
@click.option(
    "--symbol",
    "symbols",
    multiple=True,
    metavar="NAME...",
    help="Keep to this function, class or `Class.method`.",
)
@with_options(PROJECT, MEASURING, GATING, GENERATING, REPORTING)
def command(
    options: Options,
    files: tuple[Path, ...],
    harden: bool,
    ref: str | None,
    symbols: tuple[str, ...],
) -> int:
    """Generate, gate and write tests, and print the pull request's body.

    Exits 0 when a test is accepted, and 2 when none is.
    """
    started = datetime.now(UTC)
    repos = options.chosen_repos(every_by_default=bool(files or ref) or options.config.file is None)
    work = locate(files, repos, options.plugins) if files else [(repo, []) for repo in repos]
    changed = {root: changed_lines(root, ref) for root in {r.root for r in repos}} if ref else {}
    jobs = [
        (
            settings,
            replace(
                job_of(options, paths),
                symbols=symbols,
                only_lines=changed.get(settings.root),
                changed_since=ref,
            ),
        )
        for settings, paths in work
        if not ref or len(work) == 1 or _has_changed(settings, changed[settings.root])
    ]
    if options.show_prompt:
        with winding_down():
            return show_prompts(options, jobs, harden=harden)
    generators = {settings.generator for settings, _ in work}
    budget = make_budget(options.config, generators, options.max_tokens, options.max_minutes)
    results: list[RepoResult] = []
    journal_store = JournalStore(options.config.state_dir, "run")
    with winding_down(budget.abort), suppress(Interrupted):
        for settings, job in jobs:
            if not budget.aborted_by:
                results.append(
                    _run(
                        options,
                        settings,
                        job,
                        budget,
                        journal_store,
                        harden=harden,
                        alone=len(work) == 1,
                    )
                )
    return conclude(options, started, results, budget)


def _has_changed(settings: RepoConfig, paths: Iterable[str]) -> bool:
    return any(Path(path).is_relative_to(settings.cwd) for path in paths)


def _run(
    options: Options,
    settings: RepoConfig,
    job: Job,
    budget: Budget,
    journal_store: JournalStore,
    *,
    harden: bool,
    alone: bool,
) -> RepoResult:
    try:
        repo = options.open(settings)
        with nullcontext() if options.dry_run else repo.state.lock():
            place = journal_store.place_for(repo.root, repo.name)
            origin = origin_of(options)
            journal = Journal(
                place, Record(repo=repo.name, base_sha=head(repo.root), origin=origin)
            )
            job = replace(job, on_attempt=partial(journal.add_attempt, repo))
            # The workspaces close first: one that works in place puts its files back then.
            with repo:
                result = (harden_job if harden else run_job)(repo, job, budget)
            result = journal.conclude(repo, result)
            if not options.dry_run:
                result = write_tests(repo, result)
                journal.note_written(result.files)
            return result
    except CovergenError as error:
        if alone:
            raise
        runner = settings.runner or ""
        return RepoResult(
            name=settings.name,
            runner=runner,
            root=settings.root,
            status="failed",
            reason=str(error),
        )
