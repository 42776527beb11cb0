"""The folders in which covergen keeps things: per repo, per user and per run."""

from __future__ import annotations

import fcntl
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution import files


class StateDir:
    """A repo's caches, journals and reports. The folder appears with the first write."""

    def __init__(self, root: Path, state_dir: str) -> None:
        self._root = root
        self._name = state_dir
        self.path = root / state_dir

    def write(self, name: str, data: bytes | str) -> Path:
        content = data.encode("utf-8", "surrogateescape") if isinstance(data, str) else data
        with files.explained(f"write {self.path / name}"):
            file = files.inside(self.create(), name)
            files.write_atomically(file, content)
        return file

    def read(self, name: str) -> bytes | None:
        try:
            return files.read_if_present(self.path / name)
        except OSError:
            return None

    def create(self) -> Path:
        chosen_outside = os.path.isabs(self._name) or ".." in Path(self._name).parts
        if not chosen_outside:
            files.inside(self._root, self._name)
        if not os.path.lexists(self.path / ".gitignore"):
            files.write_atomically(self.path / ".gitignore", b"*\n")
        return self.path

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other writing runs off the repo. The lock is on its folder, and dies with us."""
        with files.explained(f"lock {self._root}"):
            descriptor = files.try_lock(self._root)
        if descriptor is None:
            raise CovergenError(
                f"Another covergen run is working on {self._root}.",
                "Wait for it to end, or stop it, then run again.",
            )
        try:
            for leftover in self.path.glob(f"{files.TEMPORARY}*"):
                files.remove_if_abandoned(leftover)
            yield
        finally:
            os.close(descriptor)


def user_cache() -> Path:
    """A lasting folder of this user's, outside any repo."""
    with suppress(OSError, RuntimeError):
        named = Path(os.environ.get("XDG_CACHE_HOME", ""))
        folder = (named if named.is_absolute() else Path.home() / ".cache") / "covergen"
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder.resolve()
    with files.explained("make a cache folder"):
        return _private(Path(tempfile.gettempdir(), f"covergen-cache-{os.getuid()}"))


@contextmanager
def run_folder(root: Path, *, short: bool = False) -> Iterator[Path]:
    """Holds one run's workspaces, away from `root`. Making one clears those of dead runs.

    For a `short` path, the user's TMPDIR is the last choice.
    """
    base = _private(_temporary_folder(root, short) / f"covergen-{os.getuid()}")
    turn = os.open(base, os.O_RDONLY)
    try:
        # Nobody may see the new folder before it is locked.
        with suppress(OSError):
            fcntl.flock(turn, fcntl.LOCK_EX)
        others = list(base.iterdir())
        folder = Path(tempfile.mkdtemp(prefix="r", dir=base))
        lock = files.try_lock(folder)
    finally:
        os.close(turn)
    try:
        # Under another covergen's sandbox, that run's folder shows here without its lock.
        ours = (Path(tempfile.gettempdir()), Path(os.environ.get("HOME", "/")))
        for other in others:
            if not any(each.is_relative_to(other) for each in ours):
                files.remove_if_abandoned(other)
        yield folder
    finally:
        files.discard(folder)
        if lock is not None:
            os.close(lock)


def _temporary_folder(root: Path, short: bool) -> Path:
    names = (tempfile.gettempdir(), "/tmp", "/var/tmp")
    for name in sorted(names, key=len) if short else names:
        folder = Path(name).resolve()
        if not folder.is_relative_to(root.resolve()) and os.access(folder, os.W_OK):
            return folder
    return user_cache()


def _private(folder: Path) -> Path:
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode):
        raise CovergenError(
            f"{folder} is not a folder of yours.", "Remove it, or point TMPDIR somewhere else."
        )
    return folder.resolve()
