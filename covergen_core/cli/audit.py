"""`covergen audit`"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import click

from covergen_core.api import CovergenError
from covergen_core.audit.pull_request import propose, proving_ground
from covergen_core.audit.repo_audit import AuditScope, audit_repo
from covergen_core.cli.options import PROJECT, REFRESHING, REPORTING, RUNNING, Options, with_options
from covergen_core.cli.output import ERROR, NO, YES, as_text, write_file, write_page
from covergen_core.cli.progress import complain, say
from covergen_core.cli.signals import INTERRUPTED, winding_down
from covergen_core.config.schema import RepoConfig
from covergen_core.execution.process.spawn import Interrupted
from covergen_core.gaps.source_check import parser_of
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
@click.option("--pr", is_flag=True, help="Open a draft that removes what can go. Implies --deep.")
@click.option(
    "--min-savings-ms",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Open the draft only if it saves the suite this much.",
)
@click.option("--dry-run", is_flag=True, help="With --pr: prove the removal, but open nothing.")
@with_options(PROJECT, REFRESHING, RUNNING, REPORTING)
def command(
    options: Options,
    files: tuple[Path, ...],
    deep: bool,
    most_specs: int | None,
    pr: bool,
    min_savings_ms: int,
) -> int:
    """Find existing tests that catch nothing. No model is used, and no file is changed.

    Exits 0 when some are flagged, and 2 when none is.
    """
    started = datetime.now(UTC)
    repos = options.chosen_repos(every_by_default=bool(files) or options.config.file is None)
    work = locate(files, repos, options.plugins) if files else [(repo, []) for repo in repos]
    scope = AuditScope(limit=most_specs, deep=deep or pr, refresh=options.refresh_baseline)
    least_saving = min_savings_ms / 1000 if pr else None
    results: list[RepoAudit] = []
    signals: list[str] = []
    with winding_down(signals.append), suppress(Interrupted):
        for settings, specs in work:
            if signals:
                break
            own = replace(scope, specs=specs)
            try:
                results.append(_audit(options, settings, own, least_saving, lambda: bool(signals)))
            except CovergenError as error:
                if len(work) == 1:
                    raise
                results.append(_failed(settings, error))
    aborted_by = next(iter(signals), None)
    return _conclude(
        options,
        AuditReport(started=started, repos=tuple(results), deep=scope.deep, aborted_by=aborted_by),
    )


def _audit(
    options: Options,
    settings: RepoConfig,
    scope: AuditScope,
    least_saving: float | None,
    aborted: Callable[[], bool],
) -> RepoAudit:
    """`least_saving` is None where no draft is wanted."""
    with options.open(settings) as repo:
        base = "" if least_saving is None else proving_ground(repo)
        result = audit_repo(repo, scope, aborted)
    if least_saving is None or aborted():
        return result
    return propose(repo, result, base, least_saving=least_saving, dry_run=options.dry_run)


def _failed(settings: RepoConfig, error: CovergenError) -> RepoAudit:
    return RepoAudit(
        name=settings.name,
        runner=settings.runner or "",
        root=settings.root,
        status="failed",
        reason=str(error),
    )


def _conclude(options: Options, report: AuditReport) -> int:
    document = as_text(audit_json(report))
    say(document if options.as_json else "\n".join(audit_lines(report)))
    if options.report_file:
        write_file(options.report_file, document)
    if options.html_file:
        from covergen_core.report.html.of_audit import audit_page

        write_page(options.html_file, audit_page(report, parser_of(lambda: options.plugins)))
    failed = [repo for repo in report.repos if repo.status == "failed"]
    for repo in failed:
        complain(f"{repo.name}: {repo.reason}")
    if report.aborted_by:
        return INTERRUPTED
    return ERROR if failed else YES if any(repo.flagged for repo in report.repos) else NO
