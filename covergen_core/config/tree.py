"""The folders and files in which a project's own packages can be."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from covergen_core.config.globs import matches

_VENDORED = ("vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty")
_GENERATED = ("generated", "__generated__", "_generated")
_EXAMPLES = ("example", "examples", "_examples", "samples", "demo", "demos", "playground")
_TEST_DATA = ("fixtures", "__fixtures__", "testdata", "test-fixtures")
NOT_OUR_CODE = frozenset([*_VENDORED, *_GENERATED, *_EXAMPLES, *_TEST_DATA])


class Tree:
    """Paths are from `top`. Hidden, git-ignored and other people's folders are not entered."""

    def __init__(self, top: Path, unwanted: Iterable[str]) -> None:
        self.top = top
        self.files: dict[str, list[str]] = {}
        """The names of the files in each folder, parents first."""
        self.left_out: list[str] = []
        """Vendored, generated and example folders, and other repositories."""
        self._unwanted = tuple(dict.fromkeys(unwanted))
        self._in_a_repository = any((folder / ".git").exists() for folder in (top, *top.parents))
        pending: list[tuple[str, tuple[str, ...], tuple[str, ...]]] = [(".", (), ())]
        while pending:
            folder, ignored, spared = pending.pop()
            more_ignored, more_spared = self._ignore_rules(folder)
            ignored, spared = ignored + more_ignored, spared + more_spared
            for inner in reversed(self._enter(folder)):
                if not matches(inner, ignored) or matches(inner, spared):
                    pending.append((inner, ignored, spared))

    def _enter(self, folder: str) -> list[str]:
        _, folders, files = next(os.walk(self.top / folder), ("", [], []))
        self.files[folder] = sorted(files)
        wanted = []
        for name in sorted(folders):
            inner, path = posixpath.normpath(f"{folder}/{name}"), self.top / folder / name
            if name.startswith(".") or any(fnmatchcase(name, glob) for glob in self._unwanted):
                continue
            if name.lower() in NOT_OUR_CODE or (self._in_a_repository and _has(path, ".git")):
                self.left_out.append(inner)
            elif not (path.is_symlink() or _has(path, "CACHEDIR.TAG") or _has(path, "pyvenv.cfg")):
                wanted.append(inner)
        return wanted

    def _ignore_rules(self, folder: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Enough of .gitignore to tell folders by. It is read here so that no git is needed."""
        try:
            rows = (self.top / folder / ".gitignore").read_text("utf-8-sig", "replace").splitlines()
        except OSError:
            return (), ()
        rules: tuple[list[str], list[str]] = ([], [])
        for row in map(str.strip, rows):
            glob = row.removeprefix("!").rstrip("/")
            if glob and not glob.startswith("#") and "{" not in glob:
                anywhere = "" if "/" in glob else "**/"
                rules[row.startswith("!")].append(f"{folder}/{anywhere}{glob.lstrip('/')}")
        return tuple(rules[0]), tuple(rules[1])


def _has(folder: Path, name: str) -> bool:
    return os.path.lexists(folder / name)
