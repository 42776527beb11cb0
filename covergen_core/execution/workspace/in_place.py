"""The working copy of `workspace: in-place`: the user's own tree, which must come back whole."""

from __future__ import annotations

import hashlib
import logging
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from covergen_core.execution import files
from covergen_core.execution.state import StateDir
from covergen_core.execution.workspace import undo_log
from covergen_core.execution.workspace.copy_tree import copy_tree
from covergen_core.execution.workspace.file_tree import NameMatcher, Tree
from covergen_core.execution.workspace.working_copy import Stamp, WorkingCopy

log = logging.getLogger(__name__)


@contextmanager
def claimed(root: Path, state: StateDir) -> Iterator[Path]:
    """A folder in the state folder, which locks the tree against other runs."""
    undo_log.repair(root, state)
    folder = state.create() / undo_log.FOLDER
    folder.mkdir(exist_ok=True)
    if (lock := files.try_lock(folder)) is None:
        raise undo_log.busy(root)
    try:
        yield folder
    finally:
        if not undo_log.is_pending(state):
            files.discard(folder)
        os.close(lock)


class InPlaceCopy(WorkingCopy):
    """What changes between commands is the user's work, and stays. What changes during one is
    litter; in case it was the user's after all, it is saved before it is undone."""

    def __init__(self, tree: Tree, backup: Path, caches: NameMatcher, state: StateDir) -> None:
        copy_tree(tree, backup)
        super().__init__(replace(tree, root=backup), tree.root, caches)
        self._unwatched |= {*tree.left_out, os.path.relpath(state.path, tree.root)}
        self._state = state
        self._journal = undo_log.EditJournal(tree.root, state)
        self._last_seen: dict[str, Stamp] = {}

    def adopt(self) -> None:
        super().adopt()
        self._last_seen = dict(self._stamps)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._accept_edits()
        try:
            yield
        finally:
            self._last_seen = self._look()

    def litter(self) -> list[str]:
        self._accept_edits()
        try:
            return super().litter()
        finally:
            self._last_seen = self._look()

    def close(self) -> None:
        with files.explained(f"put {self.root} back as it was"):
            try:
                self.litter()
            finally:
                for path in self._journal.undo():
                    with suppress(FileNotFoundError):
                        self._make_newer(path)

    def _accept_edits(self) -> None:
        now = self._look()
        for path in now.keys() | self._last_seen.keys():
            if now.get(path) != self._last_seen.get(path):
                self._restamp(path)
                with suppress(OSError):
                    if (data := files.read_if_present(self.root / path)) is not None:
                        self._written[path] = data

    def _restamp(self, path: str) -> None:
        super()._restamp(path)
        if path in self._stamps:
            self._last_seen[path] = self._stamps[path]
        else:
            self._last_seen.pop(path, None)

    def _replace(self, path: str, current: bytes | None, data: bytes | None) -> None:
        self._journal.record(path, current, data)
        if data is None:
            (self.root / path).unlink()
        else:
            files.write_atomically(self.root / path, data)

    def _discard(self, path: str) -> None:
        self._rescue(path)
        file = self.root / path
        with suppress(OSError):
            # A folder may hold what is not watched, so it goes only once it is empty.
            (file.rmdir if file.is_dir() and not file.is_symlink() else file.unlink)()

    def _restore(self, path: str, *, rewrite: bool) -> None:
        was, file = self._stamps[path], self.root / path
        is_file = bool(was) and stat.S_ISREG(was[0]) and not file.is_dir()
        if rewrite and is_file and (data := self._pristine(path)) is not None:
            self._rescue(path)
            self._note_version(path)
            files.write_atomically(file, data)
            file.chmod(stat.S_IMODE(was[0]))
            self._make_newer(path)
            rewrite = False
        super()._restore(path, rewrite=rewrite)

    def _rescue(self, path: str) -> None:
        file = self.root / path
        if not file.is_symlink() and (data := files.read_if_present(file)):
            name = f"rescued/{hashlib.sha256(data).hexdigest()[:8]}/{path}"
            if not (self._state.path / name).exists():
                kept = self._state.write(name, data)
                log.warning("%s changed while tests ran. The change was moved to %s.", path, kept)
