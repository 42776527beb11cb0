"""The drafts that a repository already has, and the room that is left for more.

A body ends with a link definition, which Markdown does not show. It lists digests of the draft's
files and targets, so the forge is the only memory that this needs.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from covergen_core.api import CovergenError
from covergen_core.publish.forges import PullRequest, forge_of
from covergen_core.publish.remote import Remote
from covergen_core.sweep.state.digests import digest

log = logging.getLogger(__name__)

_FOOTER = re.compile(r"(?m)^\[covergen\]: # \(v1 ([0-9a-f ]*)\)\s*$")
_MOST_MARKS = 1500


@dataclass(frozen=True)
class TestedTarget:
    """What a test is about. Paths are from the top of the repository."""

    source: str
    spec: str
    symbol: str
    code: str

    @property
    def file_marks(self) -> tuple[str, str]:
        return digest(self.source), digest(self.spec)

    @property
    def target_mark(self) -> str:
        return digest(self.source, self.symbol, self.code)


def footer(claims: Iterable[TestedTarget]) -> str:
    marks = dict.fromkeys(mark for each in claims for mark in (*each.file_marks, each.target_mark))
    return f"[covergen]: # (v1 {' '.join(list(marks)[:_MOST_MARKS])})"


class OpenPullRequests:
    def __init__(self, remote: Remote, most_open: int) -> None:
        self._remote, self._most_open = remote, most_open
        self._by_branch: dict[str, PullRequest] | None = None
        self._by_mark: dict[str, list[PullRequest]] = {}
        self._open = 0
        self._reserved: set[str] = set()
        self.why_unknown: str | None = None
        """Why the drafts are not known. Until they are, none may be opened."""
        self.fetch()

    def fetch(self) -> None:
        """Ask the forge, unless it has answered already."""
        if self._by_branch is not None:
            return
        try:
            drafts = forge_of(self._remote).drafts()
        except CovergenError as error:
            self.why_unknown = f"The drafts that exist already could not be listed: {error}"
            log.warning("%s\nNo draft is opened until they can be.", self.why_unknown)
            return
        self.why_unknown = None
        self._by_branch = {draft.branch: draft for draft in drafts}
        self._open = sum(draft.state == "open" for draft in drafts)
        for draft in drafts:
            listed = _FOOTER.findall(draft.body) or [""]
            for mark in {*listed[-1].split(), *map(digest, draft.files)}:
                self._by_mark.setdefault(mark, []).append(draft)

    def on_branch(self, branch: str) -> PullRequest | None:
        return (self._by_branch or {}).get(branch)

    def objection(self, claim: TestedTarget, own_branches: Collection[str] = ()) -> str | None:
        """Why no draft should hold a test of this target now."""
        reasons = (
            ("open", claim.file_marks, "the open draft `{}` covers the file"),
            ("closed", (claim.target_mark,), "the draft `{}` was closed, on the same source"),
        )
        for state, marks, reason in reasons:
            for draft in (each for mark in marks for each in self._by_mark.get(mark, ())):
                if draft.state == state and draft.branch not in own_branches:
                    return reason.format(draft.url)
        return None

    def has_room(self, repo: str) -> bool:
        taken = self._open + len(self._reserved) - (repo in self._reserved)
        return not self._most_open or taken < self._most_open

    def reserve(self, repo: str) -> bool:
        """Keep a place for a repo's draft, so that no token goes to one that could not open."""
        if self.has_room(repo):
            self._reserved.add(repo)
        return repo in self._reserved

    def release(self, repo: str) -> None:
        self._reserved.discard(repo)

    def take_place(self) -> None:
        """For a draft that was opened, or that is ready and waits for the forge."""
        self._open += 1

    @property
    def why_full(self) -> str:
        return f"`sweep.max_open_prs` ({self._most_open}) leaves no room for another draft"
