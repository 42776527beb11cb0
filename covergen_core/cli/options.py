"""The options that commands share."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from covergen_core.cli.progress import showing_progress

if TYPE_CHECKING:
    from covergen_core.config.schema import Config, Gain, RepoConfig
    from covergen_core.plugins import Plugins
    from covergen_core.repo.repo import Repo

Command = Callable[..., int]
_FILE = click.Path(dir_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)


def _option(*names: str, text: str, **settings: Any) -> Callable[[Any], Any]:
    return click.option(*names, help=text, **settings)


def _switch(*names: str, text: str) -> Callable[[Any], Any]:
    return click.option(*names, is_flag=True, help=text)


PROJECT = (
    _option(
        "--config", "config_file", type=_FILE, text="Default: covergen.yaml here or in --root."
    ),
    _option("--root", type=click.Path(path_type=Path), metavar="DIR", text="The project's folder."),
    _option("--runner", metavar="NAME", text="The test runner. Default: detected."),
    _option("--sources", multiple=True, metavar="GLOB...", text="The sources. Default: detected."),
    _option("--repo", metavar="NAME", text="One entry of the config."),
    _switch("--all", "all_repos", text="Every entry of the config."),
    _option("--sandbox", metavar="NAME", text="auto, local, bubblewrap or docker."),
    _switch("--json", "as_json", text="Print one JSON document and nothing else."),
    _option(
        "--log-level",
        type=click.Choice(["debug", "info", "warn", "warning", "error"], case_sensitive=False),
        default="info",
        text="How much goes to standard error.",
    ),
)
REFRESHING = (_switch("--refresh-baseline", text="Measure again, even if a cached baseline fits."),)
MEASURING = (
    _option(
        "--coverage",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        metavar="FILE...",
        text="Take the baseline from these reports, and do not run the suite for it.",
    ),
    *REFRESHING,
)
RUNNING = (
    _option("--jobs", type=_COUNT, metavar="N", text="Workspaces at once. Default: one a core."),
    _switch("--cold", text="Start the runner afresh for every run."),
)
GATING = (
    _switch("--fast", text="Measure and verify with the related specs only."),
    _option(
        "--gain",
        type=click.Choice(["line", "line_or_branch", "optional"]),
        text="What a test must add to coverage.",
    ),
    *RUNNING,
)
REPORTING = (
    _option("--report", "report_file", type=_FILE, text="Also write the JSON report here."),
    _option("--html", "html_file", type=_FILE, text="Also write a self-contained page here."),
)
GENERATOR = (_option("--generator", metavar="NAME", text="What proposes tests."),)
GENERATING = (
    *GENERATOR,
    _switch("--dry-run", text="Generate and gate, but write no test and open nothing."),
    _switch("--show-prompt", text="Print the prompts and stop."),
    _option("--limit", type=_COUNT, default=10, metavar="N", text="The most files to take (10)."),
    _option("--max-tokens", type=click.IntRange(min=0), metavar="N", text="Token ceiling."),
    _option("--max-minutes", type=click.FloatRange(min=0), metavar="N", text="Time ceiling."),
    _option("--record", type=click.Path(path_type=Path), metavar="DIR", text="Save the replies."),
)


@dataclass(frozen=True, kw_only=True)
class Options:
    config_file: Path | None = None
    root: Path | None = None
    runner: str | None = None
    sources: tuple[str, ...] = ()
    repo: str | None = None
    all_repos: bool = False
    sandbox: str | None = None
    as_json: bool = False
    log_level: str = "info"
    coverage: tuple[Path, ...] = ()
    refresh_baseline: bool = False
    fast: bool = False
    gain: Gain | None = None
    jobs: int | None = None
    cold: bool = False
    report_file: Path | None = None
    html_file: Path | None = None
    generator: str | None = None
    dry_run: bool = False
    show_prompt: bool = False
    limit: int = 10
    max_tokens: int | None = None
    max_minutes: float | None = None
    record: Path | None = None

    @cached_property
    def plugins(self) -> Plugins:
        from covergen_core.plugins import Plugins

        return Plugins()

    @cached_property
    def config(self) -> Config:
        """The config, with the command line and the environment laid over it."""
        from covergen_core.config.load import load_config

        config = load_config(
            config_file=self.config_file,
            root=self.root,
            runner=self.runner,
            sources=self.sources,
            plugins=self.plugins,
        )
        generator = self.generator or os.environ.get("COVERGEN_GENERATOR")
        repos = [
            repo.model_copy(
                update={
                    "generator": generator or repo.generator or config.generator,
                    "gate": repo.gate.model_copy(update={"gain": self.gain or repo.gate.gain}),
                }
            )
            for repo in config.repos
        ]
        return config.model_copy(update={"repos": repos, "sandbox": self.sandbox or config.sandbox})

    def chosen_repos(self, *, every_by_default: bool = False) -> list[RepoConfig]:
        from covergen_core.api import CovergenError

        repos = {repo.name: repo for repo in self.config.repos}
        if self.repo:
            if self.repo not in repos:
                raise CovergenError(f"There is no repo named '{self.repo}'.", _choices(repos))
            return [repos[self.repo]]
        if self.all_repos or every_by_default or len(repos) == 1:
            return list(repos.values())
        raise CovergenError(f"There are {len(repos)} repos here.", _choices(repos))

    def open(self, settings: RepoConfig) -> Repo:
        from covergen_core.repo.repo import Repo

        return Repo(self.config, settings, self.plugins, jobs=self.jobs, cold=self.cold)


def with_options(*groups: Sequence[Callable[[Any], Any]]) -> Callable[[Command], Command]:
    """Add shared options to a command, which gets them as one `Options` in its first argument."""

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def call(**given: Any) -> int:
            shared = {field.name for field in fields(Options)} & given.keys()
            options = Options(**{name: given.pop(name) for name in shared})
            with showing_progress(options.log_level):
                return function(options, **given)

        for option in reversed([option for group in groups for option in group]):
            call = option(call)
        return call

    return decorate


def _choices(repos: Sequence[str] | dict[str, Any]) -> str:
    return f"Pass --all, or --repo with one of: {', '.join(repos)}."
