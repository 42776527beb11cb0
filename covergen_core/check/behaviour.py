"""Calls that give another result than they did at the base, with no test to say so."""

from __future__ import annotations

from covergen_core.api import Target
from covergen_core.execution.steps import step
from covergen_core.gate.existing.unpinned import unpinned_targets
from covergen_core.gate.model import error_verdict
from covergen_core.generators.probe.differences import QUICK, differences
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.parallel import in_order
from covergen_core.repo.repo import Repo
from covergen_core.repo.subject import subject_of
from covergen_core.report.check_model import Finding, RepoCheck
from covergen_core.syntax.text import words

_MOST_TARGETS = 20


def report_behaviour(repo: Repo, diff: PackageDiff, now: Baseline, into: RepoCheck) -> None:
    if not (repo.settings.check.behaviour and repo.language.prober()):
        return
    targets = unpinned_targets(repo, diff, now, repo.sources)
    if left := len(targets[_MOST_TARGETS:]):
        into.not_judged.append(f"Old and new behaviour of {left} more edited definitions.")

    def compare(target: Target) -> str | None:
        subject = subject_of(repo, target, diff.old_code)
        try:
            with (
                subject.workspace() as workspace,
                differences(subject, target, workspace, QUICK, public=True) as (_, found),
            ):
                # A call that needs a new name could not have been made before.
                return next((str(d) for d in found if not words(d.new.call) & diff.new_names), None)
        except Exception as error:
            why = error_verdict(error).reason
            into.not_judged.append(f"Old and new behaviour of `{target.symbol}`: {why}")
            return None

    with step("the old code against the new"):
        said = in_order(compare, targets[:_MOST_TARGETS], repo.harnesses.size)
        for target, message in zip(targets, said, strict=False):
            if message and all(message != each.message for each in into.findings):
                into.findings.append(
                    Finding("behaviour", target.source, target.changed[0], message)
                )
