"""`covergen gate`"""

from __future__ import annotations

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import click

from covergen_core.cli.options import GATING, MEASURING, PROJECT, REPORTING, Options, with_options
from covergen_core.cli.output import ERROR, NO, YES, emit
from covergen_core.cli.signals import INTERRUPTED, winding_down
from covergen_core.execution.process.spawn import Interrupted
from covergen_core.gate.existing.gating import (
    BaselineSource,
    GateInterrupted,
    gate_changed_cases,
    gate_files,
)
from covergen_core.repo.locating import locate
from covergen_core.report.from_ledger import gate_result
from covergen_core.report.model import RepoResult, Report
from covergen_core.report.terminal import verdict_lines


@click.command("gate")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--changed-since", metavar="REF", help="Judge each case added or changed since REF.")
@with_options(PROJECT, MEASURING, GATING, REPORTING)
def command(options: Options, files: tuple[Path, ...], changed_since: str | None) -> int:
    """Judge tests that anyone wrote. No file is changed.

    Exits 0 when all are accepted, and 2 when any is rejected.
    """
    if bool(files) == bool(changed_since):
        raise click.UsageError("Give either spec files or --changed-since REF.")
    started, results = datetime.now(UTC), []
    signals: list[str] = []
    with winding_down(signals.append):
        try:
            for result in _results(options, files, changed_since):
                results.append(result)
        except Interrupted:
            pass
    report = Report(started=started, repos=tuple(results), aborted_by=next(iter(signals), None))
    nothing = (
        "No verdict was reached."
        if signals
        else f"No case was added or changed since {changed_since}."
    )
    emit(options, report, "\n".join(verdict_lines(report)) or nothing)
    statuses = {each.verdict.status for repo in results for each in repo.candidates}
    if signals:
        return INTERRUPTED
    return ERROR if "error" in statuses else YES if statuses <= {"accepted"} else NO


def _results(options: Options, files: tuple[Path, ...], ref: str | None) -> Iterator[RepoResult]:
    measuring = BaselineSource(
        reports=options.coverage, fast=options.fast, refresh=options.refresh_baseline
    )
    repos = options.chosen_repos(every_by_default=True)
    work = [(repo, []) for repo in repos] if ref else locate(files, repos, options.plugins)
    for settings, specs in work:
        started = time.monotonic()
        with options.open(settings) as repo:
            try:
                ledger = (
                    gate_changed_cases(repo, ref, measuring)
                    if ref
                    else gate_files(repo, specs, measuring)
                )
            except GateInterrupted as cut:
                if cut.ledger.verdicts:
                    yield gate_result(cut.ledger, time.monotonic() - started, by_case=bool(ref))
                raise
            if ledger:
                yield gate_result(ledger, time.monotonic() - started, by_case=bool(ref))
