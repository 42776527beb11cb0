"""Asks the plugins what one folder is the top of."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from covergen_core.api import Detection, Runner, Unsupported
from covergen_core.config.commands import ProjectCommands
from covergen_core.config.schema import RepoConfig
from covergen_core.plugins import Adapter, Plugins

log = logging.getLogger(__name__)

HAS_A_MANIFEST = 2
NAMES_THE_RUNNER = 3

Commands = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Package:
    folder: Path
    runner: Runner
    detection: Detection

    @property
    def sources(self) -> list[str]:
        return list(self.detection.sources or self.runner.sources)

    @property
    def language(self) -> str:
        return self.runner.language

    @property
    def confidence(self) -> int:
        return self.detection.confidence

    @property
    def option_blocks(self) -> dict[str, dict[str, list[str]]]:
        command = list(self.detection.command)
        return {self.runner.name: {"command": command}} if command else {}

    @property
    def reason(self) -> str:
        if self.detection.reason:
            return self.detection.reason
        if self.confidence >= NAMES_THE_RUNNER:
            return "the project names it"
        return f"the default for {self.language}: nothing names another runner"


def detect(adapter: Adapter, folder: Path, evidence: Commands | None = None) -> Package | None:
    evidence = ProjectCommands().run_in(folder) if evidence is None else evidence
    try:
        detection = adapter.call("detect", folder=folder, commands=evidence)
    except Exception as error:  # One odd manifest must not hide the other packages.
        log.warning("%s could not look at %s: %s", adapter.runner.name, folder, error)
        return None
    return Package(folder, adapter.runner, detection) if detection else None


def packages_in(
    folder: Path, plugins: Plugins, commands: ProjectCommands | None = None, *, guess: bool = True
) -> list[Package | Unsupported]:
    """The surest claim of each language to this very folder, the surest first.

    A runner wins a tie. Without `guess`, one that saw only its language does not.
    """
    evidence = (commands or ProjectCommands()).run_in(folder)
    driven = (detect(adapter, folder, evidence) for adapter in plugins.adapters.values())
    found: list[Package | Unsupported] = [*filter(None, driven)]
    found += _unsupported(folder, plugins, evidence)

    def rank(claim: Package | Unsupported) -> tuple[int, bool]:
        is_a_guess = isinstance(claim, Package) and claim.confidence < HAS_A_MANIFEST
        return -claim.confidence, is_a_guess and not guess

    best: dict[str, Package | Unsupported] = {}
    for claim in sorted(found, key=rank):
        best.setdefault(claim.language, claim)
    return list(best.values())


def _unsupported(folder: Path, plugins: Plugins, evidence: Commands) -> list[Unsupported]:
    try:
        found = plugins.ask_all("unsupported", folder=folder, commands=evidence)
    except Exception as error:  # As in `detect`.
        log.warning("Could not look at %s for unsupported runners: %s", folder, error)
        return []
    return [each for given in found for each in given]


def repo_of(package: Package, top: Path) -> RepoConfig:
    root = top
    if (above := package.detection.root) and top.is_relative_to(above.resolve()):
        root = above.resolve()
    return RepoConfig(
        root=root,
        cwd=package.folder.relative_to(root).as_posix(),
        runner=package.runner.name,
        sources=package.sources,
        exclude=list(package.detection.exclude),
        validate=[list(command) for command in package.detection.validate],
        pass_env=list(package.detection.variables),
        runner_options=package.option_blocks,
    )


def with_names(repos: Sequence[RepoConfig]) -> list[RepoConfig]:
    """Give each repo that has no name the shortest one that tells it from the others."""
    choices = []
    for index, repo in enumerate(repos):
        short = (repo.root / repo.cwd).name or "root"
        long = short if repo.cwd == "." else repo.cwd.replace("/", "-")
        choices.append([short, long, f"{long}-{repo.runner}", f"{long}-{repo.runner}-{index + 1}"])
    names = [repo.name or choice.pop(0) for repo, choice in zip(repos, choices, strict=True)]
    for _ in range(3):
        counts = Counter(names)
        for index, repo in enumerate(repos):
            if counts[names[index]] > 1 and not repo.name:
                names[index] = choices[index].pop(0)
    return [repo.model_copy(update={"name": name}) for repo, name in zip(repos, names, strict=True)]
