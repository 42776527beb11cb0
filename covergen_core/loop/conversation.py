"""The loop for one target: ask, gate, tell the generator why not, and ask again."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from covergen_core.api import (
    Generator,
    GeneratorError,
    Message,
    PromptTooLongError,
    Reply,
    Request,
    Subject,
    Target,
    Workspace,
)
from covergen_core.coverage.model import Coverage
from covergen_core.gate.model import Verdict
from covergen_core.generators.recording import part_of
from covergen_core.loop.attempt import Attempt, Examiner
from covergen_core.loop.budget import Budget
from covergen_core.loop.possible_bugs import changed_expectations
from covergen_core.prompts.prompter import Prompter
from covergen_core.prompts.replies import read_reply

log = logging.getLogger(__name__)

_MOST_LOOK_UPS = 3
_CUT_OFF = Verdict(status="build_failed", reason="the reply was cut off at the length limit")


class Author:
    """One generator at work on one repo."""

    def __init__(self, name: str, generator: Generator, examiner: Examiner, budget: Budget) -> None:
        self.name = name
        self.generator = generator
        self._examiner = examiner
        self._budget = budget
        self._repo = examiner.gate.repo
        self._prompter = Prompter(self._repo)
        self._slots = threading.Semaphore(generator.concurrency)

    def pursue(self, target: Target, known: Coverage) -> Attempt | None:
        """None when the budget let no request start."""
        attempt = Attempt(target=target, generator=self.name)
        repairs = self._repo.settings.gate.max_repair_rounds if self.generator.converses else 0
        messages = (
            [Message("user", self._prompter.first(target))] if self.generator.converses else []
        )
        round_, look_ups = 0, 0
        while round_ <= repairs:
            try:
                reply = self._ask(target, messages, round_, round_ + look_ups)
            except GeneratorError as error:
                return self._after_fault(attempt, error)
            if reply is None:
                return attempt if attempt.rounds else None
            answer = read_reply(reply.text, self._repo.language)
            attempt = replace(attempt, rounds=attempt.rounds + 1)
            if reply.stop == "refused":
                log.warning("%s: the model declined to write a test.", target.symbol)
            if reply.stop == "refused" or not reply.text.strip():
                break
            messages.append(Message("assistant", reply.text))
            if answer.needs and not answer.code and look_ups < _MOST_LOOK_UPS:
                look_ups += 1
                messages.append(Message("user", self._prompter.definitions(target, answer.needs)))
                continue
            attempt = self._judged(attempt, reply, answer.code, answer.possible_bugs, known)
            if attempt.verdict is None or attempt.verdict.status in ("accepted", "error"):
                break
            if repairs:
                messages.append(Message("user", self._feedback(target, attempt.verdict)))
            round_ += 1
        return attempt

    def _judged(
        self, last: Attempt, reply: Reply, code: str, doubts: tuple[str, ...], known: Coverage
    ) -> Attempt:
        if reply.stop == "truncated":
            return replace(last, verdict=_CUT_OFF, candidate=None)
        if not code and doubts:
            return replace(last, verdict=None, candidate=None, possible_bugs=doubts)
        draft = self._examiner.drafter.tidied(last.target, code or reply.text)
        now = self._examiner.examine(draft, known)
        if last.verdict and last.verdict.status == "test_failed":
            doubts += changed_expectations(last.text, draft.text, last.verdict.detail)
        if last.verdict and now.verdict and now.verdict.status == "frozen":
            # It came again unchanged, so the verdict that it earned still stands.
            now = replace(last, possible_bugs=()) if last.text == draft.text else now
        all_doubts = tuple(dict.fromkeys((*last.possible_bugs, *doubts)))
        return replace(now, rounds=last.rounds, generator=self.name, possible_bugs=all_doubts)

    def _feedback(self, target: Target, verdict: Verdict) -> str:
        ran = verdict.ran.get(target.source)
        return self._prompter.repair(
            target,
            status=verdict.status,
            reason=verdict.reason or "",
            detail=verdict.detail,
            reached=ran.covered if ran else (),
            survivors=[trial.mutant for trial in verdict.trials if trial.outcome == "survived"],
        )

    def _ask(self, target: Target, messages: list[Message], round_: int, turn: int) -> Reply | None:
        try:
            return self._request(target, messages, round_, turn)
        except PromptTooLongError:
            # Keep the latest exchange, and the least of the context.
            brief = Message("user", self._prompter.first(target, brief=True))
            messages[:] = [brief, *messages[1:][-2:]]
            return self._request(target, messages, round_, turn)

    def _request(
        self, target: Target, messages: list[Message], round_: int, turn: int
    ) -> Reply | None:
        repo = self._repo
        subject = Subject(
            runner=repo.runner.name,
            language=repo.language,
            tools=repo.tools,
            context=repo.spec_context(target.source, target.spec),
            workspace=self._borrowed_workspace,
        )
        system = self._prompter.system if self.generator.converses else ""
        request = Request(
            target=target,
            system=system,
            messages=tuple(messages),
            round=round_,
            subject=subject,
            turn=turn,
            part=part_of(repo, target),
            repo=repo.name if len(repo.config.repos) > 1 else "",
        )
        with self._slots:
            if self.name in self._budget.fatal or not self._budget.allows_more():
                return None
            try:
                reply = self.generator.reply(request)
            except GeneratorError as error:
                if error.fatal:
                    self._budget.fatal.setdefault(self.name, error)
                raise
            self._budget.spend(repo.name, reply)
        return (
            None
            if self._budget.aborted_by
            else replace(reply, text=repo.workspaces.redact(reply.text))
        )

    def _after_fault(self, attempt: Attempt, error: GeneratorError) -> Attempt | None:
        if error.fatal:
            return attempt if attempt.verdict else None
        reason = self._repo.workspaces.redact(" ".join(str(error).split("\n")))
        return replace(attempt, verdict=Verdict(status="error", reason=reason), candidate=None)

    @contextmanager
    def _borrowed_workspace(self) -> Iterator[Workspace]:
        with self._repo.harnesses.borrow() as harness:
            harness.stage({})
            try:
                yield harness.workspace
            finally:
                harness.workspace.litter()
