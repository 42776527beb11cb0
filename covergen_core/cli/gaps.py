"""`covergen gaps`: print each line that no test runs.

With `--coverage` and no config, nothing here loads the settings, a runner or a grammar unasked.
"""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import click

from covergen_core.api import CovergenError
from covergen_core.cli.options import MEASURING, PROJECT, REPORTING, Options, with_options
from covergen_core.cli.progress import pause
from covergen_core.cli.signals import winding_down
from covergen_core.config.globs import matches
from covergen_core.config.location import existing_folder, find_config
from covergen_core.coverage.lcov import lcov_records
from covergen_core.gaps import from_suite
from covergen_core.gaps.from_reports import gaps_from_reports
from covergen_core.gaps.model import Gaps, json_pieces
from covergen_core.gaps.source_check import parser_of
from covergen_core.gaps.unlisted import SourceScope
from covergen_core.repo.changes import changed_lines, read_changes
from covergen_core.report import gaps_github, github
from covergen_core.report.gaps_text import summary, text_pieces

log = logging.getLogger(__name__)


def _percentage(_: click.Context, __: click.Parameter, text: str | None) -> Fraction | None:
    if text is None:
        return None
    with suppress(ValueError):
        if 0 <= (number := float(text.strip().removesuffix("%"))) <= 100:
            return Fraction(str(number))
    raise click.BadParameter(f"{text!r} is not a percentage from 0 to 100.")


@click.command("gaps")
@click.option("--changed-since", metavar="REF", help="Only the lines changed since this git ref.")
@click.option("--fail-under", metavar="PCT", callback=_percentage, help="Exit 2 under this.")
@click.option("--allow-failing", is_flag=True, help="List the lines even if the suite fails.")
@click.option("--fast", is_flag=True, help="With --changed-since, run only the related specs.")
@click.option("--branches", is_flag=True, help="Also list lines with a branch not taken.")
@click.option(
    "--by-function/--flat",
    default=None,
    help="Group the lines under their functions. Default: on a terminal.",
)
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "json", "lcov", "github"], case_sensitive=False),
    help="lcov is the merged coverage; github is annotations and a step summary.",
)
@with_options(PROJECT, MEASURING, REPORTING)
def command(
    options: Options,
    changed_since: str | None,
    fail_under: Fraction | None,
    allow_failing: bool,
    branches: bool,
    by_function: bool | None,
    layout: str | None,
) -> int:
    """Print each line that no test runs, as path:line: code.

    Exits 2 when coverage is under --fail-under, and 1 when the suite fails.
    """
    if options.as_json and layout not in (None, "json"):
        raise click.UsageError(f"--json and --format {layout} cannot both hold standard output.")
    if changed_since == "":
        raise click.UsageError("--changed-since is empty. Name a branch or a commit.")
    if options.coverage:
        gaps = _from_reports(options, changed_since)
    else:
        gaps = _from_suites(options, changed_since, allow_failing=allow_failing)
    failed = fail_under is not None and gaps.is_under(fail_under)
    verdict = f"That is under the threshold of {float(fail_under or 0):g}%." if failed else ""
    if options.report_file:
        _write(options.report_file, "w", json_pieces(gaps))
    if options.as_json or layout == "json":
        _print(json_pieces(gaps))
    elif layout == "lcov":
        _print(lcov_records(gaps.coverage))
    elif layout == "github":
        _print(_for_github(gaps, branches=branches, verdict=verdict))
    else:
        grouped = sys.stdout.isatty() if by_function is None else by_function
        parse = parser_of(lambda: options.plugins) if grouped else None
        _print(text_pieces(gaps, branches=branches, parse=parse))
    if options.html_file:
        from covergen_core.report.html.of_gaps import gaps_page
        from covergen_core.report.html.page import render

        _write(options.html_file, "w", render(gaps_page(gaps, verdict)))
    if failed or log.isEnabledFor(logging.INFO):
        click.echo(f"{summary(gaps)} {verdict}".strip(), err=True)
    return 2 if failed else 0


def _from_reports(options: Options, since: str | None) -> Gaps:
    scope = scope_for(options)
    changes = None if since is None else read_changes(scope.root, since)
    return gaps_from_reports(options.coverage, scope, lambda: options.plugins, changes)


def scope_for(options: Options) -> SourceScope:
    root = existing_folder(options.root)
    if options.config_file or options.repo or options.runner or find_config(root):
        return from_suite.scope_of(options.chosen_repos(every_by_default=True), options.plugins)
    scope = SourceScope(root=root)
    if options.sources:
        return replace(scope, is_source=lambda path: matches(path, options.sources))
    return scope


def _from_suites(options: Options, since: str | None, *, allow_failing: bool) -> Gaps:
    if options.fast and since is None:
        raise click.UsageError("--fast needs --changed-since, to tell which specs are related.")
    repos = options.chosen_repos(every_by_default=since is not None)
    parts = []
    for settings in repos:
        with winding_down(), options.open(settings) as repo:
            lines = changed_lines(repo.root, since, repo.sources.__contains__) if since else {}
            if since and not any(lines.values()):
                continue
            coverage = from_suite.suite_coverage(
                repo,
                allow_failing=allow_failing,
                refresh=options.refresh_baseline,
                related_to=lines if options.fast else None,
            )
        gaps = Gaps(settings.root, coverage)
        parts.append(gaps.changed(lines, since) if since else gaps)
    return from_suite.joined(from_suite.common_root(repos), parts, since)


def _for_github(gaps: Gaps, *, branches: bool, verdict: str) -> Iterator[str]:
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        _write(
            Path(file), "a", [gaps_github.step_summary(gaps, branches=branches, verdict=verdict)]
        )
    prefix = github.checkout_prefix(gaps.root)
    return gaps_github.notices(gaps, prefix=prefix, branches=branches, failed=bool(verdict))


def _print(pieces: Iterable[str]) -> None:
    pause()
    try:
        sys.stdout.writelines(pieces)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has what it wanted, and the verdict stands.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _write(file: Path, mode: str, pieces: Iterable[str]) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open(mode, encoding="utf-8", errors="replace") as stream:
            stream.writelines(pieces)
    except OSError as error:
        raise CovergenError(
            f"{file} cannot be written: {error.strerror}.", "Check the path and its permissions."
        ) from None
