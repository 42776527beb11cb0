"""The reference page of the commands, made from their own help.

`python -m covergen_core.cli.reference docs/commands.md` brings it up to date.
"""

from __future__ import annotations

import inspect
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from covergen_core.cli.main import COMMANDS, cli

GENERATED = (
    "<!-- The rest is generated: python -m covergen_core.cli.reference docs/commands.md -->\n"
)

_Row = tuple[str, str]


def published(page: Path) -> str:
    """What the page should hold. An option of several commands is explained once."""
    root = click.Context(cli, info_name="covergen")
    contexts = [
        click.Context(command, info_name=name, parent=root)
        for name in COMMANDS
        if (command := cli.get_command(root, name))
    ]
    uses = Counter(row for context in contexts for row in _options(context))
    shared = [row for row, count in uses.items() if count > 2]
    sections = (_section(context, shared) for context in contexts)
    written = page.read_text(encoding="utf-8").partition(GENERATED)[0]
    return f"{written}{GENERATED}{''.join(sections)}\n## Shared options\n{_table(shared)}"


def _section(context: click.Context, shared: list[_Row]) -> str:
    command, rows = context.command, _options(context)
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    text = inspect.cleandoc(command.help or "").replace("\b\n", "")
    names = ", ".join(f"`{flag.split()[0]}`" for flag, _ in (r for r in rows if r in shared))
    return "".join(
        [
            f"\n## `{context.info_name}`\n\n`{usage}`\n\n{text}\n",
            _table(row for row in rows if row not in shared),
            f"\nShared options: {names}.\n" if names else "",
        ]
    )


def _options(context: click.Context) -> list[_Row]:
    options = (each for each in context.command.params if isinstance(each, click.Option))
    records = ((option.get_help_record(context), option.help) for option in options)
    return [(record[0], text or "") for record, text in records if record]


def _table(rows: Iterable[_Row]) -> str:
    cells = [(f"`{flag}`", text) for flag, text in rows]
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in cells)
    return "\n| Option | Meaning |\n|---|---|\n" * bool(cells) + "".join(
        f"| {x} |\n" for x in lines
    )


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.write_text(published(file), encoding="utf-8")
