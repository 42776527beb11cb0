"""What every reader fills in: counts for one file at a time, checked and summed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from sys import intern

from covergen_core.coverage.model import Branch, FileCoverage
from covergen_core.coverage.packed import packed
from covergen_core.coverage.text import legible

MAX_LINE_NUMBER = 100_000_000
_OPEN_ENTRIES = 100_000
_MOST_WAYS = 100
_NOTHING = FileCoverage()


class FileTally:
    """Raises `ValueError` for a value that is no line or no count."""

    def __init__(self) -> None:
        self.lines: dict[int, int] = {}
        self.branches: dict[Branch, int] = {}

    def line(self, number: object, hits: object) -> None:
        line, count = line_number(number), hit_count(hits)
        if line:
            self.lines[line] = self.lines.get(line, 0) + count

    def branch(self, number: object, name: str, hits: object) -> None:
        branch, count = (line_number(number), intern(name)), hit_count(hits)
        if branch[0]:
            self.branches[branch] = self.branches.get(branch, 0) + count

    def ways(self, number: object, taken: int, total: int) -> None:
        """For formats that say how many of a line's branches were taken, but not which."""
        if total > _MOST_WAYS:  # A few bytes could name any number. Keep whether all were taken.
            taken, total = min(taken, _MOST_WAYS - (taken < total)), _MOST_WAYS
        for way in range(total):
            self.branch(number, f"0,{way}", int(way < taken))


class Tally:
    """Files stay open for more records until they hold too many entries, and are then packed."""

    def __init__(self) -> None:
        self._packed: dict[str, FileCoverage] = {}
        self._open: dict[str, FileTally] = {}
        self._entries = 0

    def open(self, path: str) -> FileTally:
        path = _file_name(path)
        if path not in self._open:
            if self._entries > _OPEN_ENTRIES:
                self._pack()
            earlier = self._packed.setdefault(path, _NOTHING)
            file = self._open[path] = FileTally()
            file.lines.update(earlier.lines.items())
            file.branches.update(earlier.branches.items())
        else:
            self._entries -= len(self._open[path].lines) + len(self._open[path].branches)
        return self._open[path]

    def close(self, file: FileTally) -> None:
        self._entries += len(file.lines) + len(file.branches) + 10

    @contextmanager
    def file(self, path: str) -> Iterator[FileTally]:
        file = self.open(path)
        yield file
        self.close(file)

    def result(self) -> dict[str, FileCoverage]:
        self._pack()
        return self._packed

    def _pack(self) -> None:
        for path, file in self._open.items():
            if file.lines or file.branches:
                self._packed[path] = packed(file.lines, file.branches)
        self._open.clear()
        self._entries = 0


def line_number(value: object) -> int:
    """0 stands for no line: some tools put what they cannot place there."""
    number = _whole(value, "line number")
    if number > MAX_LINE_NUMBER:
        raise ValueError(f"the line number is over the limit of {MAX_LINE_NUMBER:,}")
    return max(number, 0)


def hit_count(value: object) -> int:
    """A negative count comes from a race in the counters, and lcov reads it as 0."""
    return max(_whole(value, "count"), 0)


def _whole(value: object, what: str) -> int:
    if isinstance(value, int):
        return int(value)
    if isinstance(value, str | float):
        try:
            if isinstance(value, str) and value.isdigit():
                return int(value)
            if float(value).is_integer():  # Such as 1e+06 and 3.0.
                return int(float(value))
        except ValueError:
            pass
    raise ValueError(f"a {what} is missing" if value is None else f"{value!r:.60} is not a {what}")


def _file_name(path: str) -> str:
    if not isinstance(path, str) or not path.strip():
        raise ValueError("a file has no name")
    if "\0" in path or "\n" in path or "\r" in path:
        raise ValueError(f"{path!r:.60} is not a file's name")
    return legible(path).strip()
