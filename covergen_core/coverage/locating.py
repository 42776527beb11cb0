"""Finds the file here that each path of a report means.

A report moves as a whole, so no path is matched by its ending alone. One rewrite (this folder
there is that folder here) has to explain the paths around it too.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from filecmp import cmp

from covergen_core.coverage.formats.conventions import (
    DEPENDENCY_FOLDERS,
    NAMED_BY_MODULE,
    NAMED_BY_PACKAGE,
    PACKAGE,
)
from covergen_core.coverage.places import LocalFiles

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/|[$%~][^/]*/")
_LONGEST_PATH = 4096
_ENOUGH_ALONE = 5


def is_absolute(path: str) -> bool:
    """On any system, or under a variable that was never expanded."""
    return _ABSOLUTE.match(path) is not None


class Locator:
    """Paths have forward slashes. Those in `any_case` came from a system that ignores case."""

    def __init__(
        self, places: LocalFiles, paths: Collection[str], any_case: Collection[str]
    ) -> None:
        self._here = places
        self._any_case = any_case
        self.found: dict[str, str] = {}
        self.gone: dict[str, str] = {}
        """Where a path that was not found would be, if the others tell."""
        ordered = sorted(path for path in paths if len(path) <= _LONGEST_PATH)
        foreign = self._made_here([path for path in ordered if is_absolute(path)])
        left = self._from_one_start([path for path in ordered if not is_absolute(path)])
        self._by_module([path for path in left if path.endswith(NAMED_BY_MODULE)])
        self._by_package([path for path in left if path.endswith(NAMED_BY_PACKAGE)])
        if not self.found:
            self._from_an_unnamed_folder(left)
        self._moved(foreign)
        self._moved([path for path in left if path not in self.found and self._starts_above(path)])

    def _file(self, start: str, rest: str, whole: str) -> str | None:
        path = _joined(start, rest)
        if path in self._here.files:
            return path
        return self._here.in_any_case(path) if whole in self._any_case else None

    def _moved_file(self, start: str, rest: str, whole: str) -> str | None:
        """A path that names a file on this machine means that file, or a true copy of it."""
        file = self._file(start, rest, whole)
        if file and whole.startswith(("/", "../")) and os.path.isfile(self._here.root / whole):
            with suppress(OSError):
                return file if cmp(self._here.root / whole, self._here.root / file, False) else None
        return file

    def _made_here(self, paths: Sequence[str]) -> list[str]:
        """Take the paths that lead under the root, and give back those of other machines."""
        foreign = []
        for path in paths:
            exists = os.path.exists(path)
            inside = self._here.inside(path)
            if exists and inside not in self._here.files:
                inside = self._here.inside(os.path.realpath(path)) or inside
            if inside is not None and inside in self._here.files:
                self.found[path] = inside
                continue
            if inside is not None:
                self.gone[path] = inside
            if not (inside and exists):
                foreign.append(path)
        return [path for path in foreign if not (self.found and path in self.gone)]

    def _from_one_start(self, paths: Sequence[str]) -> list[str]:
        """Take the paths that one folder explains, and give back the rest."""
        best: dict[str, str] = {}
        chosen = self._here.cwd
        for start in self._here.starts:
            found = {path: file for path in paths if (file := self._file(start, path, path))}
            if len(found) > len(best):
                best, chosen = found, start
            if len(best) == len(paths):
                break
        for path in (path for path in paths if path not in best):
            # A path that spells out the package's folder is from the root, whatever the others are.
            if path.startswith(f"{self._here.cwd}/") and path in self._here.files:
                best[path] = path
            elif best:
                self.gone[path] = _joined(chosen, path)
        self.found |= best
        return [path for path in paths if path not in best]

    def _from_an_unnamed_folder(self, paths: Sequence[str]) -> None:
        """Several relative paths that all lie in one folder here, and in no other."""
        if len(paths) < 2 or self._here.cwd != ".":
            return
        folders = {file.removesuffix(paths[0]) for file in self._here.ending_in(paths[0])}
        fits = [top for top in folders if all(top + path in self._here.files for path in paths)]
        if len(fits) == 1:
            self.found |= {path: fits[0] + path for path in paths}

    def _by_package(self, paths: Sequence[str]) -> None:
        for path in paths:
            alike = [file for file in self._here.ending_in(path) if self._is_in_package(file, path)]
            for start in self._here.starts:
                if within := [f for f in alike if start == "." or f.startswith(f"{start}/")]:
                    if len(within) == 1:
                        self.found[path] = within[0]
                    break

    def _is_in_package(self, file: str, path: str) -> bool:
        """`a/B.java` is not `com/a/B.java`."""
        declared = PACKAGE.findall(self._here.text(file))
        package = posixpath.dirname(path).replace("/", ".")
        return not declared or package in (declared[0], ".".join(declared))

    def _by_module(self, paths: Sequence[str]) -> None:
        for path in paths:
            for module, rest in reversed(list(_splits(path))):
                if folders := self._here.modules.get(module):
                    near = [start for start in self._here.starts if start in folders][:1] or folders
                    if len(near) == 1:
                        self._settle(path, near[0], rest)
                    break

    def _settle(self, path: str, start: str, rest: str) -> None:
        if file := self._moved_file(start, rest, path):
            self.found[path] = file
        else:
            self.gone[path] = _joined(start, rest)

    def _starts_above(self, path: str) -> bool:
        """Whether a relative path starts above the root."""
        if path.endswith(NAMED_BY_MODULE) and not self._here.modules:
            return not os.path.isdir(self._here.root / path.partition("/")[0])
        if path.startswith("../"):
            return not self.found  # If other paths fit, this one is really outside.
        return any(
            home.endswith(f"/{top}") for top, _ in _splits(path) for home in self._here.homes
        )

    def _moved(self, paths: Sequence[str]) -> None:
        """Map the report's folders to local ones, those that explain most paths first."""
        under: dict[str, list[str]] = defaultdict(list)
        fitting: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path in paths:
            for there, rest in _splits(path):
                if not DEPENDENCY_FOLDERS.isdisjoint(there.split("/")):
                    break
                under[there].append(path)
                for start in self._here.starts:
                    if self._moved_file(start, rest, path):
                        fitting[there, start].append(path)
        order = self._here.starts.index
        taken: list[str] = []
        for there, start in sorted(
            fitting, key=lambda k: (-len(fitting[k]), len(k[0]), order(k[1]))
        ):
            if any(there.startswith(other) or other.startswith(there) for other in taken):
                continue
            if self._is_believable(there, fitting[there, start], under, taken):
                taken.append(there)
                for path in under[there]:
                    self._settle(path, start, path[len(there) :])

    def _is_believable(
        self, there: str, fitting: Sequence[str], under: dict[str, list[str]], taken: Sequence[str]
    ) -> bool:
        known = (*self._here.homes, *taken)
        name = f"/{posixpath.basename(there.rstrip('/'))}/"
        if any(other.endswith(name) for other in known):
            return True
        if any(self._leads_elsewhere(fitting[0], shorter) for shorter, _ in _splits(there[:-1])):
            return False
        is_first = not self.found
        if not is_first and any(there.split("/")[:2] == other.split("/")[:2] for other in known):
            # The project's folder on that machine is known, so this is a neighbour or a library.
            return len(fitting) == len(under[there]) > 1
        if len(fitting) > 1:
            most = 2 * len(fitting) >= len(under[there])
            return most or (is_first and len(fitting) >= _ENOUGH_ALONE)
        if "/" in fitting[0][len(there) :]:
            return is_first or len(under[there]) == 1
        # A bare name is weak evidence: it has to be about all that the report has nearby.
        above = posixpath.dirname(there.rstrip("/")).rstrip("/") + "/"
        return is_first and len(under.get(above, ())) <= len(under[there]) <= 2

    def _leads_elsewhere(self, path: str, there: str) -> bool:
        """Whether more of the path names a folder here, where the file then is not."""
        parts = path[len(there) :].split("/")[:-1]
        return ".." not in parts and os.path.isdir(self._here.root.joinpath(*parts[:2]))


def _joined(folder: str, path: str) -> str:
    return path if folder == "." else posixpath.normpath(f"{folder}/{path}")


def _splits(path: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a path in two, the shortest start first. The start keeps its slash."""
    return ((path[: slash.end()], path[slash.end() :]) for slash in re.finditer("/", path))
