"""`covergen baseline`"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import click

from covergen_core.cli.options import MEASURING, PROJECT, Options, with_options
from covergen_core.cli.output import YES, as_text
from covergen_core.cli.progress import say
from covergen_core.cli.signals import winding_down
from covergen_core.index.baselines import measure_baseline
from covergen_core.repo.baseline import warn_of_failing
from covergen_core.repo.repo import Repo
from covergen_core.report.as_json import coverage_json
from covergen_core.targets.ranking import rank_files


@click.command("baseline")
@click.option(
    "--top", type=click.IntRange(min=1), default=20, metavar="N", help="Files to list (20)."
)
@with_options(PROJECT, MEASURING)
def command(options: Options, top: int) -> int:
    """Measure the suite, and rank the files worth testing."""
    found = []
    with winding_down():
        for settings in options.chosen_repos(every_by_default=True):
            with options.open(settings) as repo:
                found.append(_measured(options, repo, top))
    if options.as_json:
        say(as_text({"version": 1, "repos": found}))
    else:
        say("\n\n".join("\n".join(_lines(repo)) for repo in found))
    return YES


def _measured(options: Options, repo: Repo, top: int) -> dict[str, Any]:
    baseline = measure_baseline(repo, reports=options.coverage, refresh=options.refresh_baseline)
    warn_of_failing(repo, baseline)
    return {
        "repo": repo.name,
        "runner": repo.runner.name,
        "cached": baseline.cached,
        "coverage": coverage_json(baseline.coverage),
        "alreadyFailing": baseline.describe_failing(most=50),
        "files": [
            {
                "path": file.path,
                "uncovered": file.uncovered,
                "total": file.total,
                "branchDensity": round(file.branch_density, 3),
                "churn": file.churn,
                "importers": file.importers,
                "score": round(file.score, 1),
            }
            for file in rank_files(repo, baseline.coverage)[:top]
        ],
    }


def _lines(repo: dict[str, Any]) -> Iterator[str]:
    yield "{}: {covered} of {total} lines covered ({pct:.1f}%) in {files} files".format(
        repo["repo"], **repo["coverage"]["sources"]
    )
    if repo["files"]:
        yield f"{'score':>8}{'uncovered':>11}{'commits':>9}{'importers':>11}  file"
    for file in repo["files"]:
        yield "{score:>8.1f}{uncovered:>11}{churn:>9}{importers:>11}  {path}".format(**file)
