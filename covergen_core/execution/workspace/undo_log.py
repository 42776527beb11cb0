"""Records each edit of a live tree before it is made, so that any later start can undo it."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import stat
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution import files
from covergen_core.execution.state import StateDir

log = logging.getLogger(__name__)

FOLDER = "in-place"
"""In the state folder. It is locked while a run works in place, and removed afterwards."""
_FILE = f"{FOLDER}/edits.json"


@dataclass(frozen=True)
class _Edit:
    original: bytes | None
    ours: tuple[str, ...]
    """Hashes of what we wrote last and are about to write: a kill may leave either."""


class EditJournal:
    def __init__(self, root: Path, state: StateDir) -> None:
        self._root, self._state = root, state
        self._edits: dict[str, _Edit] = {}
        self._folders: list[str] = []
        self._modes: dict[str, int] = {}

    def record(self, path: str, current: bytes | None, new: bytes | None) -> None:
        known = self._edits.get(path)
        # Bytes that we did not write are the user's, and so are the ones to bring back.
        original = known.original if known and _hash(current) in known.ours else current
        self._edits[path] = _Edit(original, (_hash(current), _hash(new)))
        if new is None and original is not None:
            self._modes[path] = stat.S_IMODE((self._root / path).stat().st_mode)
        parents = map(str, Path(path).parents)
        self._folders += [name for name in parents if not (self._root / name).exists()]
        edits = {
            name: [None if edit.original is None else b64encode(edit.original).decode(), edit.ours]
            for name, edit in self._edits.items()
        }
        stored = {"version": 1, "edits": edits, "folders": self._folders, "modes": self._modes}
        self._state.write(_FILE, json.dumps(stored))

    def load(self) -> None:
        if (data := self._state.read(_FILE)) is None:
            return
        try:
            stored = json.loads(data)
            if stored["version"] != 1:
                raise ValueError("it is from another version of covergen")
            for path, (original, ours) in stored["edits"].items():
                content = None if original is None else b64decode(original, validate=True)
                self._edits[path] = _Edit(content, tuple(ours))
            self._folders = [str(name) for name in stored["folders"]]
            self._modes = {path: int(mode) for path, mode in stored.get("modes", {}).items()}
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise CovergenError(
                f"An earlier run edited files in place, and its journal is unreadable ({error}).",
                f"Look for planted bugs with `git diff`, then delete {self._state.path / _FILE}.",
            ) from error

    def undo(self) -> list[str]:
        """Bring back the user's bytes, and name the files that needed it."""
        undone = [path for path, edit in self._edits.items() if self._undo(path, edit)]
        for name in sorted(self._folders, reverse=True):
            with suppress(OSError, CovergenError):
                files.inside(self._root, name).rmdir()
        self._edits, self._folders = {}, []
        files.remove(self._state.path / _FILE)
        return undone

    def _undo(self, path: str, edit: _Edit) -> bool:
        file = files.inside(self._root, path)
        current = files.read_if_present(file)
        if current == edit.original:
            return False
        if _hash(current) not in edit.ours:
            if edit.original is not None:
                kept = self._state.write(
                    f"rescued/{_hash(edit.original)[:8]}/{path}", edit.original
                )
                log.warning(
                    "%s was edited while covergen had changed it, so it may hold a planted bug "
                    "or a candidate. Compare it with %s.",
                    *(path, kept),
                )
            return False
        if edit.original is None:
            file.unlink()
        else:
            files.write_atomically(file, edit.original)
            if current is None and path in self._modes:
                file.chmod(self._modes[path])
        return True


def repair(root: Path, state: StateDir) -> None:
    """Undo the edits of an in-place run that was killed."""
    folder = state.path / FOLDER
    if not folder.is_dir() or folder.is_symlink():
        return
    with files.explained(f"repair {root} after an interrupted in-place run"):
        if (lock := files.try_lock(folder)) is None:
            raise busy(root)
        try:
            journal = EditJournal(root, state)
            journal.load()
            if undone := journal.undo():
                log.warning("Put back after an interrupted run: %s", ", ".join(undone))
            with suppress(OSError):  # a container may have left files of another user's
                files.remove(folder)
        finally:
            os.close(lock)


def is_pending(state: StateDir) -> bool:
    return os.path.lexists(state.path / _FILE)


def busy(root: Path) -> CovergenError:
    return CovergenError(
        f"Another covergen run is planting bugs in {root}, which it uses in place.",
        "Wait for it to end, or stop it, then run again.",
    )


def _hash(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()
