"""Finds the written case behind each JUnit entry. No two reporters name a case alike."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from covergen_core.api import Case, JUnitCase

Written = tuple[str, Case]
"""A spec, and one of its cases."""


class CaseFinder:
    def __init__(self, cases: Mapping[str, Sequence[Case]]) -> None:
        written = [(spec, case) for spec, own in cases.items() for case in own]
        self._by_title: defaultdict[str, list[Written]] = defaultdict(list)
        for spec, case in written:
            self._by_title[case.titles[-1].strip()].append((spec, case))
        self._tables = [(spec, case) for spec, case in written if case.pattern]
        self._uses: Counter[Written] = Counter()

    def find(self, entry: JUnitCase, spec: str | None) -> Written | None:
        """The case whose title ends the entry's name. `spec` is its file, if the report says."""
        # A reporter may put a number, the file or the groups before the title.
        name = entry.name.strip()
        tails = [name, *(name[gap.end() :] for gap in re.finditer(r"[\s.:#/]+", name))]
        context = " ".join((*entry.suites, entry.classname, name))

        def rank(fit: tuple[str, Written]) -> tuple[int, ...]:
            tail, (path, case) = fit
            groups = [_letters(title) for title in case.titles[:-1]]
            seen = [group for group in groups if group in _letters(context)]
            is_named = _letters(PurePosixPath(path).name.split(".")[0]) in _letters(context)
            agreeing = len(tail) + sum(map(len, seen))
            # Cases that are alike in all this take one entry each.
            return len(seen) == len(groups), agreeing, is_named, -self._uses[path, case]

        fits = [(tail, each) for tail in tails for each in self._by_title.get(tail, ())]
        if not any(tail == name for tail, _ in fits):
            fits += [
                (tail, (path, case))
                for path, case in self._tables
                for tail in tails
                if case.is_reported_as(" > ".join((*case.titles[:-1], tail)))
            ]
        best = max((fit for fit in fits if spec in (None, fit[1][0])), key=rank, default=None)
        if best is None:
            return None
        self._uses[best[1]] += 1
        return best[1]


def _letters(text: str) -> str:
    """Reporters replace the dots, colons and spaces in a group's title."""
    return re.sub(r"[\W_]", "", text).lower()
