"""The remote that drafts go to, and where a commit stands on it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution.git import git, head
from covergen_core.execution.process.spawn import run_host
from covergen_core.publish.branch import PREFIX, asked

_LOGIN = re.compile(r"\b(https?://)[^/\s]*@")
_OVER_SSH = re.compile(
    r"(?:(?:git\+)?ssh://(?:[^@/]*@)?(?P<host>\w[\w.-]*)(?::\d+)?/"
    r"|(?:[^@/:]*@)?(?P<short>\w[\w.-]*):(?!//)/?)(?P<path>.+?)/?"
)
# The forges take SSH on port 443 under these names, and serve no API there.
_SSH_ONLY = {"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}


@dataclass(frozen=True)
class Destination:
    """The branch that a draft asks to join."""

    branch: str
    tip: str
    moved_by: int
    """The commits that it has gained since the draft's base."""


@dataclass(frozen=True)
class Remote:
    root: Path
    name: str
    url: str
    """Without any login in it."""
    is_the_only_one: bool

    @classmethod
    def of(cls, root: Path) -> Remote:
        if head(root) is None:
            raise CovergenError(
                f"A draft needs a git repository with a commit, and {root} is not one.",
                "Commit the project and push it.",
            )
        names = git(root, "remote").split()
        if not names:
            raise CovergenError(
                f"{root} has no git remote to push a draft to.",
                "Add one with `git remote add origin URL`.",
            )
        tracked = asked(root, "config", f"branch.{_current_branch(root)}.remote")
        name = next(each for each in ("origin", tracked, names[0]) if each and each in names)
        url = asked(root, "config", f"remote.{name}.url") or ""
        return cls(root, name, without_login(url), len(names) == 1)

    @cached_property
    def address(self) -> str:
        """The full address: a forge's program reads neither git's aliases nor SSH's."""
        expanded = without_login(asked(self.root, "remote", "get-url", self.name) or "")
        url = expanded if _OVER_SSH.fullmatch(expanded) or expanded.startswith("http") else self.url
        if not (found := _OVER_SSH.fullmatch(url)):
            return url
        host, path = _real_host(found["host"] or found["short"]), found["path"].removesuffix(".git")
        return f"https://{host}/{path}" if host else path

    def destination(self, commit: str) -> Destination:
        """The default branch if it holds the commit, or else the branch that does.

        If none does, a push would publish the user's own unpushed work.
        """
        default, tips = self._branches()
        others = sorted(name for name, tip in tips.items() if tip == commit)
        for name in dict.fromkeys((default, _current_branch(self.root), *others)):
            if name in tips and not name.startswith(PREFIX):
                self._fetch(name, tips[name])
                if asked(self.root, "merge-base", "--is-ancestor", commit, tips[name]) is not None:
                    gained = git(self.root, "rev-list", "--count", f"{commit}..{tips[name]}")
                    return Destination(name, tips[name], int(gained))
        raise CovergenError(
            f"The commit {commit[:10]} is not on {self.name}, and a draft would publish it.",
            "Push your branch first.",
        )

    def push(self, branch: str) -> None:
        """A branch that is there already holds this same change, by its name."""
        ref = f"refs/heads/{branch}"
        if not self._git("ls-remote", self.name, ref).strip():
            self._git("push", "--quiet", "--no-follow-tags", self.name, f"{ref}:{ref}")

    def _branches(self) -> tuple[str, dict[str, str]]:
        listing = self._git("ls-remote", "--symref", self.name, "HEAD", "refs/heads/*")
        tips = {name: tip for tip, name in re.findall(r"(?m)^(\w+)\trefs/heads/(.+)$", listing)}
        named = re.findall(r"(?m)^ref: refs/heads/(.+)\tHEAD$", listing)
        return next((name for name in (*named, "main", "master") if name in tips), ""), tips

    def _fetch(self, branch: str, tip: str) -> None:
        if asked(self.root, "cat-file", "-e", f"{tip}^{{commit}}") is None:
            self._git("fetch", "--quiet", "--no-tags", self.name, f"refs/heads/{branch}")

    def _git(self, *args: str) -> str:
        try:
            return git(self.root, *args)
        except CovergenError as error:
            raise CovergenError(without_login(error.problem), error.fix) from None


def without_login(text: str) -> str:
    return _LOGIN.sub(r"\1", text)


def _real_host(name: str) -> str | None:
    """None for an alias that SSH cannot resolve. `ssh -G` only prints settings."""
    found = re.search(r"(?m)^hostname (\S*[a-z]\S*)$", run_host(["ssh", "-G", name]).stdout)
    host = found[1] if found else name
    return _SSH_ONLY.get(host, host) if re.search(r"\.[A-Za-z]+$", host) else None


def _current_branch(root: Path) -> str:
    return (asked(root, "symbolic-ref", "--quiet", "HEAD") or "").removeprefix("refs/heads/")
