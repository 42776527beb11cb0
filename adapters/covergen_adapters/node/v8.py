"""Line coverage from the counts that Node writes under `NODE_V8_COVERAGE`.

Node's own report calls a line uncovered only if a range spans all of it. Through a source map the
ends of a range are inexact, so it reports lines that never ran as covered. Here a line has the
count of the first token on it.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from covergen_core.api import RunRequest, Workspace

_ISTANBUL_COUNTER = re.compile(r"cov_[0-9a-z]{6,}")
_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_VALUES = {digit: value for value, digit in enumerate(_DIGITS)}


class _Token(NamedTuple):
    offset: int
    """In the code that ran. The other fields are its place in a source."""
    source: int
    line: int
    column: int


def v8_lcov(workspace: Workspace, request: RunRequest, counts: Path) -> str:
    """The lcov of the measured sources that were loaded, from a folder of V8's counts."""
    records = v8_records(workspace, request, counts, only_mapped=False)
    return "".join(f"{record}\n" for record in records.values())


def v8_records(
    workspace: Workspace, request: RunRequest, counts: Path, *, only_mapped: bool
) -> dict[str, str]:
    """Each source's lcov record, summed over processes, by its path from `cwd`."""
    measured = frozenset(request.measure)

    def source_at(url: str) -> str | None:
        path = workspace.relative(unquote(urlsplit(url).path))
        return path if path in measured else None

    hits: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for script, entry in _scripts(counts):
        if entry.get("data") and entry.get("lineLengths"):
            sources = [source_at(urljoin(script["url"], url)) for url in entry["data"]["sources"]]
            tokens = _mapped_tokens(entry["data"]["mappings"], entry["lineLengths"])
        elif not only_mapped and (own := source_at(script["url"])):
            sources, tokens = [own], _first_tokens(workspace.root / own, script)
        else:
            continue
        for (index, line), count in _lines(script, sorted(tokens)).items() if any(sources) else ():
            if source := sources[index]:
                hits[workspace.project.from_cwd(source)][line] += count
    return {path: _record(path, lines) for path, lines in hits.items()}


def _record(path: str, hits: Counter[int]) -> str:
    lines = (f"DA:{line},{count}" for line, count in sorted(hits.items()))
    return "\n".join((f"SF:{path}", *lines, "end_of_record"))


def _scripts(folder: Path) -> Iterator[tuple[Mapping[str, Any], Mapping[str, Any]]]:
    """Each script's counts, and its source map if it has one. Istanbul measures its own scripts."""
    for report in sorted(folder.glob("coverage-*.json")):
        try:
            counts = json.loads(report.read_bytes())
        except ValueError:  # Its process was killed while writing it.
            continue
        maps = counts.get("source-map-cache", {})
        for script in counts["result"]:
            names = (function["functionName"] for function in script["functions"])
            is_file = script["functions"] and script["url"].startswith(("file:", "/"))
            if is_file and not any(map(_ISTANBUL_COUNTER.fullmatch, names)):
                yield script, maps.get(script["url"]) or {}


def _first_tokens(file: Path, script: Mapping[str, Any]) -> Iterator[_Token]:
    """The start of each line that holds more than closing brackets. V8 counts in UTF-16."""
    whole = file.read_bytes().decode("utf-8-sig", "replace")
    # A script that is longer by one kept its byte-order mark, as CommonJS does.
    offset = int(script["functions"][0]["ranges"][0]["endOffset"] == _width(whole) + 1)
    for line, text in enumerate(whole.split("\n")):
        column = len(text) - len(text.lstrip())
        if text.strip(" \t\r)]},;"):
            yield _Token(offset + column, 0, line, column)
        offset += _width(text) + 1


def _width(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _lines(script: Mapping[str, Any], tokens: Sequence[_Token]) -> dict[tuple[int, int], int]:
    offsets, counts = [token.offset for token in tokens], [0] * len(tokens)
    ranges = [span for function in script["functions"] for span in function["ranges"]]
    for span in sorted(ranges, key=lambda span: span["startOffset"] - span["endOffset"]):
        start, end = (bisect_left(offsets, span[key]) for key in ("startOffset", "endOffset"))
        counts[start:end] = [span["count"]] * (end - start)
    # Later entries win: the leftmost token of a line, and of its copies the one that ran most.
    ranked = sorted(zip(tokens, counts, strict=True), key=lambda pair: (-pair[0].column, pair[1]))
    return {(token.source, token.line + 1): count for token, count in ranked}


def _mapped_tokens(mappings: str, line_lengths: Sequence[int]) -> Iterator[_Token]:
    source = line = column = 0
    starts = accumulate((length + 1 for length in line_lengths), initial=0)
    for offset, segments in zip(starts, mappings.split(";"), strict=False):
        for segment in filter(None, segments.split(",")):
            step, *place = _numbers(segment)
            offset += step
            if place:
                source, line, column = source + place[0], line + place[1], column + place[2]
                yield _Token(offset, source, line, column)


def _numbers(segment: str) -> Iterator[int]:
    """Base64 VLQ: five bits a digit, least first, with the sign in the lowest bit."""
    number = shift = 0
    for digit in segment:
        number |= (_VALUES[digit] & 31) << shift
        shift += 5
        if _VALUES[digit] < 32:
            yield -(number >> 1) if number & 1 else number >> 1
            number = shift = 0
