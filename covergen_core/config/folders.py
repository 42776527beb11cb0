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
_NOT_WRITTEN_HERE = frozenset([*_VENDORED, *_GENERATED])


class FolderTree:
    """Paths are from `top`. Hidden, git-ignored and other people's folders are not entered."""

    def __init__(self, top: Path, installed: Iterable[str], built: Iterable[str] = ()) -> None:
        self.top = top
        self.files: dict[str, list[str]] = {}
        """The names of the files in each folder, parents first."""
        self.left_out: list[str] = []
        """Vendored and generated folders, and other repositories."""
        self.repositories: list[str] = []
        self._installed, self._built = set(installed), set(built)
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
            if name.startswith(".") or path.is_symlink():
                continue
            if name.lower() in _NOT_WRITTEN_HERE:
                self.left_out.append(inner)
            elif self._in_a_repository and _has(path, ".git"):
                self.left_out.append(inner)
                self.repositories.append(inner)
            elif not self._is_installed_or_built(path):
                wanted.append(inner)
        return wanted

    def _is_installed_or_built(self, folder: Path) -> bool:
        # In a repository, build output is ignored: a `target` that is not ignored is code.
        unwanted = self._installed if self._in_a_repository else self._installed | self._built
        named = any(fnmatchcase(folder.name, glob) for glob in unwanted)
        return named or _has(folder, "CACHEDIR.TAG") or _has(folder, "pyvenv.cfg")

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
