"""What the commands that generate tests have in common."""

from __future__ import annotations

import logging
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from covergen_core.api import CovergenError
from covergen_core.cli.options import Options
from covergen_core.cli.output import ERROR, NO, YES, as_text, emit
from covergen_core.cli.progress import complain, say
from covergen_core.cli.signals import INTERRUPTED
from covergen_core.config.schema import RepoConfig
from covergen_core.execution.state import StateDir
from covergen_core.gate.existing.gating import BaselineSource
from covergen_core.loop.budget import Budget
from covergen_core.loop.hardening import Hardening
from covergen_core.loop.job import Job, choose_targets, edited_targets, make_budget, measured
from covergen_core.loop.regressions import joined
from covergen_core.prompts.prompter import Prompter
from covergen_core.report.markdown import repo_markdown, report_markdown
from covergen_core.report.model import RepoResult, Report

log = logging.getLogger(__name__)


def job_of(options: Options, files: Sequence[str] = ()) -> Job:
    measuring = BaselineSource(
        reports=options.coverage, fast=options.fast, refresh=options.refresh_baseline
    )
    return Job(files=files, limit=options.limit, measuring=measuring, record=options.record)


def show_prompts(
    options: Options, work: Sequence[tuple[RepoConfig, Job]], *, harden: bool = False
) -> int:
    prompts = []
    for settings, job in work:
        with options.open(settings) as repo:
            job, baseline = measured(repo, job)
            if harden:
                targets = Hardening(
                    repo, job, baseline, make_budget(repo.config, (), 0, 0)
                ).targets()
            else:
                gaps = choose_targets(repo, job, baseline.coverage)
                targets = joined(edited_targets(repo, job, baseline), gaps, converses=True)
            prompter = Prompter(repo)
            # A helper is asked for by itself only if its caller's test leaves some of it.
            asked = {(t.source, n) for t in targets for n in t.uncovered if n not in t.lines}
            prompts += [
                {
                    "repo": repo.name,
                    "source": target.source,
                    "symbol": target.symbol,
                    "spec": target.spec,
                    "system": prompter.system,
                    "prompt": prompter.first(target),
                }
                for target in targets
                if asked.isdisjoint((target.source, n) for n in target.lines)
            ]
    if options.as_json:
        say(as_text({"version": 1, "prompts": prompts}))
        return YES
    system = None
    for each in prompts:
        if each["system"] != system:
            say(
                f"=== system, for each target of {each['repo']} ===\n{(system := each['system'])}\n"
            )
        say(f"=== {each['source']} {each['symbol']} ===\n{each['prompt']}\n")
    if not prompts:
        log.info(
            "There is no %s, so there is no prompt.", "missed bug" if harden else "uncovered code"
        )
    return YES


def conclude(
    options: Options,
    started: datetime,
    results: Sequence[RepoResult],
    budget: Budget,
    shard: Mapping[str, object] | None = None,
    *,
    undelivered: Collection[str] = (),
) -> int:
    """Print and save the report, and give the exit code."""
    report = Report(
        started=started,
        repos=tuple(results),
        dry_run=options.dry_run,
        spending=budget.spending(),
        ceiling_hit=budget.ceiling_hit,
        aborted_by=budget.aborted_by,
        shard=shard,
    )
    _save_bodies(options, report)
    emit(options, report, report_markdown(report))
    failed = [repo for repo in results if repo.status == "failed"]
    for repo in failed:
        complain(f"{repo.name}: {repo.reason}")
    if report.aborted_by:
        return INTERRUPTED
    if budget.fatal or undelivered or (failed and len(failed) == len(results)):
        return ERROR
    if report.accepted:
        return YES
    statuses = {each.verdict.status for repo in results for each in repo.candidates}
    return ERROR if failed or statuses == {"error"} else NO


def _save_bodies(options: Options, report: Report) -> None:
    for root in {repo.root for repo in report.repos if repo.root.is_dir()}:
        bodies = (repo_markdown(report, repo) for repo in report.repos if repo.root == root)
        try:
            StateDir(root, options.config.state_dir).write(
                "last-run.md", "\n\n".join(bodies) + "\n"
            )
        except CovergenError as error:
            log.warning("%s", error)
