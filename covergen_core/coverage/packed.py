"""Counts held in arrays. A dict costs about 70 bytes a line, and these about 4."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import ItemsView, Iterator, Mapping, Sequence, ValuesView
from typing import TypeVar

from covergen_core.coverage.model import Branch, FileCoverage

K = TypeVar("K")
_MOST_HITS = 2**63 - 1
_NO_BRANCHES: Mapping[Branch, int] = {}


def packed(lines: Mapping[int, int], branches: Mapping[Branch, int]) -> FileCoverage:
    return FileCoverage(_Lines(lines), _Branches(branches) if branches else _NO_BRANCHES)


def _smallest_array(numbers: Sequence[int]) -> array[int]:
    largest = max(numbers, default=0)
    if largest > _MOST_HITS:
        return array("Q", [min(number, _MOST_HITS) for number in numbers])
    code = "B" if largest < 2**8 else "H" if largest < 2**16 else "I" if largest < 2**32 else "Q"
    return array(code, numbers)


class _Counts(Mapping[K, int]):
    __slots__ = ("_hits", "_lines")
    _hits: array[int]
    _lines: array[int]

    def __len__(self) -> int:
        return len(self._hits)

    def __repr__(self) -> str:
        return repr(dict(self.items()))

    def items(self) -> ItemsView[K, int]:
        return _Items(self)

    def values(self) -> ValuesView[int]:
        return _Hits(self, self._hits)


class _Items(ItemsView[K, int]):
    _mapping: Mapping[K, int]

    def __iter__(self) -> Iterator[tuple[K, int]]:
        return zip(self._mapping, self._mapping.values(), strict=True)


class _Hits(ValuesView[int]):
    def __init__(self, counts: Mapping[K, int], hits: array[int]) -> None:
        super().__init__(counts)
        self._hits = hits

    def __iter__(self) -> Iterator[int]:
        return iter(self._hits)


class _Lines(_Counts[int]):
    __slots__ = ()

    def __init__(self, counts: Mapping[int, int]) -> None:
        lines = sorted(counts)
        self._lines = _smallest_array(lines)
        self._hits = _smallest_array(list(map(counts.__getitem__, lines)))

    def __iter__(self) -> Iterator[int]:
        return iter(self._lines)

    def __getitem__(self, line: int) -> int:
        index = bisect_left(self._lines, line)
        if index == len(self._lines) or self._lines[index] != line:
            raise KeyError(line)
        return self._hits[index]


class _Branches(_Counts[Branch]):
    __slots__ = ("_names",)

    def __init__(self, counts: Mapping[Branch, int]) -> None:
        branches = sorted(counts)
        self._lines = _smallest_array([line for line, _ in branches])
        self._names = tuple(name for _, name in branches)
        self._hits = _smallest_array(list(map(counts.__getitem__, branches)))

    def __iter__(self) -> Iterator[Branch]:
        return zip(self._lines, self._names, strict=True)

    def __getitem__(self, branch: Branch) -> int:
        line, name = branch
        end = bisect_right(self._lines, line)
        index = bisect_left(self._names, name, bisect_left(self._lines, line), end)
        if index == end or self._names[index] != name:
            raise KeyError(branch)
        return self._hits[index]
