"""One function of a probing program, as the search sees it."""

from __future__ import annotations

import re
import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from covergen_adapters.languages.probing.callers import Function
from covergen_adapters.languages.probing.driven import Result
from covergen_adapters.languages.probing.hints import texts_for
from covergen_adapters.languages.probing.literals import literals_near
from covergen_adapters.languages.probing.phrases import (
    conditions_met,
    error_in_words,
    opens_on,
    returning,
    spoken,
)
from covergen_adapters.languages.probing.programs import Program
from covergen_adapters.languages.probing.reading import Place, Reader
from covergen_adapters.languages.probing.titles import Behaviour, facts_of, titles_for
from covergen_core.api import (
    Call,
    CannotProbe,
    Example,
    Observation,
    Parameter,
    Shape,
    Signature,
    Target,
    Value,
    Workspace,
)

_LONGEST_RESULT = 800
_NOTHING = r'0(\.0)?|""|nil|None|\[\]|.*\{\}|[\w:]+::new\(\)'
# A whole result would hide a rounding, so a fraction is a sort of its own.
_SORTS = tuple(map(re.compile, ("false", _NOTHING, r"-\d.*", r"\d+\.\d*[1-9]")))
_FORMS = 3
_ECHO = -1 - len(_SORTS) - _FORMS
"""Marks a result that only repeats an argument. One such case shows as much as several."""
_FAILURE = _ECHO - 1
_UNUSABLE = Observation(kind="unusable")


def built(program: Program | None) -> Program:
    if program is None:
        raise CannotProbe("are in a package that does not build")
    return program


def signature_of(
    reader: Reader, own: Place, parameters: tuple[Parameter, ...], functions: Sequence[Function]
) -> Signature:
    """Its literals include those of the constructors that build its arguments."""

    def called(shape: Shape) -> Iterator[str]:
        yield from re.findall(r"(\w+)\(", shape.name.replace(".parse::", "::from_str("))
        for part in shape.parts:
            yield from called(part)

    document, node = own
    names = dict.fromkeys(name for each in parameters for name in called(each.shape))
    makers = (found for name in names for found in reader.definitions(document, name))
    words = [document.text_of(node.child_by_field_name("name")), *(p.name for p in parameters)]
    return Signature(
        parameters=parameters,
        literals=(*literals_near(reader, [own, *makers])[:80], *texts_for(words)),
        helpers=frozenset(line for each in functions if not each.public for line in each.lines),
    )


class CompiledProbing(ABC):
    compiles = True
    # The driver moves the clock, or stops a call that reads it.
    shifts_clock = True
    signature: Signature
    place: Place

    def __init__(
        self, workspace: Workspace, target: Target, program: Program, opening: Result
    ) -> None:
        self._workspace, self._target, self._opening = workspace, target, opening
        self._marks, self._driver = program.marks, program.driver(workspace, opening)
        self._details: dict[Call, Result] = {}

    @abstractmethod
    def message(self, call: Call) -> Any:
        """The call as the driver reads it, or None for one that it could not build."""

    @abstractmethod
    def read(self, call: Call, result: Result) -> tuple[Observation, Result]:
        """What the call did, apart from its marks, and what the writer needs of it."""

    @abstractmethod
    def mutated(self, source: str) -> Program | None:
        """The program with this text in place of the target's source."""

    @abstractmethod
    def write(self, examples: Sequence[Example]) -> str: ...

    def close(self) -> None:
        self._driver.close()

    def observe(
        self, calls: Sequence[Call], *, source: str | None = None, afresh: bool = False
    ) -> list[Observation]:
        messages = [*map(self.message, calls)]
        if source is None:
            results = self._driver.call(messages, None, afresh=afresh)
            return [*map(self._observation, calls, results)]
        if (program := self.mutated(source)) is None:
            return [_UNUSABLE] * len(calls)
        with closing(program.driver(self._workspace, self._opening)) as driver:
            pairs = zip(calls, driver.call(messages, None, afresh=afresh), strict=True)
            return [self.read(c, each)[0] if "marks" in each else _UNUSABLE for c, each in pairs]

    def titled(
        self,
        examples: Sequence[Example],
        written: Callable[[Value], str],
        taken: Iterable[str] = (),
    ) -> list[tuple[str, Result]]:
        """What the writer needs of each example, under a name that no other has."""
        details = [self._details[each.call] for each in examples]
        names = [each.name for each in self.signature.parameters if not each.optional]
        runs = Counter(line for each in examples for line in each.observation.lines)
        rare = {line for line in runs if runs[line] < max(2, len(examples))}
        cases = [
            behaviour_of(
                self.place, e.observation, rare, known, [*facts_of(names, e.call, written)]
            )
            for e, known in zip(examples, details, strict=True)
        ]
        return list(zip(map(spoken, titles_for(cases, taken)), details, strict=True))

    def _observation(self, call: Call, result: Result) -> Observation:
        if "marks" not in result:
            return _UNUSABLE
        seen, self._details[call] = self.read(call, result)
        lines = set(seen.lines).union(*map(self._places, result["marks"]))
        if len(seen.gist) > _LONGEST_RESULT:
            seen = _UNUSABLE
        elif seen.kind == "returned" and "; " not in seen.call:
            # One line may give both true and false, or nothing and something: each is worth a case,
            # unless the case takes several statements.
            is_echo = seen.gist.startswith('"') and seen.gist in seen.call
            lines.add(_ECHO if is_echo else -1 - _sort_of(seen.gist))
        elif seen.kind == "raised":
            # An error that is only passed on runs no statement of its own.
            lines.add(_FAILURE)
        return replace(seen, lines=frozenset(lines))

    def _places(self, number: int) -> frozenset[int]:
        """A mark's lines. One in another source stands as a negative number."""
        mark = self._marks[number]
        if mark.source == self._target.source:
            return mark.lines
        return frozenset([_FAILURE - 1 - number])


def behaviour_of(
    function: Place, seen: Observation, rare: set[int], known: Result, facts: list[str]
) -> Behaviour:
    """`known` has any `outcome` that the gist does not say, and any `reasons` for it.

    Only the `rare` lines set a case apart from the others.
    """
    given, own = known.get("reasons", []), seen.lines & rare
    met = conditions_met(*function, partial(opens_on, function[0], own))
    if outcome := known.get("outcome"):
        return Behaviour([outcome], [*given, *met, ""], facts)
    if seen.kind == "returned":
        first = re.sub(r'^([^\[{("]*?|"[^"]*"), .*', r"\1", seen.gist)
        return Behaviour([returning(first)], [*given, *met], facts)
    message = re.sub(r'^\w+(\.\w+|\(\)): |^(Err\()?"?|\w+::', "", seen.gist)
    if words := error_in_words(re.sub("(?<=[a-z])(?=[A-Z])", " ", message)):
        # A message says when, unless another case has the same one.
        return Behaviour([f"fails with {words}"], [*given, "", *met], facts)
    return Behaviour(["fails"], [*given, *met], facts)


def _sort_of(gist: str) -> int:
    """No mutant is at hand to tell dull cases from good ones, so unlike results stand in for them.

    Results outside `_SORTS` are dealt to a few more by their form: "10 B" apart from "1.0 kB".
    """
    gist = gist[3:-1] if gist.startswith("Ok(") else gist
    form = gist if gist.isdigit() else re.sub(r"\d+", "0", gist)
    known = (number for number, sort in enumerate(_SORTS) if sort.fullmatch(gist))
    return next(known, len(_SORTS) + zlib.crc32(form.encode(errors="replace")) % _FORMS)
