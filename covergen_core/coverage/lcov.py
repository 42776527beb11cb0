"""lcov, read a piece at a time, and written."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from sys import intern
from typing import TypeVar

from covergen_core.api import CovergenError
from covergen_core.coverage.checksums import LineChecksums
from covergen_core.coverage.model import Coverage, CoverageReport, FileCoverage
from covergen_core.coverage.tally import FileTally, Tally, line_number

K = TypeVar("K")

WRITE_AGAIN = "Write the report again, and let the tool finish."
_ROWS_A_PIECE = 20_000
_UNKNOWN = ("undefined", "null", "NaN")  # What istanbul writes for a branch it cannot map back.
_UNREACHABLE = re.compile(r"[ef]?U[0-9]+,")  # lcov leaves the branches of such a block uncounted.
_CONFLICT_MARKS = ("<<<<<<<", ">>>>>>>")
# Nearly every row is in its plainest form, and runs of those are read at once.
# The groups are atomic, since Python before 3.11.5 mismatches a possessive repeat of a group.
_LINE, _HITS = "[1-9][0-9]{0,6}+", "(?:0|[1-9][0-9]{0,17}+)"
_RUN_OR_ROW = re.compile(
    rf"(?P<lines>(?>(?:DA:{_LINE},{_HITS}\n)+))"
    rf"|(?P<branches>(?>(?:BRDA:{_LINE},[0-9]++,[^\s,]++(?: [^\s,]++)*,(?:-|{_HITS})\n)+))"
    r"|(?P<functions>(?>(?:FN[A-Z]{0,2}:.*+\n)+))"
    r"|.*+\n"
)


def read_lcov(text_or_lines: str | Iterable[str]) -> dict[str, FileCoverage]:
    """Counts by file, with repeated records summed."""
    return lcov_report(_pieces_of(text_or_lines), "report").coverage


def lcov_report(
    pieces: Iterator[str], name: str, wanted: Callable[[str], bool] | None = None
) -> CoverageReport:
    """Each piece is whole rows that end in LF. A file that is not `wanted` may get no counts."""
    reader = _Reader(wanted)
    rows_before = 0
    for piece in pieces:
        for found in _RUN_OR_ROW.finditer(piece):
            try:
                reader.read(found[0], found.lastgroup)
            except ValueError as error:
                is_last = not (piece[found.end() :].strip() or any(map(str.strip, pieces)))
                problem = "is cut off" if is_last and reader.in_a_record else "is not valid lcov"
                number = rows_before + piece.count("\n", 0, found.start()) + 1
                row = found[0].partition("\n")[0].strip()[:80]
                raise CovergenError(
                    f"{name} {problem} at line {number}, {row!r}: {error}.", WRITE_AGAIN
                ) from None
        rows_before += piece.count("\n")
    return reader.finish(name)


def _pieces_of(text_or_lines: str | Iterable[str]) -> Iterator[str]:
    rows = iter([text_or_lines] if isinstance(text_or_lines, str) else text_or_lines)
    while batch := list(islice(rows, _ROWS_A_PIECE)):
        piece = "".join(row if row.endswith("\n") else f"{row}\n" for row in batch)
        yield piece.replace("\r\n", "\n").replace("\r", "\n")


class _Reader:
    def __init__(self, wanted: Callable[[str], bool] | None) -> None:
        self._wanted = wanted
        self._tally = Tally()
        self._checksums: dict[str, LineChecksums] = defaultdict(LineChecksums)
        self._file: FileTally | None = None
        self._path = ""
        self._last_key = ""
        self._is_wanted = True
        self._claims_lines = False
        self._skipped_lines = False

    @property
    def in_a_record(self) -> bool:
        return self._file is not None

    def read(self, rows: str, kind: str | None) -> None:
        if kind is None:
            self._row(rows.strip().lstrip("\ufeff"))
            return
        self._last_key = kind
        if kind == "functions":
            return
        file = self._open_file()
        if not self._is_wanted:
            self._skipped_lines |= kind == "lines"
        elif kind == "lines":
            # The JSON decoder is the quickest way from digits to numbers.
            numbers = json.loads("[" + rows[len("DA:") :].replace("\nDA:", ",") + "]")
            _add(file.lines, numbers[::2], numbers[1::2])
        else:
            cells = rows[len("BRDA:") : -1].replace("\nBRDA:", ",").split(",")
            names = map(intern, map(",".join, zip(cells[1::4], cells[2::4], strict=True)))
            branches = list(zip(map(int, cells[::4]), names, strict=True))
            _add(file.branches, branches, [0 if n == "-" else int(n) for n in cells[3::4]])

    def finish(self, name: str) -> CoverageReport:
        if self._file and self._last_key != "LH":
            raise CovergenError(
                f"{name} is cut off (truncated): the record of {self._path} has no end_of_record.",
                WRITE_AGAIN,
            )
        coverage = self._tally.result()
        report = CoverageReport(coverage, "lcov", (), dict(self._checksums), self._skipped_lines)
        if self._claims_lines and not report.has_lines:
            raise CovergenError(
                f"{name} holds no line data: it has only a summary (LF and LH), and no DA records.",
                "Write it again without the tool's summary-only option.",
            )
        return report

    def _row(self, row: str) -> None:
        key, colon, value = row.partition(":")
        key = key.strip().upper()
        if key == "DA":
            self._line(value)
        elif key == "BRDA":
            self._branch(value)
        elif key in ("SF", "KF"):
            self._close()
            self._path = value.strip()
            self._file = self._tally.open(self._path)
            self._is_wanted = self._wanted is None or self._wanted(self._path)
        elif key.startswith("END_OF_RECORD"):
            self._close()
            # `cat` of reports that lack a final newline joins two rows.
            if joined := re.fullmatch(r"(?i)end_of_record\ufeff?(SF:.*)", row):
                self._row(joined[1])
        elif key == "LF":
            self._claims_lines |= bool(value.strip().strip("0"))
        elif key.startswith(_CONFLICT_MARKS):
            raise ValueError("this is the mark of a merge conflict")
        elif self._file and key and not (key[0] == "#" or (colon and key.isalpha())):
            raise ValueError("a row of a record has the form KEY:VALUE")
        self._last_key = key or self._last_key

    def _line(self, value: str) -> None:
        line, hits, checksum, *_ = *value.split(","), "", ""
        self._open_file().line(line, hits or None)
        if checksum and self._is_wanted:
            self._checksums[self._path].add(line_number(line), checksum)

    def _branch(self, value: str) -> None:
        line, _, rest = value.partition(",")
        name, _, hits = rest.rpartition(",")  # The name may be an expression with commas in it.
        if "," not in name:
            raise ValueError("a branch needs a line, a block, a name and a count")
        if line in _UNKNOWN or hits in _UNKNOWN or _UNREACHABLE.match(name):
            return
        name = ",".join(part.strip() for part in name.split(",", 1))
        self._open_file().branch(line, name, 0 if hits.strip() == "-" else hits)

    def _open_file(self) -> FileTally:
        if self._file is None:
            raise ValueError("no SF record comes before it")
        return self._file

    def _close(self) -> None:
        if self._file:
            self._tally.close(self._file)
        self._file = None


def _add(counts: dict[K, int], keys: list[K], hits: list[int]) -> None:
    new = dict(zip(keys, hits, strict=True))
    if len(new) == len(keys) and counts.keys().isdisjoint(new.keys()):
        counts.update(new)
        return
    for key, count in zip(keys, hits, strict=True):
        counts[key] = counts.get(key, 0) + count


def write_lcov(coverage: Coverage) -> str:
    return "".join(lcov_records(coverage))


def lcov_records(coverage: Coverage) -> Iterator[str]:
    """One record a file, in the order of their paths."""
    for path in sorted(coverage):
        file = coverage[path]
        rows = [f"SF:{path}"]
        rows += [f"DA:{line},{hits}" for line, hits in sorted(file.lines.items())]
        rows += [f"LF:{len(file.lines)}", f"LH:{len(file.covered)}"]
        if file.branches:
            for (line, name), hits in sorted(file.branches.items()):
                rows.append(f"BRDA:{line},{name if ',' in name else f'0,{name}'},{hits}")
            rows += [f"BRF:{len(file.branches)}", f"BRH:{len(file.taken)}"]
        yield "\n".join([*rows, "end_of_record\n"])
