"""Leaves out the targets that this sweep should not pay for."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

from covergen_core.api import Target
from covergen_core.repo.codebase import Codebase
from covergen_core.report.wording import counted
from covergen_core.sweep.context import SweepContext
from covergen_core.sweep.deliver.open_pull_requests import TestedTarget
from covergen_core.sweep.plan.failed_targets import FailedTargets, key_for
from covergen_core.sweep.state.digests import code_digest


class TargetFilter:
    def __init__(self, repo: Codebase, context: SweepContext) -> None:
        self._repo, self._checkout = repo, context.checkout(repo.root)
        self._pull_requests = context.pull_requests(repo.root) if context.sweep_options.pr else None
        retry = context.sweep_options.retry_failed
        self._given_up = {} if retry else FailedTargets(repo.state, repo.name).read()
        self._code = cache(lambda source: code_digest(repo, source))
        self._skipped: dict[str, set[tuple[str, str]]] = defaultdict(set)

    @property
    def notes(self) -> list[str]:
        counts = ((reason, len(targets)) for reason, targets in self._skipped.items())
        return [f"Skipped {counted(count, 'target')}: {reason}." for reason, count in counts]

    def key_of(self, target: Target) -> str:
        return key_for(self._repo, target, self._code(target.source))

    def is_wanted(self, target: Target) -> bool:
        if reason := self._objection(target):
            self._skipped[reason].add((target.source, target.symbol))
        return not reason

    def _objection(self, target: Target) -> str | None:
        if self._given_up and self.key_of(target) in self._given_up:
            return "an earlier sweep failed on the same code (`--retry-failed` tries again)"
        if self._pull_requests is None:
            return None
        if target.source in self._checkout.uncommitted or target.spec in self._checkout.uncommitted:
            return "the source or its spec has uncommitted changes"
        prefix, code = self._checkout.prefix, self._code(target.source)
        claim = TestedTarget(prefix + target.source, prefix + target.spec, target.symbol, code)
        return self._pull_requests.objection(claim)
