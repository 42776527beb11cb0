"""Line coverage of transpiled sources, from the V8 counts that Node's own report is made of.

Node calls a line uncovered only if a range spans all of it. Through a source map the ends of
a range are inexact, so it reports lines that never ran as covered. Here a line has the count of
the first token on it.
"""

from __future__ import annotations

import json
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_VALUES = {digit: value for value, digit in enumerate(_DIGITS)}


class _Token(NamedTuple):
    offset: int
    """In the code that ran. The other fields are its place in a source."""
    source: int
    line: int
    column: int


def mapped_lines(folder: Path, source_of: Callable[[str], str | None]) -> dict[str, Counter[int]]:
    """The hits of each line, summed over processes, for the files that `source_of` names."""
    hits: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for report in sorted(folder.glob("coverage-*.json")):
        try:
            counts = json.loads(report.read_bytes())
        except ValueError:  # Its process was killed while writing it.
            continue
        maps = counts.get("source-map-cache", {})
        for script in counts["result"]:
            entry = maps.get(script["url"]) or {}
            if not (entry.get("data") and entry.get("lineLengths")):
                continue
            urls = (urljoin(script["url"], url) for url in entry["data"]["sources"])
            sources = [source_of(unquote(urlsplit(url).path)) for url in urls]
            for (index, line), count in _lines(script, entry).items() if any(sources) else ():
                if source := sources[index]:
                    hits[source][line] += count
    return hits


def _lines(script: Mapping[str, Any], entry: Mapping[str, Any]) -> dict[tuple[int, int], int]:
    tokens = sorted(_tokens(entry["data"]["mappings"], entry["lineLengths"]))
    offsets, counts = [token.offset for token in tokens], [0] * len(tokens)
    ranges = [span for function in script["functions"] for span in function["ranges"]]
    for span in sorted(ranges, key=lambda span: span["startOffset"] - span["endOffset"]):
        start, end = (bisect_left(offsets, span[key]) for key in ("startOffset", "endOffset"))
        counts[start:end] = [span["count"]] * (end - start)
    # Later entries win: the leftmost token of a line, and of its copies the one that ran most.
    ranked = sorted(zip(tokens, counts, strict=True), key=lambda pair: (-pair[0].column, pair[1]))
    return {(token.source, token.line + 1): count for token, count in ranked}


def _tokens(mappings: str, line_lengths: Sequence[int]) -> Iterator[_Token]:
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
