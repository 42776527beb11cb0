"""From the paths in a report, which may have been made anywhere, to the files here.

A report moves as a whole, so no path is matched by its ending alone. One rewrite (this folder
there is that folder here) has to explain the paths around it too.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from covergen_core.coverage.model import Coverage, FileCoverage

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/|[$%~][^/]*/")
_WINDOWS = re.compile(r"\\|\A[A-Za-z]:/")
_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
# Reports name these files by package, and leave out the source folder above it.
_NAMED_BY_PACKAGE = (".java", ".kt", ".scala", ".groovy")
_OTHER_PEOPLES = frozenset(
    ["node_modules", "vendor", "third_party", "site-packages", "dist-packages", "gems", ".cargo"]
)


@dataclass(frozen=True)
class Mapped:
    coverage: dict[str, FileCoverage]
    """By path from the root."""
    unmatched: list[str]
    """The report's other paths, as it wrote them."""


def map_paths(
    coverage: Coverage,
    *,
    root: Path,
    cwd: str,
    files: Collection[str],
    bases: Sequence[str] = (),
    report: Path | None = None,
) -> Mapped:
    """`files` is all that the root holds. `bases` is `Report.bases`, and `report` its file."""
    tree = _Tree(root, posixpath.normpath(cwd), files, report)
    spellings = {path: _spellings(path, bases) for path in coverage}
    found = tree.locate({spelling for each in spellings.values() for spelling in each})
    if bases and not found and not any(_ABSOLUTE.match(plain_path(base)) for base in bases):
        return map_paths(coverage, root=root, cwd=cwd, files=files, report=report)
    mapped: dict[str, FileCoverage] = {}
    unmatched = []
    for path, file in coverage.items():
        places = {found[spelling] for spelling in spellings[path] if spelling in found}
        if len(places) == 1:
            place = places.pop()
            mapped[place] = mapped[place] + file if place in mapped else file
        else:
            unmatched.append(path)
    return Mapped(mapped, unmatched)


def plain_path(path: str) -> str:
    """With forward slashes, no `file://` and no needless dots."""
    if path.lower().startswith("file://"):
        path = re.sub(r"\A/(?=[A-Za-z]:)", "", unquote(path[len("file://") :])).replace("\0", "")
    return posixpath.normpath(path.replace("\\", "/").removeprefix("//?/") or ".")


def _spellings(path: str, bases: Sequence[str]) -> list[str]:
    if not bases or _ABSOLUTE.match(plain_path(path)):
        return [path]
    return [f"{base}/{path}" for base in bases]


def _join(folder: str, path: str) -> str:
    return path if folder == "." else posixpath.normpath(f"{folder}/{path}")


