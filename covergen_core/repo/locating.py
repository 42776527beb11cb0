"""Which repo a file on the command line belongs to."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.config.globs import matches
from covergen_core.config.schema import RepoConfig
from covergen_core.plugins import Plugins


def locate(
    files: Sequence[Path], repos: Sequence[RepoConfig], plugins: Plugins
) -> list[tuple[RepoConfig, list[str]]]:
    """Group files by repo, each as a path from its root. The order is kept."""
    grouped: dict[str, tuple[RepoConfig, list[str]]] = {}
    for file in files:
        repo, path = _owner(file, repos, plugins)
        paths = grouped.setdefault(repo.name, (repo, []))[1]
        if path not in paths:
            paths.append(path)
    return list(grouped.values())


def _owner(file: Path, repos: Sequence[RepoConfig], plugins: Plugins) -> tuple[RepoConfig, str]:
    """A path may be given from here, from a repo's root, or from its `cwd`."""
    bases = [Path.cwd(), *(base for repo in repos for base in (repo.root, repo.root / repo.cwd))]
    existing = [Path(os.path.realpath(base / file)) for base in bases if (base / file).is_file()]
    if not existing:
        raise CovergenError(
            f"There is no file {file}.", "Give its path from here or from the root."
        )
    for path in existing:
        holders = [r for r in repos if path.is_relative_to((r.root / r.cwd).resolve())]
        readers = [r for r in holders if path.name.endswith(_extensions(r, plugins))]
        if readers:
            repo = max(
                readers, key=lambda r: (len((r.root / r.cwd).resolve().parts), _claims(r, path))
            )
            return repo, path.relative_to(repo.root.resolve()).as_posix()
    known = ", ".join(f"{repo.name} ({repo.runner} in {repo.root / repo.cwd})" for repo in repos)
    raise CovergenError(f"{file} is not a file of any repo: {known}.", "Pass --root or --runner.")


def _extensions(repo: RepoConfig, plugins: Plugins) -> tuple[str, ...]:
    runner = plugins.adapter(repo.runner or "").configured(repo.language, repo.runner_options)
    name = repo.language or runner.language
    return plugins.named("language", name, plugins.languages).extensions


def _claims(repo: RepoConfig, path: Path) -> bool:
    return matches(path.relative_to((repo.root / repo.cwd).resolve()).as_posix(), repo.sources)
