"""Joins the shards' tests, drops those that became redundant, and verifies the rest together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from covergen_core.api import CovergenError
from covergen_core.config.schema import RepoConfig
from covergen_core.repo.codebase import Codebase
from covergen_core.report.model import RepoResult
from covergen_core.sweep.context import SweepContext
from covergen_core.sweep.deliver.outcomes import Outcomes
from covergen_core.sweep.distributed.shards import (
    Shard,
    ShardReport,
    ShardTerms,
    settings_digest,
    shard_json,
)
from covergen_core.sweep.plan.failed_targets import FailedTargets
from covergen_core.sweep.repo_sweep import RepoSweep
from covergen_core.sweep.state.digests import code_digest
from covergen_core.sweep.state.journal import Record


def repos_of(context: SweepContext, shards: Sequence[ShardReport]) -> list[RepoConfig]:
    """The shards' repos. Raises unless each is here as the shards had it."""
    known, first = {each.name: each for each in context.config.repos}, shards[0]
    for name, record in first.records.items():
        if name not in known:
            raise CovergenError(f"The config has no repo '{name}'.", "Use the shards' config.")
        if first.terms.settings.get(name) != settings_digest(known[name]):
            raise CovergenError(
                f"The shards had other settings for {name}.", "Use their config and options."
            )
        if record.base_sha != (here := context.checkout(known[name].root).head):
            raise CovergenError(
                f"The shards swept {name} at {record.base_sha}, and this checkout is at {here}.",
                "Check out the shards' commit.",
            )
    return [known[name] for name in first.records]


def merge_repo(
    context: SweepContext, outcomes: Outcomes, settings: RepoConfig, shards: Sequence[ShardReport]
) -> None:
    records = [shard.records[settings.name] for shard in shards]
    for _, reply in (paid for record in records for paid in record.replies):
        context.budget.spend(settings.name, reply)
    repo = outcomes.open(settings)
    results = [record.result for record in records if record.result]
    given_up = tuple(key for record in records for key in record.given_up)
    notes = _notes(shards, records)
    if not any(result.accepted for result in results):
        if not context.sweep_options.dry_run:
            FailedTargets(repo.state, repo.name).add(given_up)
        return outcomes.hand_over(repo, _with_no_test(context, repo, results, notes))
    _require_same_sources(repo, records)
    attempts = [attempt for record in records for attempt in record.attempts]
    job = replace(
        context.sweep_options.job, files=sorted({each.target.source for each in attempts})
    )
    journal = outcomes.begin_journal(settings, given_up=given_up)
    sweep = RepoSweep(repo, journal, context, job, generating=False)
    sweep.take_in(sorted(attempts, key=lambda each: sweep.planner.rank(each.target)))
    return outcomes.hand_over(repo, sweep.finish(notes))


def _require_same_sources(repo: Codebase, records: Sequence[Record]) -> None:
    for source, code in (pair for record in records for pair in record.sources.items()):
        if code != code_digest(repo, source):
            raise CovergenError(
                f"{source} is not as a shard saw it.", "Commit or undo the change, and sweep again."
            )


def _notes(shards: Sequence[ShardReport], records: Sequence[Record]) -> list[str]:
    notes = []
    for report, record in zip(shards, records, strict=True):
        if result := record.result:
            name = f"Shard {report.shard.index}/{report.shard.count}"
            notes += [f"{name} {result.status}: {result.reason}"] if result.reason else []
            notes += [note for note in result.notes if note.startswith(("Skipped", "`"))]
    return list(dict.fromkeys(notes))


def _with_no_test(
    context: SweepContext, repo: Codebase, results: Sequence[RepoResult], notes: Sequence[str]
) -> RepoResult:
    """With nothing to verify, the suite need not run."""
    worst = min(results, key=lambda result: ("failed", "ran", "skipped").index(result.status))
    candidates = tuple(each for result in results for each in result.candidates)
    return replace(
        worst,
        root=repo.root,
        journal=None,
        candidates=candidates,
        targets_attempted=sum(result.targets_attempted for result in results),
        files_targeted=len({each.source for each in candidates}),
        spending=context.budget.spending(repo.name),
        notes=() if worst.reason else tuple(notes),
    )


def for_merging(
    context: SweepContext, outcomes: Outcomes, repos: Sequence[RepoConfig], shard: Shard
) -> dict[str, Any]:
    """The part of a shard's report that `merge` reads."""
    sweep_options, records = context.sweep_options, []
    for result in outcomes.in_order_of(repos):
        journal = outcomes.journals.get(result.name)
        record = journal.record if journal else Record(repo=result.name, base_sha=result.base_sha)
        paid = tuple((name, replace(reply, text="")) for name, reply in record.replies)
        records.append(replace(record, replies=paid, result=replace(result, files={})))
    terms = ShardTerms(
        covergen=version("covergen"),
        order=sweep_options.order,
        limit=sweep_options.job.limit,
        fast=sweep_options.job.measuring.fast,
        changed_since=sweep_options.changed_since,
        settings={each.name: settings_digest(each) for each in repos},
    )
    return shard_json(shard, terms, records)
