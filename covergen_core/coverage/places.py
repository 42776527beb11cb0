"""The files here, as a report's paths may refer to them."""

from __future__ import annotations

import os
import posixpath
import stat
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from covergen_core.coverage.formats.conventions import DEPENDENCY_FOLDERS, MODULE, MODULE_MANIFEST

_MOST_FILES_LISTED = 300_000


class FilesOnDisk(Collection[str]):
    """The files under a folder. It is listed only if iterated, and no link leads out of it."""

    def __init__(self, root: Path) -> None:
        self._top = os.path.join(os.path.realpath(root), "")
        self._stays_inside = cache(lambda path: f"{os.path.realpath(path)}/".startswith(self._top))

    def __contains__(self, path: object) -> bool:
        if not isinstance(path, str) or path.startswith(("/", "../")):
            return False
        whole = self._top + path
        try:
            mode = os.lstat(whole).st_mode
        except (OSError, ValueError):
            return False
        if stat.S_ISLNK(mode):
            return os.path.isfile(whole) and self._stays_inside(whole)
        return stat.S_ISREG(mode) and self._stays_inside(whole.rpartition("/")[0])

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)

    @cached_property
    def _listed(self) -> list[str]:
        return list(islice(self._walk(), _MOST_FILES_LISTED))

    def _walk(self) -> Iterator[str]:
        for folder, inner, names in os.walk(self._top):
            inner[:] = sorted(
                name for name in inner if name[0] != "." and name not in DEPENDENCY_FOLDERS
            )
            yield from (os.path.join(folder, name)[len(self._top) :] for name in sorted(names))


class LocalFiles:
    def __init__(self, root: Path, cwd: str, files: Collection[str], report: Path | None) -> None:
        self.root = root
        self.cwd = posixpath.normpath(cwd)
        self.files = frozenset(files) if isinstance(files, Sequence) else files
        self.homes = tuple({os.path.join(home, "") for home in (root, root.resolve())})
        """The root's absolute names, each with a slash at its end."""
        near = self.inside(str(report.parent.resolve() / report.name)) if report else None
        around = [str(folder) for folder in Path(near).parents][:-1] if near else []
        self.starts = list(dict.fromkeys([*around, self.cwd, "."]))
        """The folders that the report may have been made in, the likeliest first."""

    def inside(self, path: str) -> str | None:
        return next((path[len(home) :] for home in self.homes if path.startswith(home)), None)

    def ending_in(self, path: str) -> list[str]:
        return [
            file
            for file in self._by_name.get(posixpath.basename(path), [])
            if file.endswith(f"/{path}")
            and DEPENDENCY_FOLDERS.isdisjoint(file.removesuffix(path).split("/"))
            and file in self.files
        ]

    def in_any_case(self, path: str) -> str | None:
        file = self._by_lower_case.get(path.lower())
        return file if file in self.files else None

    def text(self, file: str) -> str:
        try:
            return (self.root / file).read_text("utf-8-sig", "replace")
        except OSError:
            return ""

    @cached_property
    def modules(self) -> dict[str, list[str]]:
        """The folders here, by the import path that a profile calls them, with a final slash."""
        modules = defaultdict(list)
        for manifest in self._by_name.get(MODULE_MANIFEST, []):
            if name := MODULE.search(self.text(manifest)):
                modules[f"{name[1]}/"].append(posixpath.dirname(manifest) or ".")
        return modules

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        counts = Counter(file.lower() for file in self.files)
        return {file.lower(): file for file in self.files if counts[file.lower()] == 1}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for file in self.files:
            names[posixpath.basename(file)].append(file)
        return names
