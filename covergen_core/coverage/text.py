"""A report's text, in whichever encoding and with whichever line ends it was saved."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from typing import TextIO

MAX_ROW_CHARACTERS = 1_000_000
_CHUNK = 1 << 18
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)


def as_text(stream: io.BufferedReader) -> TextIO:
    encoding = _encoding_of(stream.peek(4)[:4])
    errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
    return io.TextIOWrapper(stream, encoding, errors)


def pieces_of(head: str, rest: TextIO) -> Iterator[str]:
    """`head` and then `rest`, cut after a line's end. Raises `ValueError` for an endless line."""
    chunk, unfinished = head, ""
    while chunk:
        piece, end, unfinished = (unfinished + chunk).rpartition("\n")
        yield piece + end
        if len(unfinished) > MAX_ROW_CHARACTERS:
            raise ValueError(f"a line is over the limit of {MAX_ROW_CHARACTERS:,} characters")
        chunk = rest.read(_CHUNK)
    yield f"{unfinished}\n"


def _encoding_of(start: bytes) -> str:
    for marks, encoding in _MARKS:
        if start.startswith(marks):
            return encoding
    if re.fullmatch(rb"[^\0]\0[^\0]\0", start):
        return "utf-16-le"
    return "utf-16-be" if re.fullmatch(rb"\0[^\0]\0[^\0]", start) else "utf-8-sig"
