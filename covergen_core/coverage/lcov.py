"""lcov, read a line at a time, and written."""

from __future__ import annotations

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator

from covergen_core.api import CovergenError
from covergen_core.coverage.checksums import LineChecksums
from covergen_core.coverage.model import Coverage, FileCoverage, Report
from covergen_core.coverage.tally import MAX_LINE_NUMBER, FileTally, Tally, line_number

WRITE_AGAIN = "Write the report again, and let the tool finish."
_CONFLICT_MARKS = ("<<<<<<<", ">>>>>>>")


def read_lcov(text_or_lines: str | Iterable[str], name: str = "report") -> dict[str, FileCoverage]:
    """Counts by file, with repeated records summed. `name` is what messages call the report."""
    return lcov_report(text_or_lines, name).coverage


def lcov_report(text_or_lines: str | Iterable[str], name: str) -> Report:
    rows = io.StringIO(text_or_lines, None) if isinstance(text_or_lines, str) else text_or_lines
    reader = _Reader()
    lines: dict[int, int] | None = None
    for number, row in enumerate(rows, 1):
        # Nearly every row is a plain DA, so that one takes no call.
        if row[:3] == "DA:" and lines is not None:
            left, _, right = row[3:].partition(",")
            try:
                line, hits = int(left), int(right)
            except ValueError:
                pass
            else:
                if hits >= 0 and 0 < line <= MAX_LINE_NUMBER:
                    lines[line] = lines[line] + hits if line in lines else hits
                    continue
        try:
            lines = reader.read(row)
        except ValueError as error:
            cut = isinstance(rows, Iterator) and lines is not None and not any(map(str.strip, rows))
            problem = "is cut off" if cut else "is not valid lcov"
            raise CovergenError(
                f"{name} {problem} at line {number}, {row.strip()[:80]!r}: {error}.", WRITE_AGAIN
            ) from None
    return reader.finish(name)


class _Reader:
    def __init__(self) -> None:
        self._tally = Tally()
        self._file: FileTally | None = None
        self._path = ""
        self._last_key = ""
        self._claims_lines = False
        self._checksums: dict[str, LineChecksums] = defaultdict(LineChecksums)

    def read(self, row: str) -> dict[int, int] | None:
        """Take any row, and give the line counts of the record that is now open."""
        key, _, value = row.partition(":")
        key = key.strip().lstrip("\ufeff").upper()
        if key in ("DA", "BRDA"):
            self._count(key, value.strip())
        elif key in ("SF", "KF"):
            self._close()
            self._path = value.strip()
            self._file = self._tally.open(self._path)
        elif key.startswith("END_OF_RECORD"):
            self._close()
            if rest := row.strip().lstrip("\ufeff")[len("end_of_record") :]:
                # `cat` of reports that lack a final newline joins two rows.
                return None if "end_of_record" in rest.lower() else self.read(rest)
        elif key == "LF":
            self._claims_lines |= bool(value.strip().strip("0"))
        elif key.startswith(_CONFLICT_MARKS):
            raise ValueError("this is the mark of a merge conflict")
        self._last_key = key or self._last_key
        return self._file.lines if self._file else None

    def finish(self, name: str) -> Report:
        if self._file and self._last_key != "LH":
            raise CovergenError(
                f"{name} is cut off (truncated): the record of {self._path} has no end_of_record.",
                WRITE_AGAIN,
            )
        coverage = self._tally.result()
        if self._claims_lines and not any(file.lines for file in coverage.values()):
            raise CovergenError(
                f"{name} holds no line data: it has only a summary (LF and LH), and no DA records.",
                "Write it again without the tool's summary-only option.",
            )
        return Report(coverage, "lcov", checksums=dict(self._checksums))

    def _count(self, key: str, value: str) -> None:
        if self._file is None:
            raise ValueError("no SF record comes before it")
        line, _, rest = value.partition(",")
        if key == "DA":
            hits, _, checksum = rest.partition(",")
            self._file.line(line, hits or None)
            if checksum:
                self._checksums[self._path].add(line_number(line), checksum)
            return
        name, _, hits = rest.rpartition(",")  # The name may be an expression with commas in it.
        if "," not in name:
            raise ValueError("a branch needs a line, a block, a name and a count")
        if " " in name:
            name = ",".join(part.strip() for part in name.split(",", 1))
        self._file.branch(line, name, 0 if hits.strip() == "-" else hits)

    def _close(self) -> None:
        if self._file:
            self._tally.close(self._file)
        self._file = None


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
