"""`covergen plugins`"""

from __future__ import annotations

from textwrap import indent

import click

from covergen_core.api.project import API_VERSION
from covergen_core.cli.output import YES, as_text
from covergen_core.cli.progress import showing_progress
from covergen_core.plugins import LoadedPlugin, Plugins


@click.command("plugins")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")
def command(as_json: bool) -> int:
    """List the plugins, where each comes from, what it brings, and why any failed to load."""
    with showing_progress("error"):
        found = Plugins().described()
    if as_json:
        listed = [
            {
                "name": each.name,
                "origin": each.origin,
                "file": each.file,
                "loaded": each.problem is None,
                "problem": each.problem,
                "provides": each.provides,
            }
            for each in found
        ]
        click.echo(as_text({"version": 1, "apiVersion": API_VERSION, "plugins": listed}))
    else:
        click.echo("\n".join([f"Plugin API {API_VERSION}", *map(_entry, found)]))
    return YES


def _entry(plugin: LoadedPlugin) -> str:
    brings = "; ".join(f"{kind}: {', '.join(names)}" for kind, names in plugin.provides.items())
    lines = [f"{plugin.name:<12} {plugin.origin}", indent(brings, " " * 13)]
    if plugin.problem:
        lines.append(indent(f"FAILED: {plugin.problem}", " " * 13))
    return "\n".join(filter(None, lines))
