"""Decides which of a project's files a workspace holds."""

from __future__ import annotations

import filecmp
import fnmatch
import os
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import MappingProxyType

from covergen_core.api import CovergenError, Runner
from covergen_core.config.globs import matches
from covergen_core.execution.environment.secrets import SAMPLE_ENDINGS, is_secret_file
from covergen_core.execution.files import TEMPORARY, remove_if_abandoned
from covergen_core.execution.git import git, ignored_among, is_repository, require_readable
from covergen_core.execution.state import StateDir
from covergen_core.execution.workspace.fingerprint import TreeDigest
from covergen_core.execution.workspace.undo_log import repair

_VERSION_CONTROL = (".git", ".hg", ".svn", ".jj")
_MADE_BY_TOOLS = (".cache", ".*_cache", ".DS_Store")


class NameMatcher:
    """Matches the end of a path against patterns such as `*.log` or `vendor/bundle`."""

    def __init__(self, patterns: Iterable[str]) -> None:
        cleaned = [pattern.strip("/").removeprefix("**/") for pattern in patterns]
        self._name = _any_of(pattern for pattern in cleaned if "/" not in pattern)
        self._tail = _any_of(f"*/{pattern}" for pattern in cleaned if "/" in pattern)

    def __contains__(self, path: object) -> bool:
        assert isinstance(path, str)
        return bool(self._name.match(path.rpartition("/")[2]) or self._tail.match(f"/{path}"))


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")


def cache_names(runners: Iterable[Runner]) -> NameMatcher:
    return NameMatcher([*_MADE_BY_TOOLS, *(name for runner in runners for name in runner.caches)])


@dataclass(frozen=True, kw_only=True)
class Tree:
    """A project's files. Paths are POSIX, from the root."""

    root: Path
    files: tuple[str, ...]
    ignored: frozenset[str]
    """Those of `files` that git ignores."""
    dependencies: tuple[str, ...]
    folders: tuple[str, ...]
    """The folders that a workspace holds, empty ones too, each after its parent."""
    links: frozenset[str]
    """Those of `files` that are symbolic links."""
    left_out: tuple[str, ...]
    """Every other file, and the tops of the folders that were not entered."""
    caches: NameMatcher

    def fingerprint(self, overrides: Mapping[str, bytes | None] = MappingProxyType({})) -> str:
        """Changes with any file's content or any installed package. Files are read once."""
        return self._digest.with_overrides(overrides)

    def digest(self, path: str, overrides: Mapping[str, bytes | None]) -> str | None:
        """Of one file's content. None if it is absent."""
        return self._digest.digest(path, overrides)

    @cached_property
    def _digest(self) -> TreeDigest:
        return TreeDigest(self.root, self.files, self.dependencies, self.caches)


def scan(
    root: Path,
    *,
    cwd: str,
    runner: Runner,
    all_runners: Sequence[Runner],
    extensions: Sequence[str],
    copy_ignored: Sequence[str],
    state_dir: str,
    other_cwds: Sequence[str] = (),
) -> Tree:
    """List the tree for these packages, after undoing whatever a killed run left in it."""
    if not root.is_dir():
        raise CovergenError(f"{root} is not a folder.", "Check `root` in the config, or --root.")
    state = StateDir(root, state_dir)
    repair(root, state)
    cwds = (cwd, *other_cwds)
    walk = _Walk(root, cwds, runner, all_runners, tuple(extensions), copy_ignored, state.path)
    view = _GitView.of(root, "")
    walk.enter("", view, ignored=False, only_named=False)
    if view == _GitView():
        # In a copy with no repository, these may have been tracked, so the suite still gets them.
        walk.ignored += ignored_among(root, walk.files)
    hidden, top = {*walk.ignored, *walk.left_out}, os.path.realpath(root)
    # A link shows its target, so it is as private as that is.
    shown = (p for p in walk.links if os.path.relpath(os.path.realpath(root / p), top) in hidden)
    return Tree(
        root=root,
        files=tuple(sorted(walk.files)),
        ignored=frozenset([*walk.ignored, *shown]),
        dependencies=tuple(sorted(walk.dependencies)),
        folders=tuple(sorted(walk.folders)),
        links=frozenset(walk.links),
        left_out=tuple(sorted(walk.left_out)),
        caches=walk.any_caches,
    )


@dataclass(frozen=True)
class _GitView:
    """What one repository says of the paths under a folder."""

    tracked: frozenset[str] = frozenset()
    """Files, and the folders above them."""
    ignored: frozenset[str] = frozenset()

    @classmethod
    def of(cls, root: Path, prefix: str) -> _GitView:
        def listed(*options: str) -> set[str]:
            names = git(root / prefix, "ls-files", "-z", *options).split("\0")
            return {prefix + name.rstrip("/") for name in names if name}

        try:
            tracked = listed("--cached")
            ignored = listed("--others", "--ignored", "--exclude-standard", "--directory")
        except CovergenError:
            require_readable(root / prefix)
            if is_repository(root / prefix):
                raise
            return cls()
        if f"{prefix}." in ignored:
            return cls()  # an outer repository ignores all of it, which says nothing of its parts
        level = tracked
        while level := {path.rpartition("/")[0] for path in level} - {""}:
            tracked |= level
        return cls(frozenset(tracked), frozenset(ignored))


class _Installed:
    """Recognises dependency folders by name, or by a file in them (`*/marker`)."""

    def __init__(self, runners: Iterable[Runner]) -> None:
        patterns = {pattern for runner in runners for pattern in runner.dependencies}
        self._names = NameMatcher(pattern for pattern in patterns if not pattern.startswith("*/"))
        self._markers = [pattern[2:] for pattern in patterns if pattern.startswith("*/")]

    def holds(self, path: str, folder: str) -> bool:
        marked = (os.path.lexists(f"{folder}/{marker}") for marker in self._markers)
        return path in self._names or any(marked)


