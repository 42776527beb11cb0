"""Finds the public function by which a spec reaches a target, and what else its object offers.

It reads these patterns in the language's `queries/probing.toml`: `field` (of the receiver),
`changes` (code that changes one) and `stores` (a statement that only sets or returns one).
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from covergen_adapters.languages.probing.reading import Place, Reader, parts
from covergen_adapters.languages.probing.usage import parameters_of
from covergen_core.api import Call, CannotProbe, Document, Node, Parameter, Shape, Target, Value

_MOST_RELATIVES = 6


@dataclass(frozen=True, kw_only=True)
class Entry(ABC):
    """A function that a spec can call."""

    name: str
    """For a constructor, its class's."""
    owner: str
    title: str
    function: Node
    receiver: Shape | None
    own: tuple[Parameter, ...]
    constructs: bool
    constructor: Node | None
    """The receiver's, if it is in the same file."""

    @staticmethod
    @abstractmethod
    def written(value: Value) -> str: ...

    @abstractmethod
    def code(self, receiver: str, given: Call) -> str: ...

    def accepts(self, given: Call) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class Member:
    """Named code in the target's source."""

    names: Sequence[str]
    """The words by which other code mentions it."""
    node: Node
    is_private: bool
    entry: Callable[[], Entry | None]


class Members:
    def __init__(self, reader: Reader, document: Document, members: Iterable[Member]) -> None:
        self.reader, self.document = reader, document
        self._texts = {each: document.text_of(each.node) for each in members}
        self._words = {m: set(re.findall(r"(?<![\w@$])[\w$]+", t)) for m, t in self._texts.items()}

    @property
    def private_lines(self) -> frozenset[int]:
        hidden = (each.node for each in self._texts if each.is_private)
        return frozenset(line for node in hidden for line in self.document.lines_of(node))

    def at(self, line: int) -> list[Member]:
        """The innermost one, if there is any."""
        return [each for each in self._texts if line in self.document.lines_of(each.node)][-1:]

    def callers(self, members: Iterable[Member]) -> list[Member]:
        """These, and then all that lead to them, nearest first."""
        found = list(members)
        for callee in found:
            names = {name.strip("#?!=") for name in callee.names}
            found += [m for m, words in self._words.items() if names & words and m not in found]
        return found

    def relatives(self, entry: Entry) -> tuple[list[Entry], list[Entry]]:
        """The receiver's methods that change it and those that show it. None has an effect."""
        document, tables = self.document, self.reader.tables
        effects = [e for e in self.reader.language.effects(document) if e.kind != "clock"]
        unsafe = self.callers(each for effect in effects for each in self.at(effect.line))
        changing = self.callers(
            m for m, t in self._texts.items() if re.search(tables["changes"], t)
        )
        fields = set(re.findall(tables["field"], document.text_of(entry.function)))
        safe = [each for each in self._texts if entry.receiver and each not in unsafe]
        safe.sort(
            key=lambda each: fields.isdisjoint(re.findall(tables["field"], self._texts[each]))
        )
        safe.sort(key=lambda each: each.node != entry.function)

        def methods(members: Iterable[Member]) -> list[Entry]:
            found = filter(None, (each.entry() for each in members))
            return [*islice((e for e in found if e.receiver == entry.receiver), _MOST_RELATIVES)]

        showing = (m for m in safe if m not in changing and len(parameters_of(m.node)) < 2)
        return methods(each for each in safe if each in changing), methods(showing)


def refuse_plain_storing(reader: Reader, function: Place, target: Target) -> None:
    document, body = function[0], parts(function[1].child_by_field_name("body"))
    statements = parts(body[0]) if body and body[0].type == "statement_list" else body
    is_plain = all(re.fullmatch(reader.tables["stores"], document.text_of(s)) for s in statements)
    if is_plain and target.uncovered and not target.changed:
        raise CannotProbe("only store or fetch a field")
