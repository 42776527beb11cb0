"""The `covergen` command. A subcommand's module is imported only when it is called."""

from __future__ import annotations

import errno
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

import click

COMMANDS = {
    "init": "Detect the projects and write covergen.yaml.",
    "preflight": "Check that a repo can be measured, and say what is missing.",
    "gaps": "Print each line that no test runs.",
    "baseline": "Measure the suite and rank the files worth testing.",
    "gate": "Judge tests that anyone wrote.",
    "check": "Judge a whole change: its tests, its code, and what it weakened.",
    "run": "Generate, gate and write tests.",
    "sweep": "Run unattended over repos, and open draft pull requests.",
    "merge": "Join the results of shards, and verify them together.",
    "pr": "Open the draft pull request for an earlier run.",
    "audit": "Find existing tests that catch nothing.",
    "matrix": "Run the conformance kit on each adapter.",
    "mcp": "Serve gaps, gate, check and preflight to coding agents.",
    "plugins": "List the plugins, and why any failed to load.",
    "new-adapter": "Write the start of a plugin for another runner.",
    "completion": "Print the script for shell completion.",
}
_SWITCHES = frozenset(
    [
        "--all",
        "--cold",
        "--dry-run",
        "--fast",
        "--json",
        "--refresh-baseline",
        "--show-prompt",
        "--deep",
        "--harden",
        "--ping",
        "--pr",
        "--resume",
        "--retry-failed",
    ]
)
_NOT_ON_WINDOWS = "it needs Linux or macOS. On Windows, run it inside WSL (`wsl --install`)."
_LISTS = ("--coverage", "--sources", "--symbol")


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"covergen_core.cli.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="covergen")
def cli() -> None:
    """Find code that no test runs, and keep only the new tests that catch planted bugs.

    Options may come before or after the command's name. Exit codes: 0 yes, 2 no, 1 an error.
    """


def _command_first(arguments: Sequence[str]) -> list[str]:
    """Move the command's name ahead of any options, so that one parser reads them all."""
    for index, argument in enumerate(arguments):
        previous = arguments[index - 1] if index else ""
        is_a_value = previous.startswith("--") and "=" not in previous and previous not in _SWITCHES
        if argument in COMMANDS and not is_a_value:
            return [argument, *arguments[index + 1 :], *arguments[:index]]
    return list(arguments)


def _lists_spread(arguments: Sequence[str]) -> list[str]:
    """click takes one value an option, so `--coverage A B` becomes `--coverage A --coverage B`."""
    takes_files = bool(arguments) and arguments[0] in ("gate", "merge")
    spread: list[str] = []
    for argument in arguments:
        continues = len(spread) > 1 and spread[-2] in _LISTS and not argument.startswith("-")
        # Where the command has arguments of its own, only a value like the last one continues.
        if continues and (not takes_files or _kind(argument) == _kind(spread[-1])):
            spread.append(spread[-2])
        spread.append(argument)
    return spread


def _kind(value: str) -> tuple[bool, str]:
    return "*" in value, value.rpartition(".")[2]


def invoke(arguments: Sequence[str]) -> int:
    """Run a command line, and give its exit code."""
    if sys.platform == "win32":
        click.echo(f"covergen: {_NOT_ON_WINDOWS}", err=True)
        return 1
    try:
        return int(
            cli.main(_lists_spread(_command_first(arguments)), "covergen", standalone_mode=False)
            or 0
        )
    except click.ClickException as error:
        error.show()  # click would exit 2 here, which reads as a verdict.
        return 1
    except (click.Abort, KeyboardInterrupt):
        click.echo("covergen: interrupted", err=True)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        from covergen_core.cli.progress import complain

        complain(_explain(error))
        return 1
    except BaseException as error:
        from covergen_core.execution.process.spawn import Interrupted

        if not isinstance(error, Interrupted):
            raise
        click.echo("covergen: interrupted", err=True)
        return 130


def _explain(error: Exception) -> str:
    from covergen_core.api import CovergenError
    from covergen_core.plugins import internal_error, plugin_fault

    if isinstance(error, CovergenError):
        return str(error)
    if isinstance(error, OSError) and (error.errno == errno.ENOSPC or not plugin_fault(error)):
        place = f": {error.filename}" if error.filename else ""
        return f"{error.strerror or error}{place}\nCheck that path, its permissions and the disk."
    return f"{internal_error(error)}\nRun again with --log-level debug, and report what it prints."


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Source text must print in an ASCII locale too.
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A short command makes little garbage, so looking for it early, or at exit, is wasted time.
    gc.set_threshold(50_000)
    code = invoke(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
