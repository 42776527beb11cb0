"""Removes from text whatever only the files that git ignores could have put there."""

from __future__ import annotations

import os
import re
import string
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from covergen_core.execution.environment.ignored_values import SHORTEST, printed_forms, values_in
from covergen_core.syntax.text import decode

_LARGEST_FILE = 1 << 20
_MOST_IGNORED = 4 << 20
_MOST_PUBLIC = 64 << 20
_SHORTEST_LINE = 6
_GLUED = 12
"""A value this long is found inside a longer word too."""
_LONGEST_CUT = 400
_CUT = re.compile(r"\.{3,}|\N{HORIZONTAL ELLIPSIS}|\[\d+ chars\]")
_WORD = re.compile(r"(?<![a-z\d])(?=[a-z]*+\d)(?=\d*+[a-z])[a-z\d]{8,}")
_ESCAPE_BEFORE = re.compile(r"(\\[nrt]|%[\da-f]{2}|\x1b\[[\d;]*m)$")
# Unlike `str.lower`, this keeps every character's position.
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)

Span = tuple[int, int, str]
"""A start, an end, and the file that the text between them came from."""


class IgnoredFiles:
    """What one of the `public` files holds too is no secret. Files are read at first need."""

    def __init__(
        self, root: Path, ignored: Collection[str], public: Sequence[str], code: Collection[str]
    ) -> None:
        """`code` lists the file endings of the project's language."""
        self._root, self._ignored, self._public, self._code = root, ignored, public, tuple(code)
        self._is_public = cache(self._find_in_public)
        self._lines = cache(self._read_lines)

    def redact(self, text: str) -> str:
        """For what a command printed: without any value, whole or cut short, or source line."""
        if not (text and self._ignored):
            return text
        folded, values = text.translate(_LOWER), self._values[0]
        spans = [*values.whole(folded), *values.pieces(folded), *self._quoted_lines(text)]
        return self._hidden(text, spans)

    def redact_credentials(self, text: str) -> str:
        """For code, where an ordinary value is more likely a coincidence than a leak."""
        if not (text and self._ignored):
            return text
        return self._hidden(text, self._values[1].whole(text.translate(_LOWER)))

    @cached_property
    def _values(self) -> tuple[_ValueIndex, _ValueIndex]:
        """All of them, and the credentials."""
        # A file of settings stands alone in its folder, and generated code comes in crowds.
        crowd = Counter(map(os.path.dirname, self._ignored))
        paths = sorted(self._ignored, key=lambda path: (crowd[os.path.dirname(path)], path))
        every, credentials = {}, {}
        for path, text in self._texts(paths, _MOST_IGNORED):
            for value, is_credential in set(values_in(text, is_code=path.endswith(self._code))):
                forms = {form.translate(_LOWER): path for form in printed_forms(value)}
                every.update(forms)
                if is_credential:
                    credentials.update(forms)
        return _ValueIndex(every), _ValueIndex(credentials)

    def _quoted_lines(self, text: str) -> Iterator[Span]:
        """A traceback, a compiler or a linter names the file that it quotes."""
        names = set(re.findall(r"[^\s/\\:\"'()]+", text))
        for path in self._ignored:
            if re.split(r"[\s/()]", path)[-1] in names:
                for line in self._lines(path):
                    yield from ((at, at + len(line), path) for at in _positions(line, text))

    def _read_lines(self, path: str) -> set[str]:
        texts = self._texts([path], _LARGEST_FILE)
        lines = (line.strip() for _, text in texts for line in text.split("\n"))
        return {line for line in lines if len(line) >= _SHORTEST_LINE}

    def _hidden(self, text: str, spans: Iterable[Span]) -> str:
        pieces, position = [], 0
        for start, end, path in sorted(spans):
            if end > position and not self._is_public(text[start:end].translate(_LOWER)):
                if start >= position:
                    pieces += [text[position:start], f"[redacted from {os.path.basename(path)}]"]
                position = end
        return "".join([*pieces, text[position:]])

    def _find_in_public(self, piece: str) -> bool:
        text = self._public_text
        return any(_stands_alone(text, at, at + len(piece)) for at in _positions(piece, text))

    @cached_property
    def _public_text(self) -> str:
        paths = sorted(self._public, key=lambda path: not path.endswith(self._code))
        texts = (text.translate(_LOWER) for _, text in self._texts(paths, _MOST_PUBLIC))
        return "\n".join([*self._public, *self._ignored]).translate(_LOWER) + "\n".join(
            ["", *texts]
        )

    def _texts(self, paths: Iterable[str], budget: int) -> Iterator[tuple[str, str]]:
        for path in paths:
            file = self._root / path
            with suppress(OSError):
                if file.is_file() and file.stat().st_size <= min(budget, _LARGEST_FILE):
                    text = decode(file.read_bytes())
                    if "\0" not in text:
                        budget -= len(text)
                        yield path, text


class _ValueIndex:
    """Values in lower case, each with its file, filed under their first and last characters."""

    def __init__(self, files: dict[str, str]) -> None:
        self._files = files
        self._by_start: dict[str, list[str]] = defaultdict(list)
        self._by_end: dict[str, list[str]] = defaultdict(list)
        for value in files:
            self._by_start[value[:SHORTEST]].append(value)
            self._by_end[value[-SHORTEST:]].append(value)
        self._joined = "\0".join(["", *files, ""])

    def whole(self, text: str) -> Iterator[Span]:
        lines = set(text.split("\n")) if self._files else ()
        starts = {line[at : at + SHORTEST] for line in lines for at in range(len(line))}
        for value in (v for start in starts & self._by_start.keys() for v in self._by_start[start]):
            for at in _positions(value, text):
                if len(value) >= _GLUED or _stands_alone(text, at, at + len(value)):
                    yield at, at + len(value), self._files[value]

    def pieces(self, text: str) -> Iterator[Span]:
        """The ends that a runner shows of a long value, and random-looking words from one."""
        for cut in _CUT.finditer(text):
            yield from self._head_before(text, cut.start())
            yield from self._tail_after(text, cut.end())
        for word in set(_WORD.findall(text)):
            if (found := self._joined.find(word)) >= 0:
                start, end = self._joined.rfind("\0", 0, found) + 1, self._joined.find("\0", found)
                path = self._files.get(self._joined[start:end], "an ignored file")
                yield from ((at, at + len(word), path) for at in _positions(word, text))

    def _head_before(self, text: str, end: int) -> Iterator[Span]:
        for start in range(max(0, end - _LONGEST_CUT), end - SHORTEST + 1):
            for value in self._by_start.get(text[start : start + SHORTEST], ()):
                if value.startswith(text[start:end]) and _stands_alone(text, start, end):
                    yield start, end, self._files[value]
                    return

    def _tail_after(self, text: str, start: int) -> Iterator[Span]:
        for end in range(min(len(text), start + _LONGEST_CUT), start + SHORTEST - 1, -1):
            for value in self._by_end.get(text[end - SHORTEST : end], ()):
                if value.endswith(text[start:end]) and _stands_alone(text, start, end):
                    yield start, end, self._files[value]
                    return


def _positions(piece: str, text: str) -> Iterator[int]:
    at = text.find(piece)
    while at >= 0:
        yield at
        at = text.find(piece, at + len(piece))


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether the span is more than a part of a longer word."""
    before = text[max(0, start - 12) : start]
    opens = not (before[-1:].isalnum() and text[start].isalnum()) or _ESCAPE_BEFORE.search(before)
    return bool(opens) and not (text[end - 1].isalnum() and text[end : end + 1].isalnum())
