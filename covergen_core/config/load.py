"""The settings of one command: the config file, the flags, and detection for the rest."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from covergen_core.api import CovergenError, Detection
from covergen_core.config.detect import Package, detect, discover, packages_in, repo_of, with_names
from covergen_core.config.file import plain_globs, read_config
from covergen_core.config.folders import FolderTree
from covergen_core.config.globs import matches
from covergen_core.config.location import existing_folder, find_config
from covergen_core.config.schema import Block, Config, RepoConfig
from covergen_core.plugins import Plugins

log = logging.getLogger(__name__)
B = TypeVar("B", bound=Block)


def load_config(
    *,
    config_file: Path | None,
    root: Path | None,
    runner: str | None,
    sources: Sequence[str],
    plugins: Plugins,
) -> Config:
    """Every repo of the result has a name, an absolute root, a runner and complete settings."""
    top = existing_folder(root)
    file = config_file or find_config(top)
    config = read_config(file, plugins) if file else Config(generator="probe", folder=top)
    globs = plain_globs(list(sources))
    if runner:
        plugins.adapter(runner)
    if config.repos:
        moved = top if root and top != config.folder.resolve() else None
        repos = _overridden(config.repos, moved, runner, globs)
    else:
        repos = detected(top if root else config.folder.resolve(), runner, globs, plugins)
        # The project's own checks run only for someone who has written them in a config.
        repos = [repo.model_copy(update={"validate_commands": []}) for repo in repos]
    repos = with_names([_completed(repo, config, plugins) for repo in repos])
    return config.model_copy(update={"repos": repos})


def detected(
    top: Path, runner: str | None, sources: list[str], plugins: Plugins
) -> list[RepoConfig]:
    """The packages under `top`, as far as --runner and --sources leave them open."""
    if sources:
        package = _package_of(top, runner, sources, plugins)
        return with_names([repo_of(package, top).model_copy(update=_only(sources))])
    repos = discover(top, plugins)
    if runner:
        repos = [repo for repo in repos if repo.runner == runner]
        return repos or with_names([repo_of(_package_of(top, runner, [], plugins), top)])
    if not repos:
        raise _nothing_in(top, plugins)
    return repos


def _only(sources: list[str]) -> dict[str, Any]:
    return {"sources": sources, "exclude": []}


def _package_of(folder: Path, runner: str | None, sources: list[str], plugins: Plugins) -> Package:
    if runner:
        adapter = plugins.adapter(runner)
        found = detect(adapter, folder) if folder.is_dir() else None
        return found or Package(folder, adapter.runner, Detection(confidence=0))
    if not folder.is_dir():
        raise CovergenError(f"The folder {folder} does not exist.", "Correct `root` and `cwd`.")
    packages = packages_in(folder, plugins)
    if not packages:
        raise _nothing_in(folder, plugins)
    if len(packages) > 1 and sources:
        unwanted = (name for package in packages for name in package.runner.dependencies)
        listed = FolderTree(folder, unwanted).files.items()
        files = (f"{place}/{name}" for place, names in listed for name in names)
        named = [file for file in files if matches(file, sources)]
        return max(packages, key=lambda package: _count_in_language(named, package, plugins))
    return packages[0]


def _count_in_language(files: Sequence[str], package: Package, plugins: Plugins) -> int:
    language = plugins.languages.get(package.runner.language)
    globs = [f"**/*{ending}" for ending in language.extensions] if language else package.sources
    return sum(matches(file, globs) for file in files)


def _nothing_in(folder: Path, plugins: Plugins) -> CovergenError:
    return CovergenError(
        f"No project was found in {folder}.",
        "Give --root the project's folder, or name its runner with --runner "
        f"({', '.join(sorted(plugins.adapters))}) and its code with --sources.",
    )


def _overridden(
    repos: list[RepoConfig], root: Path | None, runner: str | None, sources: list[str]
) -> list[RepoConfig]:
    """Flags change a config's only entry. Of several, --root and --runner choose some."""
    changes: dict[str, Any] = {"sources": sources} if sources else {}
    if len(repos) == 1:
        changes |= {key: value for key, value in (("root", root), ("runner", runner)) if value}
        return [repos[0].model_copy(update=changes)]
    chosen = [
        repo.model_copy(update=changes)
        for repo in repos
        if root in (None, repo.root, repo.root / repo.cwd) and runner in (None, repo.runner)
    ]
    if not chosen:
        raise CovergenError(
            "The config has several repos, and none has that --root and --runner.",
            "Choose one with --repo NAME.",
        )
    return chosen


def _completed(repo: RepoConfig, config: Config, plugins: Plugins) -> RepoConfig:
    changes: dict[str, Any] = {
        "gate": _with_overrides(config.gate, repo.gate),
        "mutation": _with_overrides(config.mutation, repo.mutation),
    }
    runner = repo.runner
    if not (runner and repo.sources):
        blocks = list(repo.runner_options)
        runner = runner or (blocks[0] if len(blocks) == 1 else None)
        package = _package_of(repo.root / repo.cwd, runner, repo.sources, plugins)
        runner = package.runner.name
        if not repo.sources:
            changes["sources"] = package.sources
            if "exclude" not in repo.model_fields_set:
                changes["exclude"] = list(package.detection.exclude)
    for other in repo.runner_options.keys() - {runner}:
        log.warning("The `%s` block is ignored, since that repo's runner is %s.", other, runner)
    changes |= {"runner": runner, "runner_options": repo.runner_options.get(runner, {})}
    return repo.model_copy(update=changes)


def _with_overrides(top: B, own: B) -> B:
    return top.model_copy(update=own.model_dump(exclude_unset=True))
