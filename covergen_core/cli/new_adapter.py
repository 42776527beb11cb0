"""`covergen new-adapter`"""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from covergen_core.api import CovergenError
from covergen_core.cli.output import YES, as_text
from covergen_core.plugins import Plugins
from covergen_core.testing.scaffold import starter_files


@click.command("new-adapter")
@click.argument("name")
@click.option("--dir", "folder", type=click.Path(path_type=Path), help="Default: ./covergen-NAME.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")
def command(name: str, folder: Path | None, as_json: bool) -> int:
    """Write an installable plugin for the runner NAME: hooks, idiom pack, fixture and a test.

    It passes the conformance kit as it is, so you can change it one piece at a time.
    """
    files = starter_files(name)
    folder = folder or Path(f"covergen-{name}")
    if folder.is_symlink() or (folder.exists() and (folder.is_file() or any(folder.iterdir()))):
        raise CovergenError(f"{folder} exists already.", "Name an empty or new folder with --dir.")
    if holder := next((p for p in Plugins().loaded if name in (p.name, p.runner)), None):
        raise CovergenError(f"'{name}' is taken by {holder.origin}.", "Choose another name.")
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    if as_json:
        click.echo(as_text({"version": 1, "folder": str(folder), "files": list(files)}))
    else:
        click.echo(
            f"Wrote {folder}. Install it beside covergen, and run the conformance kit:\n\n"
            f"  pip install -e {shlex.quote(str(folder.absolute()))}\n"
            f"  covergen matrix --runner {name}\n\n"
            "Its README says what to change next."
        )
    return YES
