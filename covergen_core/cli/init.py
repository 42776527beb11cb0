"""`covergen init`: detect the projects, and write covergen.yaml."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from covergen_core.api import CovergenError
from covergen_core.cli.options import GENERATOR, PROJECT, Options, with_options
from covergen_core.cli.progress import say
from covergen_core.config.location import FILE_NAMES, existing_folder, find_config

if TYPE_CHECKING:
    from covergen_core.config.schema import RepoConfig

_FREE_GENERATOR = "probe"
_QUESTION = """What should propose tests?
  probe              free and offline; its tests pin what the code does now
  claude-code, api   Claude; your source is sent to it, and it uses your plan or key
  openai-compatible  a server that you name in the config
  command            a program that you name in the config"""


@click.command("init")
@click.option("--dry-run", is_flag=True, help="Print the config, and write nothing.")
@with_options(PROJECT, GENERATOR)
def command(options: Options) -> int:
    """Detect the projects under the root, and write a commented covergen.yaml.

    An existing config is never overwritten.
    """
    from covergen_core.config.file import plain_globs
    from covergen_core.config.load import detected
    from covergen_core.config.starter import starter_config

    top = existing_folder(options.root)
    file = options.config_file or find_config(top) or top / FILE_NAMES[0]
    if os.path.lexists(file) and not options.dry_run:
        raise _exists(file)
    repos = detected(top, options.runner, plain_globs(list(options.sources)), options.plugins)
    if options.repo:
        repos = _named(repos, options.repo)
    generator = _generator(options)
    missing = {repo.name: _missing_validators(repo, options) for repo in repos}
    text = starter_config(repos, file.parent.resolve(), generator, options.sandbox, missing)
    if not options.dry_run:
        _create(file, text)
    if options.as_json:
        found = [repo.model_dump(include={"name", "runner", "cwd", "sources"}) for repo in repos]
        written = None if options.dry_run else str(file)
        say(json.dumps({"version": 1, "config": written, "generator": generator, "repos": found}))
    else:
        say(text.rstrip() if options.dry_run else _account(file, repos, generator))
    return 0


def _named(repos: Sequence[RepoConfig], name: str) -> list[RepoConfig]:
    """--repo names the only project, or picks one of several."""
    if len(repos) == 1:
        return [repos[0].model_copy(update={"name": name})]
    if chosen := [repo for repo in repos if repo.name == name]:
        return chosen
    names = ", ".join(repo.name for repo in repos)
    raise CovergenError(f"No project here is named '{name}'.", f"These were found: {names}.")


def _missing_validators(settings: RepoConfig, options: Options) -> list[Sequence[str]]:
    """A project may have settings for a linter that only its CI or its hooks install."""
    from covergen_core.config.schema import Config
    from covergen_core.repo.preflight import missing_validators
    from covergen_core.repo.repo import Repo

    if not settings.validate_commands:
        return []
    with Repo(Config(repos=[settings], sandbox="local"), settings, options.plugins) as repo:
        return missing_validators(repo)


def _generator(options: Options) -> str:
    """Nobody is billed, and no source leaves the machine, before they ask."""
    if not (options.generator or (sys.stdin.isatty() and sys.stdout.isatty())):
        return _FREE_GENERATOR
    known = options.plugins.provided("generators")
    if options.generator:
        options.plugins.named("generator", options.generator, known)
        return options.generator
    click.echo(_QUESTION, err=True)
    choices = click.Choice(sorted(known), case_sensitive=False)
    return str(
        click.prompt("Generator", _FREE_GENERATOR, type=choices, show_choices=False, err=True)
    )


def _create(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        stream = file.open("x", encoding="utf-8", errors="surrogateescape")
    except FileExistsError:
        raise _exists(file) from None
    try:
        with stream:
            stream.write(text)
    except BaseException:
        file.unlink()  # Half a config would block the next `init`.
        raise


def _exists(file: Path) -> CovergenError:
    return CovergenError(
        f"{file} exists already, and init never overwrites a config.",
        "Edit it or move it away. `covergen init --dry-run` prints what init would write.",
    )


def _account(file: Path, repos: Sequence[RepoConfig], generator: str) -> str:
    width = max(len(repo.name) for repo in repos)
    rows = [f"  {repo.name:{width}}  {repo.runner:9}  {repo.cwd}" for repo in repos]
    steps = ("preflight", "run") if len(repos) == 1 else ("preflight --all", "sweep --all")
    return "\n".join(
        [
            f"Wrote {os.path.relpath(file)}, with the generator {generator}:",
            *rows,
            f"Next: `covergen {steps[0]}`, then `covergen {steps[1]}`.",
        ]
    )
