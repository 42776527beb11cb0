"""Which packages a change touches, told from paths alone."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.config.globs import matches
from covergen_core.config.schema import RepoConfig
from covergen_core.execution.git import git
from covergen_core.repo.diff import Diff

_NO_CODE = (
    "**/*.{md,mdx,rst,adoc,png,jpg,jpeg,gif,svg,ico,pdf}",
    "**/{LICENSE,LICENCE,COPYING,NOTICE,AUTHORS,CODEOWNERS,README,CHANGELOG,CHANGES}{,.txt}",
    "**/{.gitignore,.gitattributes,.editorconfig,.pre-commit-config.yaml,.gitlab-ci.yml}",
    "**/{.github,.circleci,.vscode,.changeset}/**",
    "**/covergen.yaml",
)
_TEST_DATA = ("**/{test,tests,spec,testdata,fixtures,snapshots,__*__}/**",)


def touches(diff: Diff, repo: RepoConfig, every: Sequence[RepoConfig]) -> bool:
    """A file in the package does, and so does one in a folder above it, such as shared settings."""
    own = _folder(repo)
    inner = tuple(
        f for r in every if r.root == repo.root and (f := _folder(r)) != own and f.startswith(own)
    )
    same_runner = tuple(_folder(r) for r in every if r.runner == repo.runner)
    others = tuple(folder for folder in inner if folder in same_runner)
    return any(
        (path.startswith(own) and not path.startswith(others))
        or own.startswith(path[: path.rfind("/") + 1])
        for path in diff.paths
        if not matches(path, _NO_CODE) or matches(path, _TEST_DATA)
    )


def require_clean_submodules(root: Path) -> None:
    if dirty := next(_dirty_submodules(root), None):
        raise CovergenError(
            f"The submodule {dirty} has uncommitted changes, so its old code is unknown.",
            f"Commit or stash them in {dirty}, or run `git submodule update` to undo them.",
        )


def _dirty_submodules(root: Path) -> Iterator[str]:
    if (Path(git(root, "rev-parse", "--show-toplevel").rstrip("\n")) / ".gitmodules").exists():
        status = git(root, "status", "--porcelain=2", "-z", "--ignore-submodules=untracked", ".")
        rows = (row.split(" ", 8) for row in status.split("\0") if row.startswith("1 "))
        yield from (row[8] for row in rows if row[2].startswith("S") and row[2][2] == "M")


def _folder(repo: RepoConfig) -> str:
    return f"{posixpath.normpath(repo.cwd)}/".removeprefix("./")
