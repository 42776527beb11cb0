"""A git repository for suites that run git on their checkout.

It holds one commit of the tracked files that a workspace has anyway. The user's history, remotes,
hooks and settings may hold secrets, so none of them is in it.
"""

from __future__ import annotations

import os
import posixpath
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from covergen_core.api import CovergenError, Project
from covergen_core.execution.git import git, is_repository
from covergen_core.execution.workspace.file_tree import Tree

_MOST_FILES_UNASKED = 10_000
_USES_GIT = r"""["'`({]\.?git[ "'`/]|/\.git/|(import|from) git( |$)"""
_ONLY_OUR_SETTINGS = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "0",
    **{
        f"GIT_{role}_{part}": value
        for role in ("AUTHOR", "COMMITTER")
        for part, value in (
            ("NAME", "covergen"),
            ("EMAIL", "covergen@example.invalid"),
            ("DATE", "2020-01-01T00:00:00Z"),
        )
    },
}


def needs_repository(project: Project, tree: Tree, copy_ignored: Sequence[str]) -> bool:
    """Making one reads every file, so it takes a request, or code that mentions git."""
    if any(glob.split("/")[0] == ".git" for glob in copy_ignored):
        return is_repository(tree.root)
    endings = {posixpath.splitext(source)[1] for source in project.sources}
    if not endings or len(tree.files) > _MOST_FILES_UNASKED:
        return False
    code = [f"*{ending}" for ending in sorted(endings)]
    # git fails where nothing matches, and outside a repository.
    return _answer(project.folder, "grep", "--untracked", "-lIE", _USES_GIT, "--", *code) != ""


def make_repository(tree: Tree, folder: Path) -> None:
    """Fill `folder` as a `.git` would be, with the user's branch name and nearest tag."""

    def private(*args: str, stdin: str | None = None) -> str:
        place = {"GIT_DIR": str(folder), "GIT_WORK_TREE": str(tree.root)}
        uncompressed = ("-c", "core.compression=0")
        return git(tree.root, *uncompressed, *args, stdin=stdin, env=_ONLY_OUR_SETTINGS | place)

    git(tree.root, "init", "--quiet", "--bare", "--template=", str(folder), env=_ONLY_OUR_SETTINGS)
    private("config", "core.bare", "false")
    branch = _answer(tree.root, "symbolic-ref", "--quiet", "HEAD") or "refs/heads/main"
    private("symbolic-ref", "HEAD", branch)
    tracked = set(git(tree.root, "ls-files", "-z").split("\0")).intersection(tree.files)
    listed = "".join(f"{path}\0" for path in sorted(tracked))
    private("update-index", "--add", "--remove", "-z", "--stdin", stdin=listed)
    commit = private("commit-tree", "-m", "The files under test", private("write-tree").strip())
    private("update-ref", "HEAD", commit.strip())
    if tag := _answer(tree.root, "describe", "--tags", "--abbrev=0"):
        private("tag", "--message", tag, "--", tag)
    private("repack", "-adnq", "--window=0")  # A few files are quicker to copy and to watch.


def _answer(folder: Path, *args: str) -> str:
    with suppress(CovergenError):
        return git(folder, *args).strip()
    return ""
