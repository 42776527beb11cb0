"""Digests of what a stored result depends on."""

from __future__ import annotations

import hashlib
from importlib.metadata import version

from covergen_core.repo.codebase import Codebase, Files
from covergen_core.repo.repo import Repo


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode("utf-8", "replace")).hexdigest()[:24]


def cache_key(repo: Repo, files: Files, *more: object) -> str:
    """All that a run depends on: the tree with `files` changed, the toolchain and the settings."""
    return digest(
        version("covergen"),
        repo.tree.fingerprint(files),
        [(check.name, check.detail) for check in repo.toolchain],
        repo.settings.model_dump_json(exclude={"gate", "mutation", "check", "generator", "jobs"}),
        repo.workspaces.sandbox_name,
        repo.workspaces.given_environment,
        repo.config.docker.image,
        more,
    )


def untraced_key(repo: Repo, files: Files) -> str:
    """The same, less the sources and specs: data files, fixtures, configs and lock files."""
    return cache_key(repo, {**files, **dict.fromkeys([*repo.sources, *repo.specs])})


def code_digests(repo: Codebase, files: Files) -> dict[str, str]:
    """One for each source and spec."""
    found = ((path, repo.tree.digest(path, files)) for path in {*repo.sources, *repo.specs})
    return {path: each for path, each in found if each}


def folder_of(repo: Codebase) -> str:
    return "index/" + "".join(letter if letter.isalnum() else "-" for letter in repo.name)
