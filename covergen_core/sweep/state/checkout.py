"""The user's checkout as git sees it when a command starts. Each question is asked once."""

from __future__ import annotations

import logging
from functools import cache, cached_property
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution.git import git, head
from covergen_core.publish.branch import asked, file_at
from covergen_core.publish.remote import Remote, without_login
from covergen_core.repo.changes import read_changes
from covergen_core.repo.codebase import Codebase, Files

log = logging.getLogger(__name__)

_FILE_OR_NONE = ("100", "000")


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.head = head(root)
        self.changes = cache(lambda ref: read_changes(root, ref))
        self.file_at = cache(lambda commit, path: file_at(root, commit, path))
        self._between = cache(self._changed_between)

    @cached_property
    def remote(self) -> Remote:
        return Remote.of(self.root)

    @cached_property
    def prefix(self) -> str:
        """The root's path from the top of the repository."""
        return git(self.root, "rev-parse", "--show-prefix").rstrip("\n")

    @cached_property
    def uncommitted(self) -> dict[str, bool]:
        """Each path that is not as in HEAD, and whether git tracks it."""
        options = ("--untracked-files=all", "--no-renames", "--ignore-submodules")
        rows = git(self.root, "status", "--porcelain", "-z", *options, "--", ".").split("\0")
        return {row[3:].removeprefix(self.prefix): row[0] != "?" for row in rows if row}

    def as_of(self, commit: str, repo: Codebase) -> Files:
        """What to stage so that a workspace holds that commit. Installed packages stay."""
        untracked = {path for path, tracked in self.uncommitted.items() if not tracked}
        paths = self.uncommitted.keys() - untracked
        paths |= untracked.intersection(repo.tree.files) if untracked else set()
        paths |= self._between(commit)
        return {path: self.file_at(commit, path) for path in sorted(paths - repo.tree.links)}

    def _changed_between(self, commit: str) -> set[str]:
        if commit == self.head:
            return set()
        options = ("-r", "-z", "--no-renames", "--relative")
        words = git(self.root, "diff-tree", *options, "HEAD", commit, "--").split("\0")
        return {
            path
            for modes, path in zip(words[::2], words[1::2], strict=False)
            if modes[1:].startswith(_FILE_OR_NONE) and modes[8:].startswith(_FILE_OR_NONE)
        }


def fast_forward(root: Path) -> bool:
    """Bring a clean checkout up to its upstream. Any other is left as it is."""
    if not root.is_dir() or not asked(root, "rev-parse", "--verify", "--quiet", "@{upstream}"):
        return False
    before = head(root)
    try:
        if git(root, "status", "--porcelain", "--untracked-files=no"):
            log.info("%s has uncommitted changes, so it is not brought up to date.", root)
            return False
        git(root, "fetch", "--quiet")
        if asked(root, "merge-base", "--is-ancestor", "HEAD", "@{upstream}") is not None:
            git(root, "merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "@{upstream}")
    except CovergenError as error:
        log.warning("%s is not brought up to date: %s", root, without_login(error.problem))
    if moved := (now := head(root)) != before:
        log.info("Fast-forwarded %s to %.10s.", root, now)
    return moved
