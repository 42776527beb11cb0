"""The encoding of a file that a person or another tool saved."""

from __future__ import annotations

from contextlib import suppress

# Short files give too little evidence to choose between more legacy encodings than this one.
_LIKELY = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def encoding_of(data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        if "\0" not in data.decode():
            return "utf-8"  # Nearly always, and importing chardet takes longer than most commands.
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=_LIKELY, compat_names=False)
    return found["encoding"] or "utf-8"


def text_of(data: bytes) -> str:
    """With no byte-order mark, and U+FFFD for what cannot be decoded."""
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")
