"""Gaps as `path:line: code`, for people, editors and models."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from covergen_core.gaps.model import Gaps, file_entries
from covergen_core.gaps.source_check import ParseSource
from covergen_core.syntax.inert import printable

if TYPE_CHECKING:
    from covergen_core.api import Definition

PARTLY_TAKEN = "[branch not taken]"
_NO_SOURCE = "[source not on disk]"
_LONGEST_CODE = 1000


def text_pieces(gaps: Gaps, *, branches: bool, parse: ParseSource | None = None) -> Iterator[str]:
    """A piece a file. With `parse`, lines come under the name of their function."""
    for entry in file_entries(gaps):
        rows = entry_rows(entry, branches=branches)
        if rows and parse:
            yield from _by_function(entry["path"], rows, _definitions(gaps, entry["path"], parse))
        elif rows:
            yield "".join(f"{row}\n" for _, row in rows)


def entry_rows(entry: dict[str, Any], *, branches: bool) -> list[tuple[int, str]]:
    """Each line of one file of the JSON document, with its number."""
    start = printable(entry["path"])
    rows = [(gap["line"], f"{start}:{gap['line']}: {_code(gap)}") for gap in entry["uncovered"]]
    for gap in entry["partialBranches"] if branches else ():
        rows.append((gap["line"], f"{start}:{gap['line']}: {_code(gap)}  {PARTLY_TAKEN}"))
    return sorted(rows) if branches else rows


def summary(gaps: Gaps) -> str:
    total = gaps.totals
    lines = f"lines changed since {gaps.since}" if gaps.since else "lines"
    if not total.total:
        return f"No measured {lines}."
    return (
        f"{total.covered} of {total.total} {lines} covered ({total.pct:g}%), "
        f"{total.total - total.covered} uncovered."
    )


def _code(gap: dict[str, Any]) -> str:
    code = gap["code"]
    if code is None:
        return _NO_SOURCE
    return printable(code if len(code) <= _LONGEST_CODE else f"{code[:_LONGEST_CODE]} [cut]")


def _definitions(gaps: Gaps, path: str, parse: ParseSource) -> Sequence[Definition]:
    text = gaps.text(path)
    parsed = parse(path, text) if text else None
    return parsed[0].definitions(parsed[1]) if parsed else ()


def _by_function(
    path: str, rows: Sequence[tuple[int, str]], definitions: Sequence[Definition]
) -> Iterator[str]:
    outermost_first = sorted(definitions, key=lambda definition: -len(definition.lines))
    symbols = {line: each.symbol for each in outermost_first for line in each.lines}
    for symbol, group in groupby(rows, key=lambda row: symbols.get(row[0])):
        heading = printable(f"{symbol} in {path}" if symbol else path)
        yield "".join([f"# {heading}\n", *(f"{row}\n" for _, row in group), "\n"])
