"""The loop for one target: ask, gate, tell the generator why not, and ask again."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from covergen_core.api import Document, Generator, GeneratorError, Reply, Target
from covergen_core.coverage.model import Coverage
from covergen_core.execution.process.spawn import Interrupted
from covergen_core.gate.model import Verdict
from covergen_core.loop.attempt import Attempt, AttemptJudge
from covergen_core.loop.budget import Budget
from covergen_core.loop.possible_bugs import changed_expectations
from covergen_core.loop.requests import Conversation, Requester
from covergen_core.loop.strengthening import is_stronger, missed_bugs, with_more_trials
from covergen_core.loop.turns import left_of
from covergen_core.prompts.prompter import Prompter
from covergen_core.prompts.replies import Answer, read_reply

log = logging.getLogger(__name__)

_MOST_LOOK_UPS = 3
_SAME_START = 80
_CUT_OFF = Verdict(status="build_failed", reason="the reply was cut off at the length limit")
_ONLY_ASKS = Verdict(
    status="build_failed", reason="the reply holds no test, and no more definitions can be sent"
)


class RepairLoop:
    """One generator at work on one repo."""

    def __init__(
        self, name: str, generator: Generator, judge: AttemptJudge, budget: Budget
    ) -> None:
        self.name = name
        self.generator = generator
        self._judge = judge
        self._repo = judge.gate.repo
        self._prompter = Prompter(self._repo)
        self._requester = Requester(name, generator, judge, self._prompter, budget)

    def work_on(self, target: Target, known: Coverage, accepted: Document | None) -> Attempt | None:
        """None when the budget let no request start."""
        attempt = Attempt(target=target, generator=self.name)
        conversation = Conversation(target, accepted)
        repairs = self._repo.settings.gate.max_repair_rounds if self.generator.converses else 0
        while True:
            try:
                reply = self._requester.ask(conversation)
            except GeneratorError as error:
                return self._after_fault(attempt, error)
            if reply is None:
                return attempt if attempt.rounds else None
            answer = self._read(reply, target)
            doubts = _joined(attempt.possible_bugs, answer.possible_bugs)
            attempt = replace(attempt, possible_bugs=doubts, declined=reply.reason)
            if _ends_it(target, reply, answer):
                return attempt
            attempt = replace(attempt, rounds=attempt.rounds + 1)
            if answer.needs and not answer.code and conversation.look_ups < _MOST_LOOK_UPS:
                conversation.go_on(
                    reply, self._prompter.definitions(target, answer.needs), repair=False
                )
                continue
            attempt = self._judged(attempt, reply, answer, known)
            verdict = attempt.verdict
            if verdict and verdict.accepted and self.generator.converses:
                return self._strengthened(attempt, conversation, reply, known)
            if (
                verdict is None
                or verdict.status in ("accepted", "error")
                or conversation.round == repairs
            ):
                return attempt
            conversation.go_on(reply, self._feedback(target, verdict, answer), repair=True)

    def _strengthened(
        self, best: Attempt, conversation: Conversation, reply: Reply, known: Coverage
    ) -> Attempt:
        """Whatever goes wrong from here on, a signal included, the accepted test stays."""
        target = best.target
        with _logging_faults(target):
            for _ in range(self._repo.settings.gate.strengthen_rounds):
                if not (best.dropped or missed_bugs(best)):
                    break
                best = with_more_trials(self._repo, best)
                trials = best.verdict.trials if best.verdict else ()
                missed = missed_bugs(best)
                conversation.go_on(
                    reply, self._prompter.strengthen(missed, best.dropped), repair=True
                )
                further = self._requester.ask(conversation)
                if further is None or not further.text.strip():
                    break
                reply, best = further, replace(best, rounds=best.rounds + 1)
                answer = self._read(reply, target)
                best = replace(
                    best, possible_bugs=_joined(best.possible_bugs, answer.possible_bugs)
                )
                if (
                    not answer.code
                    or self._judge.merger.tidied(target, answer.code).text == best.text
                ):
                    break
                new = self._judged(best, reply, answer, known)
                if new.verdict and new.verdict.accepted:
                    new = with_more_trials(self._repo, new, trials)
                    best = replace(new, weaker=best) if is_stronger(new, best) else best
        return best

    def _read(self, reply: Reply, target: Target) -> Answer:
        language, parsed = self._repo.language, self._repo.parsed
        return read_reply(
            reply.text, language, lambda code: bool(language.cases(parsed(target.spec, code)))
        )

    def _judged(self, last: Attempt, reply: Reply, answer: Answer, known: Coverage) -> Attempt:
        if reply.stop == "truncated":
            return replace(last, verdict=_CUT_OFF, candidate=None)
        if answer.needs and not answer.code:
            return replace(last, verdict=_ONLY_ASKS, candidate=None)
        if answer.possible_bugs and not answer.code:
            return replace(last, verdict=None, candidate=None)
        test = self._judge.merger.tidied(last.target, answer.code or reply.text)
        now = self._judge.attempt(test, known)
        doubts = last.possible_bugs
        if last.verdict and last.verdict.status == "test_failed":
            bent = changed_expectations(last.text, test.text, last.verdict.detail)
            doubts = _joined(doubts, bent)
        if (
            last.verdict
            and last.text == test.text
            and now.verdict
            and now.verdict.status == "frozen"
        ):
            return last  # It came again unchanged, so the verdict that it earned still stands.
        return replace(now, rounds=last.rounds, generator=self.name, possible_bugs=doubts)

    def _feedback(self, target: Target, verdict: Verdict, answer: Answer) -> str:
        feedback = self._prompter.repair(
            left_of(target, verdict.ran),
            status=verdict.status,
            reason=verdict.reason or "",
            detail=verdict.detail,
            survivors=[trial.mutant for trial in verdict.trials if trial.outcome == "survived"],
        )
        if answer.needs and answer.code:
            return f"{feedback}\n\n{self._prompter.definitions(target, answer.needs)}"
        return feedback

    def _after_fault(self, attempt: Attempt, error: GeneratorError) -> Attempt | None:
        if error.fatal:
            return attempt if attempt.verdict else None
        reason = " ".join(str(error).split("\n"))
        return replace(attempt, verdict=Verdict(status="error", reason=reason), candidate=None)


def _ends_it(target: Target, reply: Reply, answer: Answer) -> bool:
    """Whether the generator offers nothing, so that asking again would only cost tokens."""
    if reply.stop == "refused":
        log.warning("%s: the model declined to write a test.", target.symbol)
    elif answer.unreachable is not None and not answer.code:
        log.info("%s: the model finds no way to reach it: %s", target.symbol, answer.unreachable)
    elif reply.text.strip() or reply.stop == "truncated":
        return False
    elif reply.usage.total:
        log.warning("%s: the model's reply was empty.", target.symbol)
    return True


def _joined(earlier: tuple[str, ...], later: tuple[str, ...]) -> tuple[str, ...]:
    """A model repeats its doubts in each reply, and may end them in other words."""
    return tuple({each[:_SAME_START]: each for each in (*earlier, *later)}.values())


@contextmanager
def _logging_faults(target: Target) -> Iterator[None]:
    try:
        yield
    except Interrupted:
        pass
    except Exception as error:
        log.warning("The test of `%s` is kept, but was not strengthened: %s", target.symbol, error)
