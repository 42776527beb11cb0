"""Puts each reply in the journal as it arrives, so that none is paid for twice."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.api import Check, Generator, Reply, Request, Target, Usage
from covergen_core.repo.repo import Repo
from covergen_core.sweep.state.digests import code_digest, target_name
from covergen_core.sweep.state.journal import Journal


class JournalledGenerator:
    """Another generator, asked only for what the journal does not hold."""

    def __init__(self, name: str, generator: Generator, repo: Repo, journal: Journal) -> None:
        self.concurrency, self.converses = generator.concurrency, generator.converses
        self._name, self._generator = name, generator
        self._repo, self._journal = repo, journal
        self._paid = dict(journal.record.replies)

    def check(self) -> list[Check]:
        return self._generator.check()

    def reply(self, request: Request) -> Reply:
        key = self._key(request.target, request.turn)
        if key in self._paid:
            # The budget was charged for it when the sweep resumed.
            return replace(self._paid[key], usage=Usage())
        reply = self._generator.reply(request)
        redact = self._repo.workspaces.redact.for_replies(converses=self.converses)
        self._paid[key] = replace(reply, text=redact(reply.text))
        self._journal.add_reply(key, self._paid[key])
        return reply

    def cost_tokens(self, target: Target) -> bool:
        first = self._paid.get(self._key(target, 0))
        return bool(first and first.usage.total)

    def _key(self, target: Target, turn: int) -> str:
        return f"{target_name(target, self._name)} {code_digest(self._repo, target.source)} {turn}"
