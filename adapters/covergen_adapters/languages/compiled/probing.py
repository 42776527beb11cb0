"""One function of a probing program, as the search sees it."""

from __future__ import annotations

import json
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from covergen_adapters.languages.compiled import titles
from covergen_adapters.languages.compiled.program import Answer, Program, words_of
from covergen_core.api import Call, Example, Observation, Signature, Target, Workspace

# Go starts each walk of a small map at one of eight places, so two runs may well agree.
_REPEATS = 48
_LONGEST_RESULT = 400
_NOTHING = r'0(\.0)?|""|nil|None|\[\]|.*\{\}|[\w:]+::new\(\)'
# A whole result would hide a rounding, so a fraction is a sort of its own.
_SORTS = tuple(map(re.compile, ("false", _NOTHING, r"-\d.*", r"\d+\.\d*[1-9]")))
_FORMS = 3
_FAILURE = -1 - len(_SORTS) - _FORMS
_UNUSABLE = Observation(kind="unusable")


@dataclass(frozen=True)
class Reading:
    """`details` is what the writer needs, and `gist` the result or the error."""

    kind: Literal["returned", "raised", "unusable"]
    gist: str
    details: Answer


class CompiledProbing(ABC):
    compiles = True
    # A call that reaches the clock is stopped there, so a function's other paths can be tried.
    shifts_clock = True

    def __init__(
        self, workspace: Workspace, target: Target, program: Program, key: str, signature: Signature
    ) -> None:
        self.signature = signature
        self._workspace, self._target, self._program, self._key = workspace, target, program, key

    @abstractmethod
    def read(self, answer: Answer, program: Program) -> Reading | None:
        """None for a call that was stopped, or a result that cannot be written down."""

    @abstractmethod
    def spelled(self, call: Call, answer: Answer) -> str:
        """The call as a reader would write it."""

    @abstractmethod
    def mutated(self, source: str) -> Program | None:
        """The program with this text in place of the target's source."""

    @abstractmethod
    def write(self, examples: Sequence[Example]) -> str: ...

    def close(self) -> None:  # noqa: B027
        """No process outlives a batch."""

    def observe(
        self, calls: Sequence[Call], *, source: str | None = None, afresh: bool = False
    ) -> list[Observation]:
        program = self._program if source is None else self.mutated(source)
        if program is None:
            return [_UNUSABLE] * len(calls)
        opening = (self._key, str(_REPEATS if afresh else 1))
        # A value that was made for another text of the source may mean something else here.
        shapes = [each.shape for each in self.signature.parameters]
        fitting = [call for call in calls if [v and v.shape for v in call] == shapes]
        questions = [
            " ".join([*opening, *(word for value in call if value for word in words_of(value))])
            for call in fitting
        ]
        given = program.ask(self._workspace, questions, afresh=afresh)
        answers = dict(zip(fitting, given, strict=True))
        return [self._observation(call, answers.get(call), program) for call in calls]

    def titled(self, examples: Sequence[Example]) -> list[tuple[str, Reading]]:
        """Each example's reading, under a name that no other has."""
        readings = [Reading(**json.loads(each.observation.expected)) for each in examples]
        conditions = {
            min(self._places(number, self._program), default=0): mark.condition
            for number, mark in enumerate(self._program.marks)
            if mark.condition
        }
        gists = [reading.gist for reading in readings]
        named = titles.titles_for(
            examples, gists, self.signature.parameters, conditions, self._target.lines
        )
        return list(zip(named, readings, strict=True))

    def _observation(self, call: Call, answer: Answer | None, program: Program) -> Observation:
        if answer is None:
            return _UNUSABLE
        lines = {line for hit in answer["hits"] for line in self._places(hit, program)}
        hang = Reading("unusable", "hang", {})
        reading = hang if answer.get("hang") else self.read(answer, program)
        if reading is None or len(reading.gist) > _LONGEST_RESULT:
            reading = Reading("unusable", "", {})
        if reading.kind == "returned":
            # One line may give both true and false, or nothing and something: each is worth a case.
            lines.add(-1 - _sort_of(reading.gist))
        elif reading.kind == "raised":
            # An error that is only passed on runs no statement of its own.
            lines.add(_FAILURE)
        return Observation(
            kind=reading.kind,
            expected="" if reading.kind == "unusable" else json.dumps(vars(reading)),
            lines=frozenset(lines),
            call=self.spelled(call, answer),
            gist=reading.gist,
        )

    def _places(self, number: int, program: Program) -> frozenset[int]:
        """A mark's lines. One in another source stands as a negative number."""
        mark = program.marks[number]
        if mark.source == self._target.source:
            return mark.lines
        return frozenset([_FAILURE - 1 - number])


def _sort_of(gist: str) -> int:
    """No mutant is at hand to tell dull cases from good ones, so unlike results stand in for them.

    Results outside `_SORTS` are dealt to a few more by their form: "10 B" apart from "1.0 kB".
    """
    gist = gist[3:-1] if gist.startswith("Ok(") else gist
    form = gist if gist.isdigit() else re.sub(r"\d+", "0", gist)
    known = (number for number, sort in enumerate(_SORTS) if sort.fullmatch(gist))
    return next(known, len(_SORTS) + zlib.crc32(form.encode(errors="replace")) % _FORMS)
