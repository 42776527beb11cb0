"""Small functions that only their own file calls. They are tested through their callers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from covergen_core.api import Document
from covergen_core.repo.codebase import Codebase
from covergen_core.syntax.text import words
from covergen_core.syntax.tokens import tokens
from covergen_core.targets.segments import Segment

_HELPER_LINES = 60
_HELPER_GAP = 20
_LARGEST_JOINT_GAP = 100


class Helpers:
    def __init__(self, repo: Codebase) -> None:
        self._repo = repo

    def by_caller(self, source: str, segments: Sequence[Segment]) -> dict[Segment, list[Segment]]:
        """The segments that are no other's helper, each with its helpers and theirs."""
        document = self._repo.document(source)
        names = Counter(_name(each) for each in segments)
        small = {
            _name(each): each
            for each in segments
            if len(each.lines) <= _HELPER_LINES
            and len(each.wanted) <= _HELPER_GAP
            and names[_name(each)] == 1
            and self._is_private(_name(each))
        }
        calls = {
            each: [small[w] for w in dict.fromkeys(tokens(document, each.lines)) if w in small]
            for each in (segments if small else ())
        }
        called = {helper for each, own in calls.items() for helper in own if helper != each}
        groups, taken = dict[Segment, list[Segment]](), set[Segment]()
        # Those that are called come last, and lead a group only if no caller had room for them.
        for first in sorted(segments, key=lambda each: (each in called, -len(each.wanted))):
            if first in taken:
                continue
            group, room = [first], _LARGEST_JOINT_GAP - len(first.wanted)
            taken.add(first)
            for helper in (helper for each in group for helper in calls.get(each, ())):
                if helper not in taken and len(helper.wanted) <= room:
                    room -= len(helper.wanted)
                    taken.add(helper)
                    group.append(helper)
            groups[first] = group[1:]
        return {each: groups[each] for each in segments if each in groups}

    def _is_private(self, name: str) -> bool:
        is_marked = name.startswith(("_", "#")) and not name.endswith("__")
        return is_marked or self._files_naming[name] == 1

    @cached_property
    def _files_naming(self) -> Counter[str]:
        repo = self._repo
        paths = {*repo.project.sources, *repo.specs}
        return Counter(word for path in paths for word in words(repo.text(path)))


def callees_first(document: Document, segments: Sequence[Segment]) -> list[Segment]:
    """So that a function has tests of its own before a caller's cover it in passing."""
    order, met = list[Segment](), set[Segment]()

    def visit(segment: Segment) -> None:
        if segment not in met:
            met.add(segment)
            named = set(tokens(document, segment.lines))
            for callee in (each for each in segments if _name(each) in named):
                visit(callee)
            order.append(segment)

    for each in segments:
        visit(each)
    return order


def _name(segment: Segment) -> str:
    return segment.symbol.rpartition(".")[2]
