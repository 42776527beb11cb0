"""Between a file's bytes and plain text, keeping its encoding, mark and line ends."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from covergen_core.api import MergeError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DECLARED = re.compile(rb"\A(?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def decode(data: bytes) -> str:
    """The text, with LF line ends and no byte-order mark."""
    mark, encoding = _encoding_of(data)
    return data[len(mark) :].decode(encoding).replace("\r\n", "\n")


def encode_like(original: bytes | None, text: str) -> bytes:
    """`text` in the manner of `original`, whose unchanged lines keep their exact bytes."""
    if not original:
        return text.encode("utf-8", "replace")
    mark, encoding = _encoding_of(original)
    raw = split_lines(original[len(mark) :].decode(encoding))
    crlf = sum(line.endswith("\r\n") for line in raw)
    if crlf:
        newline = "\r\n" if crlf * 2 >= len(raw) else "\n"
        plain = split_lines(text)
        lines = [line.replace("\n", newline) for line in plain]
        for old, new in matching_lines([line.replace("\r\n", "\n") for line in raw], plain):
            lines[new] = raw[old]
        text = "".join(lines)
    try:
        return mark + text.encode(encoding)
    except UnicodeEncodeError as error:
        raise MergeError(
            f"The file is in {encoding}, which cannot hold {text[error.start]!r}.",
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


def _encoding_of(data: bytes) -> tuple[bytes, str]:
    guesses = [(mark, encoding) for mark, encoding in _MARKS if data.startswith(mark)]
    if declared := _DECLARED.match(data[:400]):
        guesses.append((b"", declared[1].decode()))
    for mark, encoding in (*guesses, (b"", "utf-8")):
        try:
            if mark + data[len(mark) :].decode(encoding).encode(encoding) == data:
                return mark, encoding
        except (LookupError, UnicodeError):
            continue
    return b"", "latin-1"  # Any bytes survive a round trip through it.


def line_map(old: str, new: str) -> dict[int, int]:
    """For each line number of `old` whose line survives, its number in `new`."""
    return {a + 1: b + 1 for a, b in matching_lines(old.split("\n"), new.split("\n"))}


def words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text))
