"""`covergen init`: detect the projects, and write covergen.yaml."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from covergen_core.api import CovergenError
from covergen_core.cli.options import GENERATOR, PROJECT, Options, with_options
from covergen_core.cli.progress import say
from covergen_core.config.location import FILE_NAMES, existing_folder, find_config

if TYPE_CHECKING:
    from covergen_core.config.discovery import Discovery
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
    from covergen_core.config.load import detected, nothing_in
    from covergen_core.config.package_table import package_table
    from covergen_core.config.starter import starter_config

    top = existing_folder(options.root)
    file = options.config_file or find_config(top) or top / FILE_NAMES[0]
    if os.path.lexists(file) and not options.dry_run:
        raise _exists(file)
    found = detected(top, options.runner, plain_globs(list(options.sources)), options.plugins)
    if not found.repos:
        if options.as_json:
            say(_as_json(found, None, None))
        raise nothing_in(top, found.skipped, options.plugins)
    if options.repo:
        found = _named(found, options.repo, top)
    found = replace(found, repos=[*map(_with_safe_variables, found.repos)])
    generator = _generator(options)
    missing = dict(_missing_validators(found.repos, options))
    text = starter_config(found.repos, file.parent.resolve(), generator, options.sandbox, missing)
    if not options.dry_run:
        _create(file, text)
    table = "\n".join(package_table(found))
    if options.as_json:
        say(_as_json(found, None if options.dry_run else str(file), generator))
    elif options.dry_run:
        say(text.rstrip())
        click.echo(f"\n{table}", err=True)  # Standard output stays a config that can be saved.
    else:
        one = len(found.repos) == 1
        steps = ("preflight", "run") if one else ("preflight --all", "sweep --all")
        say(f"Wrote {os.path.relpath(file)}, with the generator {generator}.")
        say(f"Next: `covergen {steps[0]}`, then `covergen {steps[1]}`.\n\n{table}")
    return 0


def _as_json(found: Discovery, written: str | None, generator: str | None) -> str:
    repos = [
        repo.model_dump(include={"name", "runner", "cwd", "sources"})
        | {"reason": found.reason_for(repo)}
        for repo in found.repos
    ]
    skipped = [{"path": s.path, "reason": s.explained, "runner": s.runner} for s in found.skipped]
    head = {"version": 1, "config": written, "generator": generator}
    return json.dumps(head | {"repos": repos, "skipped": skipped})


def _named(found: Discovery, name: str, top: Path) -> Discovery:
    """--repo names the only project, or picks one of several."""
    from covergen_core.config.load import left_out

    if len(found.repos) == 1:
        return replace(found, repos=[found.repos[0].model_copy(update={"name": name})])
    if chosen := [repo for repo in found.repos if repo.name == name]:
        others = [left_out(repo, top, "--repo") for repo in found.repos if repo.name != name]
        return replace(found, repos=chosen, skipped=[*found.skipped, *others])
    names = ", ".join(repo.name for repo in found.repos)
    raise CovergenError(f"No project here is named '{name}'.", f"These were found: {names}.")


def _with_safe_variables(repo: RepoConfig) -> RepoConfig:
    """Of the variables that the project reads, those that are set here and hold no secret."""
    from covergen_core.execution.environment.secrets import Redactor, is_secret_name

    given = {name: os.environ[name] for name in repo.pass_env if name in os.environ}
    redact = Redactor(given)
    safe = [
        name for name, text in given.items() if redact(text) == text and not is_secret_name(name)
    ]
    return repo.model_copy(update={"pass_env": safe})


def _missing_validators(
    repos: list[RepoConfig], options: Options
) -> Iterator[tuple[str, list[Sequence[str]]]]:
    """A project may have settings for a linter that only its CI or its hooks install."""
    from covergen_core.config.schema import Config
    from covergen_core.repo.codebase import Trees
    from covergen_core.repo.preflight import missing_validators
    from covergen_core.repo.repo import Repo

    config, trees = Config(repos=repos, sandbox="local"), Trees()
    for settings in repos:
        if not settings.validate_commands:
            yield settings.name, []
            continue
        with Repo(config, settings, options.plugins, trees=trees) as repo:
            yield settings.name, missing_validators(repo)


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
