"""`covergen completion`"""

from __future__ import annotations

import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> int:
    """Print the script that completes commands and options in a shell.

    For bash or zsh, add `eval "$(covergen completion bash)"` to its start-up file. For fish, add
    `covergen completion fish | source`.
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(
        completer(context.find_root().command, {}, "covergen", "_COVERGEN_COMPLETE").source()
    )
    return 0
