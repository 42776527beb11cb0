"""The checksums that lcov may give for each line. They tell whether the source has changed."""

from __future__ import annotations

import binascii
from array import array
from collections.abc import Sequence

_MD5_LENGTH = 22  # In base64, without its padding.


class LineChecksums:
    """One file's. Each is kept as one number: the line, and a CRC of the checksum."""

    def __init__(self) -> None:
        self._entries = array("Q")

    def add(self, line: int, checksum: str) -> None:
        plain = checksum.strip().rstrip("=")
        if line and len(plain) == _MD5_LENGTH and plain.isascii():
            self._entries.append(line << 32 | binascii.crc32(plain.encode()))

    def first_changed(self, rows: Sequence[str]) -> int | None:
        """The first line whose text is not what was measured."""
        from hashlib import md5

        for entry in self._entries:
            line, expected = divmod(entry, 1 << 32)
            # Tools differ in how they encode other characters before they sum a line.
            if line <= len(rows) and (row := rows[line - 1]).isascii():
                sums = (md5(f"{row}{end}".encode(), usedforsecurity=False) for end in ("", "\r"))
                texts = (binascii.b2a_base64(each.digest())[:_MD5_LENGTH] for each in sums)
                if expected not in map(binascii.crc32, texts):
                    return line
        return None
