"""GitHub through `gh`, and GitLab through `glab`. Each uses the login that it already has."""

from __future__ import annotations

import json
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from covergen_core.api import CovergenError
from covergen_core.execution.process.spawn import run_host
from covergen_core.publish.branch import PREFIX
from covergen_core.publish.remote import Remote, without_login

State = Literal["open", "closed", "merged"]

_MOST_LISTED = 1000
_PAGE = 100
_SECONDS = 180
_UNATTENDED = {
    "GH_PROMPT_DISABLED": "1",
    "GLAB_NO_PROMPT": "1",
    "NO_COLOR": "1",
    "CLICOLOR_FORCE": "0",
}
_STATES: dict[str, State] = {"closed": "closed", "merged": "merged"}


@dataclass(frozen=True)
class PullRequest:
    url: str
    branch: str
    state: State
    body: str = ""
    files: tuple[str, ...] = ()
    """From the top of the repository, where the forge lists them."""


@dataclass(frozen=True, kw_only=True)
class DraftRequest:
    branch: str
    base: str
    title: str
    body_file: Path
    labels: Sequence[str]


class Forge(ABC):
    program: str

    def __init__(self, remote: Remote) -> None:
        self._root = remote.root
        # With several remotes, each program has a favourite of its own.
        self._repository = [] if remote.is_the_only_one else ["--repo", remote.address]

    def drafts(self) -> list[PullRequest]:
        """covergen's own, in any state. Anyone can name a branch in a fork, so those are not."""
        return [each for each in self._list(None) if each.branch.startswith(PREFIX)]

    def find(self, branch: str) -> PullRequest | None:
        return next((each for each in self._list(branch) if each.branch == branch), None)

    def create(self, request: DraftRequest) -> str:
        """The new draft's address."""
        printed = self._run(*self._creation(request))
        addresses = re.findall(r"https?://\S+", printed)
        return str(addresses[-1]) if addresses else printed.strip()

    @abstractmethod
    def _list(self, branch: str | None) -> list[PullRequest]: ...

    @abstractmethod
    def _creation(self, request: DraftRequest) -> list[str]: ...

    def _rows(self, *args: str) -> list[dict[str, Any]]:
        # glab prints its notices on standard output too, around the list.
        printed = self._run(*args)
        start = re.search(r"(?m)^(?:\[|null$)", printed)
        try:
            rows, _ = json.JSONDecoder().raw_decode(printed, start.start() if start else 0)
            return [dict(row) for row in rows or ()]
        except (ValueError, TypeError):
            raise CovergenError(
                f"`{self.program} {' '.join(args[:2])}` printed no JSON list.",
                f"Update {self.program}.",
            ) from None

    def _run(self, *args: str) -> str:
        if not shutil.which(self.program):
            raise CovergenError(f"`{self.program}` is not installed.", "Install it and log in.")
        argv = [self.program, *args, *self._repository]
        done = run_host(argv, cwd=self._root, env={**os.environ, **_UNATTENDED}, timeout=_SECONDS)
        if not done.ok:
            cause = "it took too long" if done.timed_out else done.output.strip()[-1000:]
            raise CovergenError(f"`{' '.join(argv[:3])}` failed: {without_login(cause)}")
        return done.stdout


class GitHub(Forge):
    program = "gh"

    def _list(self, branch: str | None) -> list[PullRequest]:
        # The search index lags, so one branch is asked for by name.
        which = ("--head", branch) if branch else ("--search", f"head:{PREFIX.rstrip('/')}")
        fields = "url,state,headRefName,body,files,isCrossRepository"
        rows = self._rows(
            "pr", "list", "--state", "all", *which, "--limit", str(_MOST_LISTED), "--json", fields
        )
        return [
            PullRequest(
                url=row.get("url", ""),
                branch=row.get("headRefName", ""),
                state=_STATES.get(str(row.get("state")).lower(), "open"),
                body=row.get("body") or "",
                files=tuple(file["path"] for file in row.get("files") or ()),
            )
            for row in rows
            if not row.get("isCrossRepository")
        ]

    def _creation(self, request: DraftRequest) -> list[str]:
        return [
            *("pr", "create", "--draft", "--head", request.branch, "--base", request.base),
            *("--title", request.title, "--body-file", str(request.body_file)),
            *(word for label in request.labels for word in ("--label", label)),
        ]


class GitLab(Forge):
    program = "glab"

    def _list(self, branch: str | None) -> list[PullRequest]:
        which = ("--source-branch", branch) if branch else ("--search", PREFIX.rstrip("/"))
        rows: list[dict[str, Any]] = []
        for page in range(1, _MOST_LISTED // _PAGE + 1):
            paging = ("--per-page", str(_PAGE), "--page", str(page))
            rows += self._rows("mr", "list", "--all", *which, *paging, "--output", "json")
            if len(rows) < page * _PAGE:
                break
        return [
            PullRequest(
                url=row.get("web_url", ""),
                branch=row.get("source_branch", ""),
                state=_STATES.get(str(row.get("state")), "open"),
                body=row.get("description") or "",
            )
            for row in rows
            if row.get("source_project_id") == row.get("target_project_id")
        ]

    def _creation(self, request: DraftRequest) -> list[str]:
        return [
            *("mr", "create", "--draft", "--yes", "--title", request.title),
            *("--source-branch", request.branch, "--target-branch", request.base),
            # It posts to the head repository, which `--repo` does not set, and prefers `upstream`.
            *(("--head", self._repository[-1]) if self._repository else ()),
            *("--description", request.body_file.read_text("utf-8")),
            *(word for label in request.labels for word in ("--label", label)),
        ]


def forge_of(remote: Remote) -> Forge:
    """By the remote's host. One that names neither is GitLab if anything else says so."""
    named = remote.address if "://" in remote.address else remote.url
    found = re.match(r"(?:\w+://)?(?:[^@/]*@)?([^:/]*)", named.lower())
    host = found[1] if found else ""
    if "github" in host:
        return GitHub(remote)
    signs = (
        "gitlab" in host,
        os.environ.get("GITLAB_CI"),
        host and host in os.environ.get("GITLAB_HOST", "").lower(),
        (remote.root / ".gitlab-ci.yml").exists(),
        shutil.which(GitLab.program) and not shutil.which(GitHub.program),
    )
    return GitLab(remote) if any(signs) else GitHub(remote)
