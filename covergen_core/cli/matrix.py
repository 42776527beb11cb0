"""`covergen matrix`"""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

import click

from covergen_core.cli.output import ERROR, NO, YES, as_text, write_file
from covergen_core.cli.progress import say, showing_progress
from covergen_core.cli.signals import winding_down
from covergen_core.plugins import Plugins
from covergen_core.testing import matrix
from covergen_core.testing.kit import run_kit
from covergen_core.testing.results import KitResult

_LEVELS = click.Choice(["debug", "info", "warn", "warning", "error"], case_sensitive=False)


@click.command("matrix")
@click.option("--runner", "runners", multiple=True, metavar="NAME", help="Default: every one.")
@click.option("--only", multiple=True, metavar="SCENARIO", help="Run just this scenario.")
@click.option("--sandbox", default="auto", metavar="NAME", help="auto, local, bubblewrap, docker.")
@click.option(
    "--write",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Put the results in this Markdown page. Those of other runners stay.",
)
@click.option(
    "--label", default="", metavar="TEXT", help="Give the results a row of their own: 'Node 26'."
)
@click.option(
    "--fixture",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Use this copy of the runner's fixture, such as one with newer dependencies.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")
@click.option("--log-level", type=_LEVELS, default="info", help="How much goes to standard error.")
def command(
    runners: tuple[str, ...],
    only: tuple[str, ...],
    sandbox: str,
    file: Path | None,
    label: str,
    fixture: Path | None,
    as_json: bool,
    log_level: str,
) -> int:
    """Run the conformance kit on each adapter's fixture, with the real toolchain.

    Exits 0 when all conform, and 2 when one does not. A runner whose toolchain is missing is
    listed as skipped. That is an error if it was named, if none ran, or if CI is set.
    """
    if file and only:
        raise click.UsageError("--write needs the whole kit, so leave out --only.")
    if fixture and len(runners) != 1:
        raise click.UsageError("--fixture is for one runner, so name it with --runner.")
    results: list[KitResult] = []
    with showing_progress(log_level), winding_down():
        plugins = Plugins()
        names = [plugins.adapter(name).runner.name for name in dict.fromkeys(runners)]
        if file:
            matrix.read_page(file)  # So that a page that cannot be used costs no run.
        for name in names or [n for n, each in plugins.adapters.items() if each.has("fixture")]:
            result = run_kit(name, sandbox=sandbox, only=only, folder=fixture)
            results.append(replace(result, label=label))
            if not as_json:
                say(str(results[-1]))
            if file:
                head, stored = matrix.read_page(file)
                write_file(file, matrix.page(head, matrix.updated(stored, results[-1:])))
    if as_json:
        say(as_text(matrix.as_json(results)))
    if any(result.failures for result in results):
        return NO
    skipped = [result.runner for result in results if result.skipped]
    if skipped:
        click.echo(f"Skipped for want of a toolchain: {', '.join(skipped)}.", err=True)
    must_all_run = bool(runners or os.environ.get("CI"))
    return ERROR if len(skipped) == len(results) or (skipped and must_all_run) else YES
