"""The files under test: what covergen puts there, and what commands leave behind."""

from __future__ import annotations

import os
import posixpath
import shutil
import stat
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from covergen_core.api import CovergenError, Enclosure
from covergen_core.execution import files
from covergen_core.execution.workspace.copy_tree import copy_entry, link_target
from covergen_core.execution.workspace.file_tree import NameMatcher, Tree

Stamp = tuple[int, ...]
"""Changes whenever a file does. A folder's is empty."""
_FOLDER: Stamp = ()
_SECOND = 10**9


def stamp(found: os.stat_result) -> Stamp:
    if stat.S_ISDIR(found.st_mode):
        return _FOLDER
    return (found.st_mode, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


class WorkingCopy:
    """A copy of `tree` at `root`. Call `adopt` once it is filled."""

    def __init__(self, tree: Tree, root: Path, caches: NameMatcher) -> None:
        self.root = root
        self._tree, self._caches = tree, caches
        self._held = frozenset((*tree.files, *tree.folders))
        self._unwatched = frozenset(tree.dependencies)
        self._stamps: dict[str, Stamp] = {}
        self._written: dict[str, bytes] = {}
        self._modes: dict[str, int] = {}
        self._made: set[str] = set()
        self._versions: defaultdict[str, set[tuple[int, int]]] = defaultdict(set)
        self._times: dict[str, int] = {}
        self._repository: Path | None = None
        self._repository_stamps: dict[str, Stamp] = {}

    def add_repository(self, repository: Path) -> None:
        """Put a copy of this folder at `.git`, in place of whatever is there."""
        self._repository = repository
        self._discard(".git")
        shutil.copytree(repository, self.root / ".git")
        self._repository_stamps = self._look_at_repository()

    def read(self, path: str) -> bytes | None:
        with suppress(CovergenError):
            return files.read_if_present(files.inside(self.root, path))
        # The project's own links may lead outside it. Those that a command made may not.
        if any(f"{path}/".startswith(f"{link}/") for link in (*self._tree.links, *self._unwatched)):
            return files.read_if_present(self._tree.root / posixpath.normpath(f"/{path}")[1:])
        return files.read_if_present(files.inside(self.root, path))

    def put(self, path: str, data: bytes | None) -> None:
        file = files.inside(self.root, path)
        path = file.relative_to(self.root).as_posix()
        current = files.read_if_present(file)
        if current != data:
            self._note_version(path)
            self._made |= {name for name in _parents(path) if not (self.root / name).is_dir()}
            if data is None:
                self._modes[path] = stat.S_IMODE(file.stat().st_mode)
            self._replace(path, current, data)
            if current is None and path in self._modes:
                file.chmod(self._modes.pop(path))
        if data is None:
            self._written.pop(path, None)
            self._prune(path)
        else:
            self._written[path] = data
            if current != data:
                self._make_newer(path)
        self._restamp(path)

    def adopt(self) -> None:
        """Take the files as they are now for the state to go back to."""
        now = self._look()
        before, self._stamps = self._stamps, now
        for path, found in now.items():
            if before and found and before.get(path) != found and stat.S_ISREG(found[0]):
                self._written[path] = (self.root / path).read_bytes()

    def litter(self) -> list[str]:
        return sorted([*self._litter_in_files(), *self._litter_in_repository()])

    def _litter_in_repository(self) -> list[str]:
        if self._repository is None:
            return []
        before, now = self._repository_stamps, self._look_at_repository()
        changed = {path for path, _ in before.items() ^ now.items()}
        if changed:
            self.add_repository(self._repository)
        # Commands that only read, such as `git status`, rewrite the index.
        return [".git"] if changed - {".git/index"} else []

    def _look_at_repository(self) -> dict[str, Stamp]:
        return (
            {} if (self.root / ".git").is_symlink() else dict(self._walk(str(self.root), ".git/"))
        )

    def _litter_in_files(self) -> list[str]:
        now = self._look()
        if now == self._stamps:
            return []
        changed = [path for path, was in self._stamps.items() if now.get(path) != was]
        created = now.keys() - self._stamps.keys()
        holders = {posixpath.dirname(path) for path in created}
        found = [path for path in created if path not in holders and not self._holds_cache(path)]
        found += [path for path in changed if not self._is_intact(path, now.get(path))]
        for path in sorted(created, reverse=True):
            if not self._holds_cache(path):
                self._discard(path)
        for path in sorted(changed):
            self._restore(path, rewrite=path in found)
        return found

    def around(self, enclosure: Enclosure) -> Enclosure:
        """The sandbox, started where it can see this copy."""
        return enclosure

    def in_use(self) -> AbstractContextManager[None]:
        """Wraps each command. Nothing else changes a copy, so there is nothing to tell apart."""
        return nullcontext()

    def close(self) -> None:
        """A copy goes with its folder."""

    def _replace(self, path: str, current: bytes | None, data: bytes | None) -> None:
        file = self.root / path
        if data is None or file.is_dir():
            files.remove(file)
        if data is not None:
            files.write_atomically(file, data, durable=False)

    def _discard(self, path: str) -> None:
        with suppress(OSError):
            os.chmod((self.root / path).parent, os.stat((self.root / path).parent).st_mode | 0o700)
        files.remove(self.root / path)

    def _restore(self, path: str, *, rewrite: bool) -> None:
        file, was = self.root / path, self._stamps[path]
        if rewrite:
            self._note_version(path)
            self._discard(path)
            if was == _FOLDER:
                file.mkdir()
            else:
                self._refill(path, stat.S_IMODE(was[0]))
        self._restamp(path)

    def _refill(self, path: str, mode: int) -> None:
        with suppress(FileNotFoundError):
            if path in self._written:
                (self.root / path).write_bytes(self._written[path])
            else:
                copy_entry(self._tree, path, self.root)
            if not (self.root / path).is_symlink():
                (self.root / path).chmod(mode)
                self._make_newer(path)

    def _is_intact(self, path: str, now: Stamp | None) -> bool:
        """Whether a file was only touched, or written again as it was."""
        was = self._stamps[path]
        if not now or not was or now[0] != was[0] or now[2] != was[2]:
            return False
        with suppress(OSError):
            if stat.S_ISLNK(now[0]):
                return os.readlink(self.root / path) == link_target(self._tree.root, path)
            return (self.root / path).read_bytes() == self._pristine(path)
        return False

    def _pristine(self, path: str) -> bytes | None:
        if path in self._written:
            return self._written[path]
        return files.read_if_present(self._tree.root / path)

    def _holds_cache(self, path: str) -> bool:
        """Whether this is a folder that was made only to hold a cache."""
        file = self.root / path
        if file.is_symlink() or not file.is_dir():
            return False
        names = (f"{path}/{name}" for name in os.listdir(file))
        return any(name in self._caches or self._holds_cache(name) for name in names)

    def _look(self) -> dict[str, Stamp]:
        return dict(self._walk(str(self.root), ""))

    def _walk(self, top: str, start: str) -> Iterator[tuple[str, Stamp]]:
        pending = [start]
        while pending:
            prefix = pending.pop()
            for entry in self._entries(f"{top}/{prefix}"):
                path = prefix + entry.name
                if path not in self._held and not self._is_watched(path):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{path}/")
                    yield path, _FOLDER
                else:
                    with suppress(OSError):
                        yield path, stamp(entry.stat(follow_symlinks=False))

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        with suppress(OSError):
            if not os.access(folder, os.R_OK | os.X_OK):
                os.chmod(folder, 0o755)
            return list(os.scandir(folder))
        return []

    def _is_watched(self, path: str) -> bool:
        if self._repository and path.partition("/")[0] == ".git":
            return path != ".git"  # It is looked at by itself, since it is restored as a whole.
        return path in self._stamps or not (path in self._unwatched or path in self._caches)

    def _restamp(self, path: str) -> None:
        for name in (path, *_parents(path)):
            try:
                self._stamps[name] = stamp(os.lstat(self.root / name))
            except (FileNotFoundError, NotADirectoryError):
                self._stamps.pop(name, None)

    def _prune(self, path: str) -> None:
        for name in _parents(path):
            if name in self._made:
                with suppress(OSError):
                    (self.root / name).rmdir()

    def _note_version(self, path: str) -> None:
        with suppress(OSError):
            found = os.lstat(self.root / path)
            self._versions[path].add((found.st_mtime_ns // _SECOND, found.st_size))
            self._times[path] = max(found.st_mtime_ns, self._times.get(path, 0))

    def _make_newer(self, path: str) -> None:
        """Some caches know a file only by its size and its time in whole seconds."""
        size = (self.root / path).stat().st_size
        moment = max(time.time_ns(), self._times.get(path, 0) + 10**6)
        while (moment // _SECOND, size) in self._versions[path]:
            moment += _SECOND - moment % _SECOND
        with suppress(PermissionError):
            os.utime(self.root / path, ns=(moment, moment))
        self._note_version(path)


def _parents(path: str) -> Iterator[str]:
    while path := posixpath.dirname(path):
        yield path
