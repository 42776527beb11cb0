"""`covergen audit`"""

from __future__ import annotations

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import click

from covergen_core.api import CovergenError
from covergen_core.audit.repo_audit import Scope, audit_repo
from covergen_core.cli.options import PROJECT, REFRESHING, REPORTING, RUNNING, Options, with_options
from covergen_core.cli.output import ERROR, NO, YES, as_text, write_file
from covergen_core.cli.progress import say
from covergen_core.cli.signals import INTERRUPTED, winding_down
from covergen_core.execution.process import Interrupted
from covergen_core.repo.locating import locate
from covergen_core.report.audit import audit_json, audit_lines
from covergen_core.report.audit_model import AuditReport, RepoAudit


@click.command("audit")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path), metavar="[SPEC]...")
@click.option("--deep", is_flag=True, help="Try every mutant before calling a case weak.")
@click.option(
    "--limit",
    "most_specs",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most specs to take, those that look weakest first. Default: all.",
)
@with_options(PROJECT, REFRESHING, RUNNING, REPORTING)
def command(options: Options, files: tuple[Path, ...], deep: bool, most_specs: int | None) -> int:
    """Find existing tests that catch nothing. No model is used, and no file is changed.

    Exits 0 when some are flagged, and 2 when none is.
    """
    started = datetime.now(UTC)
    repos = options.chosen_repos(every_by_default=bool(files) or options.config.file is None)
    work = locate(files, repos, options.plugins) if files else [(repo, []) for repo in repos]
    results: list[RepoAudit] = []
    signals: list[str] = []
    with winding_down(signals.append), suppress(Interrupted):
        for settings, specs in work:
            if signals:
                break
            scope = Scope(
                specs=specs, limit=most_specs, deep=deep, refresh=options.refresh_baseline
            )
            try:
                with options.open(settings) as repo:
                    result = audit_repo(repo, scope, lambda: bool(signals))
            except CovergenError as error:
                if len(work) == 1:
                    raise
                result = RepoAudit(
                    name=settings.name,
                    runner=settings.runner or "",
                    root=settings.root,
                    status="failed",
                    reason=str(error),
                )
            results.append(result)
    report = AuditReport(
        started=started, repos=tuple(results), deep=deep, aborted_by=next(iter(signals), None)
    )
    return _conclude(options, report)


def _conclude(options: Options, report: AuditReport) -> int:
    document = as_text(audit_json(report))
    say(document if options.as_json else "\n".join(audit_lines(report)))
    if options.report_file:
        write_file(options.report_file, document)
    failed = [repo for repo in report.repos if repo.status == "failed"]
    for repo in failed:
        click.echo(f"covergen: {repo.name}: {repo.reason}", err=True)
    if report.aborted_by:
        return INTERRUPTED
    return ERROR if failed else YES if any(repo.flagged for repo in report.repos) else NO
