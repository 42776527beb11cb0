"""Finds files that tests could load in place of a source, such as stale build output."""

from __future__ import annotations

from pathlib import PurePosixPath

from covergen_core.repo.codebase import Codebase


def copies_of(repo: Codebase, source: str) -> list[str]:
    """The files of the same name, neither source nor spec, that define most of its functions."""
    stem = PurePosixPath(source).stem
    namesakes = [
        path
        for path in repo.project.files
        if stem in path
        and path.endswith(repo.language.extensions)
        and PurePosixPath(path).stem == stem
        and path not in repo.sources
        and path not in repo.specs
    ]
    wanted = _functions(repo, source) if namesakes else set()
    return [path for path in namesakes if 2 * len(wanted & _functions(repo, path)) > len(wanted)]


def _functions(repo: Codebase, path: str) -> set[str]:
    defined = repo.language.definitions(repo.parsed(path, repo.peek(path) or b""))
    return {each.name for each in defined if each.kind == "function"}
