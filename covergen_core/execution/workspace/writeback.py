"""The one way in which accepted tests reach the user's tree."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution.files import explained, inside, read_if_present, write_atomically

_EDITED = "It was edited during the run, and the edit was kept."


def write_back(
    root: Path, changes: Mapping[str, tuple[bytes | None, bytes | None]]
) -> dict[str, str]:
    """Turn each path from its expected bytes into its new ones; None is no file.

    Returns the paths that were left alone, each with the reason.
    """
    refused = {}
    for path, (expected, new) in changes.items():
        try:
            with explained(f"write {path}"):
                if not _change(inside(root, path), expected, new):
                    refused[path] = _EDITED
        except CovergenError as error:
            refused[path] = f"{error.problem} {error.fix}"
    return refused


def _change(file: Path, expected: bytes | None, new: bytes | None) -> bool:
    current = read_if_present(file)
    if current == new:
        return True
    if current != expected:
        return False
    if current is not None and not os.access(file, os.W_OK):
        raise PermissionError("the file is read-only")
    if new is None:
        file.unlink()
        return True
    return write_atomically(file, new, unless=lambda: read_if_present(file) != expected)
