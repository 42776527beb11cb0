"""`covergen check`"""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import get_args

import click

from covergen_core.api import CovergenError
from covergen_core.check.change_check import check_change
from covergen_core.cli.options import PROJECT, REFRESHING, REPORTING, RUNNING, Options, with_options
from covergen_core.cli.output import ERROR, NO, YES, as_text, write_file, write_page
from covergen_core.cli.progress import say
from covergen_core.cli.signals import INTERRUPTED, winding_down
from covergen_core.config.schema import FindingKind
from covergen_core.report import check_formats
from covergen_core.report.check_model import CheckReport
from covergen_core.report.check_text import summary_lines

_DOCUMENTS = {
    "json": check_formats.as_json,
    "gitlab": check_formats.code_quality,
    "stryker": check_formats.stryker,
    "hook": check_formats.hook_decision,
}


@click.command("check")
@click.option("--changed-since", "ref", metavar="REF", help="Default: the default branch.")
@click.option(
    "--fail-on",
    multiple=True,
    type=click.Choice(get_args(FindingKind)),
    help="Make this kind of finding block too.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "gitlab", "stryker", "hook"]),
    help="What goes to standard output. Default: text.",
)
@click.option("--max-minutes", type=click.FloatRange(min=0), metavar="N", help="Time ceiling.")
@with_options(PROJECT, REFRESHING, RUNNING, REPORTING)
def command(
    options: Options, ref: str | None, fail_on: tuple[FindingKind, ...], form: str | None
) -> int:
    """Judge a whole change by running it. It needs no model, and changes no file.

    The change is all since the merge base with REF, uncommitted and untracked files included.
    Exits 2 when a finding blocks, and otherwise 0.
    """
    if options.as_json and form not in (None, "json"):
        raise click.UsageError(f"Give either --json or --format {form}.")
    form = "json" if options.as_json else form or "text"
    if form == "hook" and _has_blocked_before():
        say("{}")
        return YES
    signals: list[str] = []
    try:
        with winding_down(signals.append):
            report = check_change(
                options.chosen_repos(every_by_default=True),
                options.open,
                ref,
                fail_on=fail_on,
                minutes=options.max_minutes,
                refresh=options.refresh_baseline,
                signals=signals,
            )
    except CovergenError as error:
        if form != "hook":
            raise
        say(as_text({"systemMessage": f"covergen check could not run: {error}"}))
        return YES
    _emit(options, report, form)
    if signals:
        return INTERRUPTED
    if form == "hook":
        return YES
    return NO if report.blocking else ERROR if any(repo.error for repo in report.repos) else YES


def _has_blocked_before() -> bool:
    """An agent that is at work because of this hook is let go, or the two could loop for ever."""
    with suppress(ValueError, OSError, AttributeError):
        return not sys.stdin.isatty() and bool(json.load(sys.stdin).get("stop_hook_active"))
    return False


def _emit(options: Options, report: CheckReport, form: str) -> None:
    if form == "github":
        # No text from a test may pass for a workflow command.
        rows = "\n".join(summary_lines(report)).replace("::", ": :").replace("##[", "# #[")
        say("".join(check_formats.github_annotations(report)) + rows)
        if file := os.environ.get("GITHUB_STEP_SUMMARY"):
            write_file(Path(file), check_formats.step_summary(report), mode="a")
    else:
        say(
            as_text(_DOCUMENTS[form](report))
            if form in _DOCUMENTS
            else "\n".join(summary_lines(report))
        )
    if options.report_file:
        write_file(options.report_file, as_text(check_formats.as_json(report)))
    if options.html_file:
        from covergen_core.report.html.of_check import check_page

        write_page(options.html_file, check_page(report))
