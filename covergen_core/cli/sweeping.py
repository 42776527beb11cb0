"""What `run`, `sweep`, `merge` and `pr` need of journals and of many repos."""

from __future__ import annotations

from functools import partial

import click

from covergen_core.cli.options import Options
from covergen_core.config.schema import RepoConfig
from covergen_core.loop.budget import Budget
from covergen_core.repo.codebase import Trees
from covergen_core.repo.repo import Repo
from covergen_core.sweep.context import SweepContext, SweepOptions
from covergen_core.sweep.state.journal import ProjectFlags
from covergen_core.sweep.state.journal_store import JournalStore

PR_MAX_LINES = click.option(
    "--pr-max-lines",
    type=click.IntRange(min=0),
    metavar="N",
    help="Split a draft at this many added lines. Default: sweep.pr_max_lines.",
)


def origin_of(options: Options) -> ProjectFlags:
    file, folder = options.config.file, options.config.folder
    root = options.root or (None if file else folder)
    return ProjectFlags(
        config_file=file and file.absolute(),
        root=root and root.absolute(),
        runner=options.runner,
        sources=options.sources,
    )


def sweep_context(
    options: Options, kind: str, sweep_options: SweepOptions, budget: Budget
) -> SweepContext:
    journal_store = JournalStore(options.config.state_dir, kind)
    return SweepContext(
        options.config, partial(_open, options, {}), sweep_options, budget, journal_store
    )


def _open(options: Options, trees: Trees, settings: RepoConfig) -> Repo:
    config, plugins = options.config, options.plugins
    return Repo(config, settings, plugins, jobs=options.jobs, cold=options.cold, trees=trees)