class _Walk:
    def __init__(
        self,
        root: Path,
        cwds: Sequence[str],
        runner: Runner,
        all_runners: Sequence[Runner],
        extensions: tuple[str, ...],
        copy_ignored: Sequence[str],
        state: Path,
    ) -> None:
        self._root, self._extensions, self._carried = root, extensions, runner.carried
        self._tops = {"", *map(posixpath.normpath, cwds)}
        self._state = os.path.relpath(state, root)
        # A plain folder name asks for all that is in it.
        self._asked = [g for glob in copy_ignored for g in (glob, f"{glob.rstrip('/')}/**")]
        self._own_installed = _Installed([runner])
        self._any_installed = _Installed([runner, *all_runners])
        self._own_caches = cache_names([runner])
        self.any_caches = cache_names([runner, *all_runners])
        self.files: list[str] = []
        self.ignored: list[str] = []
        self.dependencies: list[str] = []
        self.folders: list[str] = []
        self.links: list[str] = []
        self.left_out: list[str] = []

    def enter(self, prefix: str, view: _GitView, *, ignored: bool, only_named: bool) -> None:
        """With `only_named`, a file comes along only if a glob asks for it."""
        try:
            entries = list(os.scandir(self._root / prefix))
        except OSError:
            return
        if prefix and any(entry.name == ".git" for entry in entries):
            only_named = only_named or ignored
            if not (ignored or _points_nowhere(self._root / prefix / ".git")):
                view = _GitView.of(self._root, prefix)
        for entry in entries:
            path = prefix + entry.name
            is_ignored = ignored or path in view.ignored
            if entry.name.startswith(TEMPORARY):
                remove_if_abandoned(entry.path)
            elif entry.name in _VERSION_CONTROL or path == self._state:
                self.left_out.append(path)
            elif _is_folder(entry) and self._is_dependency(path, entry, view):
                self.dependencies.append(path)
            elif entry.is_dir(follow_symlinks=False):
                self._folder(path, view, is_ignored, only_named)
            elif self._holds(path, entry, view, is_ignored, only_named):
                self.files.append(path)
                if is_ignored:
                    self.ignored.append(path)
                if entry.is_symlink():
                    self.links.append(path)
            else:
                self.left_out.append(path)

    def _folder(self, path: str, view: _GitView, ignored: bool, only_named: bool) -> None:
        only_named = only_named or (path not in view.tracked and self._is_cache(path, ignored))
        if only_named and not self._is_named_within(path):
            self.left_out.append(path)
            return
        held, left_out = len(self.files) + len(self.dependencies), len(self.left_out)
        folders = len(self.folders)
        self.enter(f"{path}/", view, ignored=ignored, only_named=only_named)
        if ignored and held == len(self.files) + len(self.dependencies):
            # A suite may count on `log/` or `tmp/` being there, though not on what they hold.
            self.left_out[left_out:] = _children(
                path, self.left_out[left_out:], self.folders[folders:]
            )
            del self.folders[folders:]
        self.folders.append(path)

    def _is_dependency(self, path: str, entry: os.DirEntry[str], view: _GitView) -> bool:
        kinds = self._own_installed if path in view.tracked else self._any_installed
        return kinds.holds(path, entry.path)

    def _is_cache(self, path: str, ignored: bool) -> bool:
        if os.path.exists(f"{self._root}/{path}/CACHEDIR.TAG"):
            return True
        if ignored:
            return path in self.any_caches
        # Where git does not say so, a deep folder named `build` or `target` may well be code.
        parent, _, name = path.rpartition("/")
        if name.startswith((".", "__")):
            return path in self.any_caches
        return parent in self._tops and path in self._own_caches

    def _is_named_within(self, folder: str) -> bool:
        starts = (re.split(r"[*?{]", glob)[0] for glob in (*self._asked, *self._carried))
        return any(start.startswith(f"{folder}/") for start in starts) or matches(
            folder, self._asked
        )

    def _holds(
        self, path: str, entry: os.DirEntry[str], view: _GitView, ignored: bool, only_named: bool
    ) -> bool:
        if not (entry.is_file(follow_symlinks=False) or entry.is_symlink()):
            return False
        if path in view.tracked or (self._asked and matches(path, self._asked)):
            return True
        if is_secret_file(entry.name, ignored=ignored):
            return self._is_copy_of_a_sample(path, view)
        if self._carried and matches(path, self._carried):
            return True
        if only_named or path in self._own_caches:
            return False
        return not ignored or path.endswith(self._extensions)

    def _is_copy_of_a_sample(self, path: str, view: _GitView) -> bool:
        """Many projects ask for `cp .env.example .env`. What git holds already is no secret."""
        samples = view.tracked & {f"{path}.{end}" for end in SAMPLE_ENDINGS}
        with suppress(OSError):
            return any(filecmp.cmp(self._root / path, self._root / s, False) for s in samples)
        return False


def _points_nowhere(link: Path) -> bool:
    """A copied submodule keeps its `.git` file, and is a plain folder of the outer repository."""
    with suppress(OSError):
        target = os.fsdecode(link.read_bytes()).removeprefix("gitdir:").strip()
        return not (link.parent / target).is_dir()
    return False


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a loop of links
        return False


def _children(folder: str, *groups: list[str]) -> list[str]:
    return [path for group in groups for path in group if path.rpartition("/")[0] == folder]
