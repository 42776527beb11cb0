"""Decides whether a fork of this process is as good as a new process that got this far."""

from __future__ import annotations

import os
import random
import stat
import sys
import tempfile
import threading
import warnings
from contextlib import suppress
from typing import Any

from .job import JOB
from .links import Link

_WRITING = os.O_WRONLY | os.O_RDWR
_CHANGES = {"os.mkdir", "os.remove", "os.rename", "os.symlink", "os.link", "sqlite3.connect"}
_PYTESTS_OWN = ("pytest-of-", "pytest-cache")
_HARMLESS = ("/dev/", "/.hypothesis", ":memory:", "mode=memory")


class Watch:
    """Notes the project's files that were read, and whether anything outside memory changed."""

    def __init__(self) -> None:
        self._recording = False
        self._opened: set[str] = set()
        self._read: dict[str, object] = {}
        self._written: set[str] = set()
        self._known_files: set[tuple[int, int]] = set()
        self._unseeded: Any = None
        self._seeded: Any = None

    def install(self) -> None:
        tempfile.gettempdir()  # It writes a file to find out, the first time.
        self._known_files = {(info.st_dev, info.st_ino) for info in _open_files().values()}
        self._unseeded = random.getstate()
        sys.addaudithook(self._audit)

    def pause(self) -> None:
        self._recording = False
        self._read.update({path: _stamp(path) for path in self._opened if JOB.relative(path)})
        self._opened.clear()
        # A fork seeds `random` anew, which is right unless the project has chosen a seed.
        if random.getstate() != self._unseeded:
            self._seeded = random.getstate()

    def resume(self, recording: bool) -> None:
        self._read.clear()  # The earlier stage goes on checking its own.
        self._unseeded = random.getstate()
        if self._seeded:
            random.setstate(self._seeded)
        for log in _log_files():  # The last run's files are gone, and a new process would open it.
            os.makedirs(os.path.dirname(log.baseFilename), exist_ok=True)
            log.setStream(log._open()).close()
        self._recording = recording

    def is_current(self) -> bool:
        return all(_stamp(path) == stamp for path, stamp in self._read.items())

    def is_shareable(self, link: Link) -> bool:
        """Forks would share open files and sockets, lose threads, and find written files gone."""
        self._recording = False
        logs = _log_files()
        reopened = (link.incoming, link.outgoing, *(log.stream.fileno() for log in logs))
        return (
            all(
                any(f"{log.baseFilename}/".startswith(f"{path}/") for log in logs)
                for path in self._written
            )
            and not _has_threads()
            and all(
                descriptor in reopened
                or (info.st_dev, info.st_ino) in self._known_files
                or stat.S_ISCHR(info.st_mode)
                or (stat.S_ISREG(info.st_mode) and info.st_nlink == 0 and info.st_size == 0)
                for descriptor, info in _open_files().items()
            )
        )

    def _audit(self, event: str, details: tuple[Any, ...]) -> None:
        if not self._recording or (event != "open" and event not in _CHANGES):
            return
        if not isinstance(details[0], (str, bytes, os.PathLike)):
            return
        path = os.fsdecode(details[0])
        if event == "open" and not details[2] & _WRITING:
            if "-packages/" not in path and not path.startswith(JOB.cache):
                self._opened.add(os.path.abspath(path))
        elif not _is_harmless(path):
            self._written.add(os.path.abspath(path))


def conftests() -> set[str]:
    """The files that decide what pytest loads before it collects the selected specs."""
    found = set()
    for folder, _ in JOB.selection:
        while folder:
            folder = os.path.dirname(folder)
            if os.path.exists(JOB.path(os.path.join(folder, "conftest.py"))):
                found.add(folder)
    return found


def home_entries() -> set[str]:
    """What earlier runs left where a spec might look as it is imported."""
    found: set[str] = set()
    for folder in (os.path.expanduser("~"), tempfile.gettempdir()):
        with suppress(OSError):
            found.update(name for name in os.listdir(folder) if not name.startswith(_PYTESTS_OWN))
    return found


def _log_files() -> list[Any]:
    """The open file handlers. Many applications make one as they are imported."""
    logging: Any = sys.modules.get("logging")
    handlers = [ref() for ref in logging._handlerList] if logging else []
    files = [each for each in handlers if isinstance(each, logging.FileHandler) and each.stream]
    return [each for each in files if each.baseFilename != os.devnull]


def _is_harmless(path: str) -> bool:
    ours = (JOB.cache, os.path.dirname(JOB.sources), JOB.out, "file:coverage")
    # Opening a folder makes a file with no name; making one that is there does nothing.
    return path.startswith(ours) or any(p in path for p in _HARMLESS) or os.path.isdir(path)


def _stamp(path: str) -> object:
    try:
        info = os.stat(path)
        with open(path, "rb") as stream:
            # Two writes can fall within one tick of the file system's clock.
            return stream.read() if info.st_size < 1 << 20 else (info.st_size, info.st_ctime_ns)
    except OSError:
        return None


def _open_files() -> dict[int, os.stat_result]:
    found = {}
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        with suppress(OSError):
            found[descriptor] = os.fstat(descriptor)
    return found


def _has_threads() -> bool:
    if threading.active_count() > 1:
        return True
    if len(os.listdir("/proc/self/task")) == 1:
        return False
    # A library that is safe to fork, such as OpenBLAS, ends its threads when one happens.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pid = os.fork()
    if pid == 0:
        os._exit(0)
    os.waitpid(pid, 0)
    return len(os.listdir("/proc/self/task")) > 1


WATCH = Watch()
