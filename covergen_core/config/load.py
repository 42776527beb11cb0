"""The settings of one command: the config file, the flags, and detection for the rest."""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from covergen_core.api import CovergenError, Detection, Unsupported
from covergen_core.config.detect import Package, detect, packages_in, repo_of, with_names
from covergen_core.config.discovery import Discovery, Skipped, discover, key_of
from covergen_core.config.file import plain_globs, read_config
from covergen_core.config.folders import FolderTree
from covergen_core.config.globs import matches
from covergen_core.config.location import existing_folder, find_config
from covergen_core.config.package_table import skipped_table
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
        repos = _detected_repos(top if root else config.folder.resolve(), runner, globs, plugins)
    repos = with_names([_completed(repo, config, plugins) for repo in repos])
    return config.model_copy(update={"repos": repos})


def detected(top: Path, runner: str | None, sources: list[str], plugins: Plugins) -> Discovery:
    """The packages under `top`, as far as --runner and --sources leave them open."""
    if sources:
        package = _package_of(top, runner, sources, plugins)
        repo = repo_of(package, top).model_copy(update=_only(sources))
        return Discovery(with_names([repo]), {} if runner else {key_of(repo): package.reason})
    found = discover(top, plugins)
    if not runner:
        return found
    if chosen := [repo for repo in found.repos if repo.runner == runner]:
        others = [left_out(repo, top, "--runner") for repo in found.repos if repo not in chosen]
        return replace(found, repos=chosen, skipped=[*found.skipped, *others])
    return Discovery(with_names([repo_of(_package_of(top, runner, [], plugins), top)]))


def left_out(repo: RepoConfig, top: Path, flag: str) -> Skipped:
    return Skipped(os.path.relpath(repo.root / repo.cwd, top), f"{flag} leaves it out", repo.runner)


def nothing_in(folder: Path, skipped: Sequence[Skipped], plugins: Plugins) -> CovergenError:
    fix = (
        "Give --root the project's folder, or name its runner with --runner "
        f"({', '.join(sorted(plugins.adapters))}) and its code with --sources."
    )
    if not skipped:
        return CovergenError(f"No project was found in {folder}.", fix)
    if len(skipped) == 1:
        problem = f"covergen cannot test {folder / skipped[0].path}: {skipped[0].reason}."
        return CovergenError(problem, skipped[0].fix or fix)
    table = "\n".join(skipped_table(skipped))
    return CovergenError(f"covergen can test no package in {folder}.\n{table}", fix)


def _detected_repos(
    top: Path, runner: str | None, sources: list[str], plugins: Plugins
) -> list[RepoConfig]:
    found = detected(top, runner, sources, plugins)
    if not found.repos:
        raise nothing_in(top, found.skipped, plugins)
    if unsupported := [each for each in found.skipped if each.is_unsupported and each.runner]:
        more = f" and {len(unsupported) - 1} more" if unsupported[1:] else ""
        log.warning(
            "Skipped for lack of a runner: %s (%s)%s. `covergen init --dry-run` says why.",
            *(unsupported[0].path, unsupported[0].runner, more),
        )
    # The project's own checks run, and variables pass, only where a config says so.
    unasked: dict[str, list[str]] = {"validate_commands": [], "pass_env": []}
    return [repo.model_copy(update=unasked) for repo in found.repos]


def _only(sources: list[str]) -> dict[str, Any]:
    return {"sources": sources, "exclude": []}


def _package_of(folder: Path, runner: str | None, sources: list[str], plugins: Plugins) -> Package:
    if runner:
        adapter = plugins.adapter(runner)
        found = detect(adapter, folder) if folder.is_dir() else None
        return found or Package(folder, adapter.runner, Detection(confidence=0))
    if not folder.is_dir():
        raise CovergenError(f"The folder {folder} does not exist.", "Correct `root` and `cwd`.")
    claims = packages_in(folder, plugins)
    if len(claims) > 1 and sources:
        installed = (
            name for each in plugins.adapters.values() for name in each.runner.dependencies
        )
        listed = FolderTree(folder, installed).files.items()
        files = (f"{place}/{name}" for place, names in listed for name in names)
        named = [file for file in files if matches(file, sources)]
        counts = [_count_in_language(named, claim, plugins) for claim in claims]
        claims = [claims[counts.index(max(counts))]] if any(counts) else claims
    if package := next((claim for claim in claims if isinstance(claim, Package)), None):
        return package
    unsupported = [claim for claim in claims if isinstance(claim, Unsupported)]
    raise nothing_in(
        folder, [Skipped(".", c.reason, c.runner, c.fix) for c in unsupported], plugins
    )


def _count_in_language(files: Sequence[str], claim: Package | Unsupported, plugins: Plugins) -> int:
    if language := plugins.languages.get(claim.language):
        return sum(file.endswith(language.extensions) for file in files)
    return sum(matches(file, claim.sources) for file in files) if isinstance(claim, Package) else 0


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
        "check": _with_overrides(config.check, repo.check),
        "mutation": _with_overrides(config.mutation, repo.mutation),
    }
    runner, options = repo.runner, repo.runner_options
    if not (runner and repo.sources):
        blocks = list(repo.runner_options)
        runner = runner or (blocks[0] if len(blocks) == 1 else None)
        package = _package_of(repo.root / repo.cwd, runner, repo.sources, plugins)
        runner = package.runner.name
        options = options if repo.runner else package.option_blocks | options
        if not repo.sources:
            changes["sources"] = package.sources
            if "exclude" not in repo.model_fields_set:
                changes["exclude"] = list(package.detection.exclude)
    for other in repo.runner_options.keys() - {runner}:
        log.warning("The `%s` block is ignored, since that repo's runner is %s.", other, runner)
    changes |= {"runner": runner, "runner_options": options.get(runner, {})}
    return repo.model_copy(update=changes)


def _with_overrides(top: B, own: B) -> B:
    return top.model_copy(update=own.model_dump(exclude_unset=True))
