"""File operations that stay inside a folder, and leave no half-written file."""

from __future__ import annotations

import errno
import fcntl
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from covergen_core.api import CovergenError

TEMPORARY = ".covergen-tmp-"
_LINK_HOPS = 40
_NEARLY_NOTHING = 256 * 1024


def inside(root: Path, path: str) -> Path:
    """The file that `path` names once links are followed. Raises unless it lies under `root`."""
    parts = None if "\0" in path or os.path.isabs(path) else _follow(root, path)
    if not parts or ".git" in map(str.lower, parts):
        raise CovergenError(
            f"{path!r} leads outside the project's files, so covergen will not touch it.",
            "Check `spec_template`, and any symbolic link on that path.",
        )
    return root.joinpath(*parts)


def _follow(root: Path, path: str) -> list[str] | None:
    """Like `realpath`, but it leaves `root` as it is, which may lead into another namespace."""
    parts: list[str] = []
    pending, hops = list(Path(path).parts), 0
    while pending:
        part = pending.pop(0)
        if part == "..":
            if not parts:
                return None
            parts.pop()
        elif os.path.islink(link := root.joinpath(*parts, part)):
            target = Path(os.readlink(link))
            if target.is_absolute():
                target = Path(os.path.relpath(os.path.realpath(target), os.path.realpath(root)))
                parts = []
            if (hops := hops + 1) > _LINK_HOPS:
                return None
            pending[:0] = target.parts
        else:
            parts.append(part)
    return parts


def read_if_present(file: Path) -> bytes | None:
    try:
        # Reading a named pipe would never end.
        return file.read_bytes() if stat.S_ISREG(file.stat().st_mode) else None
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_atomically(
    file: Path, data: bytes, *, durable: bool = True, unless: Callable[[], bool] = lambda: False
) -> bool:
    """Replace `file`, keeping its mode and owner. `unless` may call it off at the last moment."""
    file.parent.mkdir(parents=True, exist_ok=True)
    temporary = file.with_name(TEMPORARY + os.urandom(6).hex())
    descriptor, named = _open_unnamed(temporary)
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(data)
        with suppress(FileNotFoundError, PermissionError):
            before = file.stat()
            os.fchmod(descriptor, stat.S_IMODE(before.st_mode))
            os.fchown(descriptor, before.st_uid, before.st_gid)
        if durable:
            os.fsync(descriptor)
        if unless():
            return False
        if not named:
            # Giving a descriptor makes Python call linkat, which alone follows this link.
            os.link(f"/proc/self/fd/{descriptor}", temporary, src_dir_fd=descriptor)
        os.replace(temporary, file)
        return True
    finally:
        with suppress(OSError):
            temporary.unlink()
        os.close(descriptor)


def _open_unnamed(temporary: Path) -> tuple[int, bool]:
    """Where it can, a file with no name until it is whole, so that a kill leaves nothing."""
    if sys.platform == "linux" and os.path.isdir("/proc/self/fd"):
        with suppress(OSError):
            return os.open(temporary.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), False
    return os.open(temporary, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666), True


def try_lock(path: str | Path) -> int | None:
    """A descriptor that locks a file or folder until it is closed. None if another has it."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    except OSError:
        pass  # a file system with no locks
    return descriptor


def remove_if_abandoned(path: str | Path) -> None:
    """Remove what its maker locked, once that process is gone."""
    with suppress(OSError):
        if (descriptor := try_lock(path)) is not None:
            try:
                remove(path)
            finally:
                os.close(descriptor)


def remove(path: str | Path) -> None:
    """Remove whatever is there, read-only folders too, and follow no link."""
    try:
        is_folder = stat.S_ISDIR(os.lstat(path).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return
    if not is_folder:
        os.unlink(path)
        return
    shutil.rmtree(path, ignore_errors=True)
    if os.path.lexists(path):
        empty(path)
        os.rmdir(path)


def empty(folder: str | Path) -> None:
    """Leave an empty folder at this path: the same one, since it may be mounted somewhere."""
    if os.path.islink(folder) or not os.path.isdir(folder):
        remove(folder)
        os.makedirs(folder)
    mode = stat.S_IMODE(os.stat(folder).st_mode)
    if mode & stat.S_IRWXU != stat.S_IRWXU:
        os.chmod(folder, mode | stat.S_IRWXU)
    for name in os.listdir(folder):
        remove(os.path.join(folder, name))


@contextmanager
def explained(action: str) -> Iterator[None]:
    """Turn a failure of the file system into advice. `action` follows "Cannot"."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = "Free some disk space" if full else "Check the path and its permissions"
        where = f" ({error.filename})" if error.filename else ""
        raise CovergenError(
            f"Cannot {action}: {error.strerror or error}{where}.", f"{fix}, then run again."
        ) from error


def require_space(*folders: Path) -> None:
    """A command that failed on a full disk says nothing about the test that it ran."""
    for folder in folders:
        with suppress(OSError):
            usage = shutil.disk_usage(folder)
            if usage.total and usage.free < _NEARLY_NOTHING:
                raise CovergenError(
                    f"The disk that holds {folder} is full.",
                    "Free some space, or point TMPDIR and XDG_CACHE_HOME at another disk.",
                )


def discard(path: Path) -> None:
    """Remove a folder of our own if we can. The next run clears what stays."""
    with suppress(OSError):
        remove(path)
