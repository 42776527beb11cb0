"""Puts a conversation to a generator, within its concurrency and the run's budget."""

from __future__ import annotations

import logging
import threading
from dataclasses import dataclass, field, replace

from covergen_core.api import (
    Document,
    Generator,
    GeneratorError,
    Message,
    PromptTooLongError,
    Reply,
    Request,
    Target,
)
from covergen_core.execution.steps import step
from covergen_core.generators.bounds import require_readable_size
from covergen_core.generators.recording import part_of
from covergen_core.loop.attempt import AttemptJudge
from covergen_core.loop.budget import Budget
from covergen_core.prompts.excerpts import trimmed
from covergen_core.prompts.prompter import Prompter
from covergen_core.repo.diff import EditedTarget, PackageDiff
from covergen_core.repo.subject import subject_of
from covergen_core.report.wording import spent

log = logging.getLogger(__name__)

_BRIEF_CHARACTERS = 3_000


@dataclass
class Conversation:
    """What has been said about one target."""

    target: Target
    accepted: Document | None = None
    """The tests that its spec has gained so far."""
    first: str = ""
    later: list[Message] = field(default_factory=list)
    round: int = 0
    look_ups: int = 0
    brief: bool = False
    """Whether it proved too long for the model, so that only the least of it is sent."""

    def go_on(self, reply: Reply, answer: str, *, repair: bool) -> None:
        # Services refuse an empty turn, and a reply can be cut off before its first word.
        said = reply.text if reply.text.strip() else "(cut off)"
        self.later += [Message("assistant", said), Message("user", answer)]
        self.round += repair
        self.look_ups += not repair


class Requester:
    def __init__(
        self,
        name: str,
        generator: Generator,
        judge: AttemptJudge,
        prompter: Prompter,
        budget: Budget,
    ) -> None:
        self._name = name
        self._generator = generator
        self._judge = judge
        self._repo = judge.gate.repo
        self._prompter = prompter
        self._budget = budget
        self._slots = threading.Semaphore(generator.concurrency)

    def ask(self, conversation: Conversation) -> Reply | None:
        """None when the run may start no more requests."""
        try:
            return self._send(conversation)
        except PromptTooLongError:
            if conversation.brief:
                raise
            log.info("%s: the prompt is too long, so less is sent.", conversation.target.symbol)
            conversation.brief, conversation.first = True, ""
            return self._send(conversation)

    def _send(self, conversation: Conversation) -> Reply | None:
        budget, repo = self._budget, self._repo
        with self._slots:
            if self._name in budget.fatal or not budget.allows_more():
                return None
            try:
                request = self._request(conversation)
                with step(f"waiting for {self._name}"):
                    reply = self._generator.reply(request)
            except GeneratorError as error:
                raise self._noted(error) from None
            budget.spend(repo.name, reply)
        require_readable_size(reply)
        if reply.usage.total:
            log.info("So far: %s", spent(budget.spending()))
        redact = repo.workspaces.redact.for_replies(converses=self._generator.converses)
        text = redact(reply.text.encode("utf-8", "replace").decode())
        return None if budget.aborted_by else replace(reply, text=text)

    def _noted(self, error: GeneratorError) -> GeneratorError:
        """The same fault with no secret in it. A fatal one stops all later requests."""
        redact = self._repo.workspaces.redact
        kind = PromptTooLongError if isinstance(error, PromptTooLongError) else GeneratorError
        fault = kind(redact(error.problem), redact(error.fix), fatal=error.fatal)
        if fault.fatal:
            self._budget.fatal.setdefault(self._name, fault)
        return fault

    def _request(self, conversation: Conversation) -> Request:
        repo, target = self._repo, conversation.target
        system, messages = self._prompt(conversation) if self._generator.converses else ("", ())
        change = self._judge.change_since(target.base) if isinstance(target, EditedTarget) else None
        return Request(
            target=target,
            system=system,
            messages=messages,
            round=conversation.round,
            subject=subject_of(repo, target, PackageDiff(repo, change).old_code if change else {}),
            turn=conversation.round + conversation.look_ups,
            part=part_of(repo, target),
            repo=repo.name if len(repo.config.repos) > 1 else "",
        )

    def _prompt(self, conversation: Conversation) -> tuple[str, tuple[Message, ...]]:
        conversation.first = conversation.first or self._prompter.first(
            conversation.target, conversation.accepted, brief=conversation.brief
        )
        first = Message("user", conversation.first)
        if not conversation.brief:
            return self._prompter.system, (first, *conversation.later)
        latest = (
            replace(m, text=trimmed(m.text, _BRIEF_CHARACTERS)) for m in conversation.later[-2:]
        )
        return self._prompter.brief_system, (first, *latest)
