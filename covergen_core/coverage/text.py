"""A report's text, in whichever encoding and with whichever line ends it was saved."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import TextIO

from covergen_core.encoding import encoding_of, text_of

MAX_ROW_CHARACTERS = 1_000_000
_CHUNK = 1 << 18


def as_text(stream: io.BufferedReader) -> TextIO:
    """Reports from several machines may be joined, so bytes that are not UTF-8 are kept."""
    encoding = encoding_of(stream.peek(1))
    if encoding.startswith(("utf-16", "utf-32")):
        return io.TextIOWrapper(stream, encoding, "replace")
    return io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")


def legible(text: str) -> str:
    """Decodes the bytes that `as_text` kept."""
    return text if text.isascii() else text_of(text.encode("utf-8", "surrogateescape"))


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
