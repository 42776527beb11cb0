"""What this process was asked to do. It is imported at start-up, so it imports next to nothing."""

from __future__ import annotations

import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VARIABLE = "COVERGEN_PYTHON_JOB"
_INSTALLED = ("/site-packages/", "/dist-packages/")


class Job:
    """The fields of the file that `VARIABLE` names. A forked worker loads one after another."""

    runner = ""
    root = ""
    cache = ""
    out = ""
    sources = ""
    """A file that lists the project's sources, one path from the root a line."""
    folders: tuple[str, ...] = ()
    """Globs from the root that hold every source."""
    rcfile: str | None = None
    selection: tuple[tuple[str, tuple[tuple[str, str], ...]], ...] = ()
    """Each spec, with the function name and the pattern of each case that is wanted from it."""
    first: tuple[tuple[str, tuple[tuple[str, str], ...]], ...] = ()
    measure: tuple[str, ...] = ()
    mutant: tuple[str, str] | None = None
    """A source, and the file to load in its place."""
    variation = 0
    timeout = 0.0
    warm = False
    traced = False

    def load(self, file: str) -> None:
        with open(file, "rb") as stream:
            fields: dict[str, Any] = marshal.load(stream)
        vars(self).update(fields)
        self.root = os.path.realpath(self.root)
        os.environ[VARIABLE] = file

    def relative(self, file: object) -> str | None:
        """The path from the root of one of the project's own files; None for any other."""
        path = str(file)
        if path.startswith("<") or any(folder in path for folder in _INSTALLED):
            return None
        path = os.path.realpath(path)
        return path[len(self.root) + 1 :] if path.startswith(self.root + "/") else None

    def path(self, relative: str) -> str:
        return os.path.join(self.root, relative)


JOB = Job()
