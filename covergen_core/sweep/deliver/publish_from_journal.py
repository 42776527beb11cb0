"""Opens the drafts of an earlier run, from its journal."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from covergen_core.api import CovergenError
from covergen_core.config.schema import RepoConfig
from covergen_core.repo.repo import Repo
from covergen_core.report.model import RepoResult
from covergen_core.sweep.context import SweepContext
from covergen_core.sweep.deliver.delivery import Delivery
from covergen_core.sweep.repo_sweep import RepoSweep
from covergen_core.sweep.state.digests import code_digest
from covergen_core.sweep.state.journal import Journal


def open_from(
    context: SweepContext, journal: Journal, settings: RepoConfig
) -> tuple[RepoResult, int]:
    """The result, and how many drafts are new."""
    root = settings.root
    if edited := journal.edited_specs(root):
        raise CovergenError(
            f"Edited since that run: {', '.join(edited)}. What it proved no longer holds.",
            "Undo the edit, or check it with `covergen gate` and open the pull request yourself.",
        )
    with context.open_repo(settings) as repo, repo.state.lock():
        result = journal.record.result or _verified(context, journal, repo)
        if not result.accepted:
            return replace(result, status="ran", reason=None), 0
        delivery = Delivery(repo, journal, context.checkout(root), context.pull_requests(root))
        result = delivery.deliver(context.pr_max_lines)
        # Whatever stopped the run itself is no failure of this command.
        status: Literal["failed", "ran"] = "failed" if delivery.failure else "ran"
        return replace(result, status=status, reason=delivery.failure), delivery.opened


def _verified(context: SweepContext, journal: Journal, repo: Repo) -> RepoResult:
    """A run that was killed never verified its tests together."""
    record = journal.record
    if not record.specs:
        return RepoResult(name=repo.name, runner=repo.runner.name, root=repo.root)
    if record.base_sha != context.checkout(repo.root).head or any(
        code != code_digest(repo, source) for source, code in record.sources.items()
    ):
        raise CovergenError(
            "That run ended before it verified its tests, and the code has changed since.",
            "Check out its commit again, or start a new run.",
        )
    for _, reply in record.replies:
        context.budget.spend(repo.name, reply)
    # The journal keeps its attempts until they have all been judged again.
    scratch = Journal(
        context.journal_store.place_for(repo.root, repo.name), replace(record, attempts=())
    )
    sweep = RepoSweep(repo, scratch, context, context.sweep_options.job, generating=False)
    sweep.take_in(record.attempts, judge_again=record.evidence_key != sweep.evidence_key)
    return journal.conclude(repo, sweep.finish())
