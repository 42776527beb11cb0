"""Between a file's bytes and plain text, keeping its encoding, mark and line ends."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher

from covergen_core.api import MergeError
from covergen_core.encoding import encoding_of

_DECLARED = re.compile(rb"\A(?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def decode(data: bytes) -> str:
    """The text, with LF line ends and no byte-order mark."""
    return _decoded(data)[0].removeprefix("\ufeff").replace("\r\n", "\n")


def encode_like(original: bytes | None, text: str) -> bytes:
    """`text` in the manner of `original`, whose unchanged lines keep their exact bytes."""
    if not original:
        return text.encode("utf-8", "replace")
    before, encoding = _decoded(original)
    mark = "\ufeff" if before.startswith("\ufeff") else ""
    raw = split_lines(before.removeprefix(mark))
    crlf = sum(line.endswith("\r\n") for line in raw)
    if crlf:
        newline = "\r\n" if crlf * 2 >= len(raw) else "\n"
        plain = split_lines(text)
        lines = [line.replace("\n", newline) for line in plain]
        for old, new in matching_lines([line.replace("\r\n", "\n") for line in raw], plain):
            lines[new] = raw[old]
        text = "".join(lines)
    try:
        return (mark + text).encode(encoding)
    except UnicodeEncodeError as error:
        raise MergeError(
            f"The file is in {encoding}, which cannot hold {error.object[error.start]!r}.",
            "Write that character as an escape sequence.",
        ) from None


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only LF ends one, as in coverage reports."""
    return _LINE.findall(text)


def matching_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The indexes of the lines that both versions share, in order."""
    shortest = min(len(old), len(new))
    head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    tail = next((i for i in range(shortest - head) if old[-1 - i] != new[-1 - i]), shortest - head)
    yield from ((i, i) for i in range(head))
    middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], False)
    for a, b, size in middle.get_matching_blocks():
        yield from ((head + a + i, head + b + i) for i in range(size))
    yield from ((len(old) - i, len(new) - i) for i in range(tail, 0, -1))


def _decoded(data: bytes) -> tuple[str, str]:
    """The text, and an encoding that gives the same bytes back. A mark may stay, as U+FEFF."""
    declared = [found[1].decode()] if (found := _DECLARED.match(data[:400])) else []
    detected = encoding_of(data).replace("cp1252", "latin-1")  # New text must suit either.
    # Python's own utf-16 and utf-32 write only this machine's byte order.
    for encoding in (*declared, detected, f"{detected}-be"):
        with suppress(LookupError, UnicodeError):
            if (text := data.decode(encoding)).encode(encoding) == data:
                return text, encoding
    return data.decode("latin-1"), "latin-1"  # Any bytes survive a round trip through it.


def line_map(old: str, new: str) -> dict[int, int]:
    """For each line number of `old` whose line survives, its number in `new`."""
    return {a + 1: b + 1 for a, b in matching_lines(old.split("\n"), new.split("\n"))}


def words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text))