def _splits(path: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a path in two, the shortest start first. The start keeps its slash."""
    return ((path[: slash.end()], path[slash.end() :]) for slash in re.finditer("/", path))


class _Tree:
    def __init__(self, root: Path, cwd: str, files: Collection[str], report: Path | None) -> None:
        self._root = root
        self._cwd = cwd
        self._files = frozenset(files) if isinstance(files, Sequence) else files
        self._homes = tuple({f"{str(home).rstrip('/')}/" for home in (root, root.resolve())})
        near = self._inside(os.path.abspath(report)) if report else None
        self._near = [str(folder) for folder in Path(near).parents][:-1] if near else []
        # The folders that a report may have been made in, the likeliest first.
        starts = [*self._near, cwd] if cwd == "." else [cwd, *self._near, "."]
        self._starts = list(dict.fromkeys(starts))
        self._any_case: set[str] = set()

    def locate(self, written: Iterable[str]) -> dict[str, str]:
        plain = {path: plain_path(path) for path in written}
        self._any_case = {plain[path] for path in plain if _WINDOWS.search(path)}
        paths = sorted(set(plain.values()))
        found: dict[str, str] = {}
        foreign, relative = [], []
        for path in paths:
            if not _ABSOLUTE.match(path):
                relative.append(path)
            elif (inside := self._inside(path)) and self._holds(inside):
                found[path] = inside
            elif not (inside and os.path.exists(path)):
                foreign.append(path)
        if found:  # The report was made here, so what is missing here is gone.
            foreign = [path for path in foreign if not self._inside(path)]
        direct = self._from_one_start(relative)
        left = [path for path in relative if path not in direct]
        found |= direct | self._by_module(left) | self._by_package(left)
        if not direct:
            found = self._from_an_unnamed_folder(left) | found
        foreign += [path for path in left if path not in found and self._may_have_moved(path)]
        found |= self._moved(foreign, settled=bool(found))
        return {path: found[plain[path]] for path in plain if plain[path] in found}

    def _holds(self, path: str) -> bool:
        return path in self._files

    def _inside(self, path: str) -> str | None:
        return next((path[len(home) :] for home in self._homes if path.startswith(home)), None)

    def _file(self, start: str, rest: str, whole: str) -> str | None:
        path = _join(start, rest)
        if self._holds(path):
            return path
        return self._by_lower_case.get(path.lower()) if whole in self._any_case else None

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        counts = Counter(file.lower() for file in self._files)
        return {file.lower(): file for file in self._files if counts[file.lower()] == 1}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for file in self._files:
            names[posixpath.basename(file)].append(file)
        return names

    def _ending_in(self, path: str) -> list[str]:
        alike = self._by_name.get(posixpath.basename(path), [])
        return [
            file
            for file in alike
            if file.endswith(f"/{path}") and _OTHER_PEOPLES.isdisjoint(file.split("/"))
        ]

    def _from_one_start(self, paths: Sequence[str]) -> dict[str, str]:
        best: dict[str, str] = {}
        for start in self._starts:
            found = {path: file for path in paths if (file := self._file(start, path, path))}
            best = found if len(found) > len(best) else best
            if len(best) == len(paths):
                return best
        # A path that spells out the package's folder is from the root, whatever the others are.
        named = (path for path in paths if path.startswith(f"{self._cwd}/") and self._holds(path))
        return {path: path for path in named} | best

    def _from_an_unnamed_folder(self, paths: Sequence[str]) -> dict[str, str]:
        """Several relative paths that all lie in one folder here, and in no other."""
        if len(paths) < 2 or self._cwd != ".":
            return {}
        folders = {file.removesuffix(paths[0]) for file in self._ending_in(paths[0])}
        fits = [folder for folder in folders if all(self._holds(folder + path) for path in paths)]
        return {path: fits[0] + path for path in paths} if len(fits) == 1 else {}

    def _by_package(self, paths: Sequence[str]) -> dict[str, str]:
        found = {}
        for path in (path for path in paths if path.endswith(_NAMED_BY_PACKAGE)):
            # The source folder is never itself a package: `a/B.java` is not `com/a/B.java`.
            alike = [file for file in self._ending_in(path) if self._declares_package(file, path)]
            for start in self._starts:
                if within := [f for f in alike if start == "." or f.startswith(f"{start}/")]:
                    found |= {path: within[0]} if len(within) == 1 else {}
                    break
        return found

    def _declares_package(self, file: str, path: str) -> bool:
        declared = re.findall(r"^\s*package\s+([\w.]+)", self._text(file), re.MULTILINE)
        package = posixpath.dirname(path).replace("/", ".")
        return not declared or package in (declared[0], ".".join(declared))

    def _text(self, file: str) -> str:
        try:
            return (self._root / file).read_text("utf-8-sig", "replace")
        except OSError:
            return ""

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        """The folders here, by the import path that a profile calls them."""
        modules = defaultdict(list)
        for manifest in self._by_name.get("go.mod", []):
            if name := _MODULE.search(self._text(manifest)):
                modules[f"{name[1]}/"].append(posixpath.dirname(manifest) or ".")
        return modules

    def _by_module(self, paths: Sequence[str]) -> dict[str, str]:
        found = {}
        for path in (path for path in paths if path.endswith(".go")):
            for module, rest in reversed(list(_splits(path))):
                if folders := self._modules.get(module):
                    near = [start for start in self._starts if start in folders][:1] or folders
                    if len(near) == 1 and (file := self._file(near[0], rest, path)):
                        found[path] = file
                    break
        return found

    def _may_have_moved(self, path: str) -> bool:
        """Whether a relative path starts above the root."""
        if path.endswith(".go") and not self._modules:
            return not (self._root / path.partition("/")[0]).is_dir()
        return path.startswith("../") or any(
            home.endswith(f"/{start}") for start, _ in _splits(path) for home in self._homes
        )

    def _moved(self, paths: Sequence[str], *, settled: bool) -> dict[str, str]:
        """Find the folders there that are folders here, the best attested first."""
        under: dict[str, list[str]] = defaultdict(list)
        rewrites: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for path in paths:
            for there, rest in _splits(path):
                under[there].append(path)
                if _OTHER_PEOPLES.isdisjoint(there.split("/")):
                    for start in self._starts:
                        if file := self._file(start, rest, path):
                            rewrites[there, start][path] = file
        found: dict[str, str] = {}
        taken: list[str] = []
        for there, start in sorted(
            rewrites, key=lambda key: (-len(rewrites[key]), len(key[0]), self._starts.index(key[1]))
        ):
            if any(there.startswith(other) or other.startswith(there) for other in taken):
                continue
            files = rewrites[there, start]
            if self._is_believable(there, files, under, alone=not (settled or taken), taken=taken):
                found |= files
                taken.append(there)
        return found

    def _is_believable(
        self,
        there: str,
        files: dict[str, str],
        under: dict[str, list[str]],
        *,
        alone: bool,
        taken: Sequence[str],
    ) -> bool:
        name = f"/{posixpath.basename(there.rstrip('/'))}/"
        if any(other.endswith(name) for other in (*self._homes, *taken)):
            return True
        path = next(iter(files))
        if any(self._leads_elsewhere(path, shorter) for shorter, _ in _splits(there[:-1])):
            return False
        if len(files) > 1:
            return 2 * len(files) >= len(under[there]) or (alone and len(files) > 4)
        if "/" in path[len(there) :]:
            return alone or not any(_same_machine(there, other) for other in (*self._homes, *taken))
        # A bare name is weak evidence: it has to be all that the report has nearby.
        above = posixpath.dirname(there.rstrip("/")).rstrip("/") + "/"
        return alone and len(under[there]) <= 2 and len(under.get(above, ())) <= len(under[there])

    def _leads_elsewhere(self, path: str, there: str) -> bool:
        """Whether more of the path names a folder here, where the file then is not."""
        parts = path[len(there) :].split("/")[:-1]
        return ".." not in parts and os.path.isdir(self._root.joinpath(*parts[:2]))


def _same_machine(one: str, other: str) -> bool:
    return one.split("/")[:2] == other.split("/")[:2]
