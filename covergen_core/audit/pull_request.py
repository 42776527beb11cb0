"""Opens the draft pull request that removes the removable cases."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.api import CovergenError
from covergen_core.execution.git import git
from covergen_core.publish.drafts import Proposal, open_draft
from covergen_core.publish.remote import Remote
from covergen_core.repo.codebase import Codebase
from covergen_core.report.audit import cost, removal_markdown, removal_title
from covergen_core.report.audit_model import RepoAudit


def proving_ground(repo: Codebase) -> str:
    """The commit that a draft would start from. The proof holds only if the tree is that commit."""
    Remote.of(repo.root)
    changed = git(repo.root, "diff", "HEAD", "--name-only", "--no-renames", "--relative", "-z")
    new = git(repo.root, "ls-files", "--others", "--exclude-standard", "-z")
    unproved = [
        *(path for path in changed.split("\0") if path.endswith(repo.language.extensions)),
        *(path for path in new.split("\0") if path in repo.specs),
    ]
    if unproved:
        raise CovergenError(
            f"{unproved[0]} is not committed as it stands, so what the suite can do without here "
            "may not hold in a pull request.",
            "Commit or stash it, or leave out --pr.",
        )
    return git(repo.root, "rev-parse", "HEAD").strip()


def propose(
    repo: Codebase, audit: RepoAudit, base: str, *, least_saving: float, dry_run: bool
) -> RepoAudit:
    """A draft that cannot be opened is a failure, but the verdicts stand."""
    if not audit.removable:
        return _declined(audit, "no case is removable")
    if audit.saved_seconds < least_saving:
        return _declined(
            audit, f"it would save {cost(audit.saved_seconds)}, under --min-savings-ms"
        )
    if dry_run:
        return _declined(audit, "this is a dry run")
    proposal = Proposal(
        base=base,
        files=audit.files,
        topic=f"audit {repo.name}",
        title=removal_title(audit),
        body=removal_markdown(audit),
        labels=repo.config.sweep.labels,
    )
    try:
        if proving_ground(repo) != base:
            raise CovergenError("The checkout moved during the audit.", "Run it again.")
        opened = open_draft(repo.root, repo.state, proposal, finish="`covergen audit --pr` again")
    except CovergenError as error:
        return replace(audit, status="failed", reason=str(error))
    return replace(audit, pr_url=opened.url)


def _declined(audit: RepoAudit, why: str) -> RepoAudit:
    return replace(audit, notes=(*audit.notes, f"No pull request was opened: {why}."))
