"""From some files, a title and a body to a draft pull request."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution.state import StateDir
from covergen_core.publish.branch import PREFIX, Files, branch_name, make_branch
from covergen_core.publish.forges import DraftRequest, Forge, forge_of
from covergen_core.publish.remote import Remote
from covergen_core.syntax.inert import unlinked

log = logging.getLogger(__name__)

BODY_LIMIT = 65_000
"""In bytes. GitHub takes 65,536 characters, and `glab` takes its body as one argument."""
_TITLE_LIMIT = 240
_CUT = "\n\nThe rest did not fit in a pull request."


@dataclass(frozen=True, kw_only=True)
class Proposal:
    base: str
    """The commit on which the change was proved."""
    files: Files
    topic: str
    """Words for the branch's name."""
    title: str
    body: str
    """Markdown. One that is too long is cut."""
    footer: str = ""
    """Ends the body, and is never cut."""
    message: str | None = None
    """The commit's. Default: the title."""
    labels: Sequence[str] = ()

    @property
    def branch(self) -> str:
        return branch_name(self.topic, self.base, self.files)


@dataclass(frozen=True)
class OpenedDraft:
    url: str
    is_new: bool
    """False where an earlier attempt had opened it."""


def open_draft(
    root: Path,
    state: StateDir,
    proposal: Proposal,
    *,
    finish: str = "the same command again",
    obstacle: str | None = None,
) -> OpenedDraft:
    """Safe to repeat. On a failure the branch and the body stay, and the error names `finish`.

    An `obstacle` is such a failure, known beforehand: nothing is pushed.
    """
    branch, title = proposal.branch, unlinked(proposal.title)[:_TITLE_LIMIT]
    remote = Remote.of(root)
    make_branch(root, branch, proposal.base, proposal.files, proposal.message or title)
    body = _fitted(proposal.body, proposal.footer)
    body_file = state.write(f"drafts/{branch.removeprefix(PREFIX)}.md", body)
    forge = forge_of(remote)
    try:
        if obstacle:
            raise CovergenError(obstacle)
        if earlier := forge.find(branch):
            return OpenedDraft(earlier.url, is_new=False)
        base = remote.destination(proposal.base).branch
        remote.push(branch)
        request = DraftRequest(
            branch=branch, base=base, title=title, body_file=body_file, labels=proposal.labels
        )
        return OpenedDraft(_create(forge, request), is_new=True)
    except CovergenError as error:
        raise CovergenError(
            f"The draft was not opened. {error}",
            f"The branch {branch} and the body {body_file} are kept. To finish, run {finish}",
        ) from None


def _create(forge: Forge, request: DraftRequest) -> str:
    try:
        return forge.create(request)
    except CovergenError as error:
        # A forge may open the draft and then fail, or refuse all of it for a label that it lacks.
        if opened := forge.find(request.branch):
            log.warning("%s", error)
            return opened.url
        if not (request.labels and "label" in error.problem.lower()):
            raise
        log.warning("%s\nThe draft is opened without its labels.", error)
        return forge.create(replace(request, labels=()))


def _fitted(body: str, footer: str) -> bytes:
    data, ending = body.replace("\0", "").encode("utf-8", "replace"), f"\n\n{footer}".encode()
    if len(data) + len(ending) > BODY_LIMIT:
        # Only whole lines stay: half of one could leave its quoted text unquoted.
        kept = data[: max(0, BODY_LIMIT - len(ending) - len(_CUT) - 1)].rpartition(b"\n")[0]
        data = kept + _CUT.encode()
    return (data + ending).rstrip() + b"\n"
