"""Stops a call before it reaches outside its folder: to files, processes, the network or facts
about this machine.

It keeps honest code from doing harm, wherever that code lives. Hostile code is the sandbox's job.
"""

from __future__ import annotations

import functools
import grp
import inspect
import os
import pathlib
import pwd
import random
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

from .folder import Folder

_SPARE_MEMORY = 256 * 2**20
_CHANGES = (
    *("socket.connect", "socket.bind", "socket.send", "subprocess.", "shutil."),
    *("socket.getaddrinfo", "socket.gethostby", "socket.getnameinfo"),
    *("os.system", "os.exec", "os.fork", "os.spawn", "os.posix_spawn", "os.kill", "os.remove"),
    *("os.rename", "os.rmdir", "os.mkdir", "os.ch", "os.link", "os.symlink", "os.truncate"),
    *("os.utime", "pty.", "webbrowser.", "sqlite3.connect", "builtins.input", "syslog."),
)
_READS = ("open", "os.", "socket.", "glob.", "tempfile.", "ctypes.", "mmap.", "fcntl.", "signal.")
_UNAUDITED = (
    *("stat", "lstat", "access", "readlink", "getcwd", "getpid", "getuid", "geteuid", "getlogin"),
    *("uname", "cpu_count", "urandom", "get_terminal_size", "umask", "mkfifo", "_exit", "abort"),
)
_ON_PATHS = {
    **dict.fromkeys(("getcwd", "glob.glob", "glob.glob/2", "os.walk"), 0),
    **dict.fromkeys(("open", "stat", "lstat", "access", "os.listdir", "os.scandir"), 1),
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.utime", "shutil.rmtree"), 1),
    **dict.fromkeys(("os.rename", "shutil.copyfile", "shutil.move"), 2),
}
"""What is allowed in the call's own folder, and how many of its arguments are paths."""
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_TEMPORARY = ("/tempfile.py", "/multiprocessing/heap.py")
_LIBRARY = os.path.dirname(os.__file__)
_GETTEXT = os.path.join(_LIBRARY, "gettext.py")


class Stopped(BaseException):
    """`except Exception` does not swallow this."""


class Guard:
    def __init__(self) -> None:
        self.stopped: str | None = None
        """Why the latest call was stopped, even if the code then caught the error."""
        self.folder: Folder | None = None
        self.allowed = ""
        self._calling = self._loading = False
        sys.addaudithook(self._audit)
        for name in _UNAUDITED:
            self._watch(os, name)
            self._watch(getattr(pathlib, "_NormalAccessor", None), name)  # Up to Python 3.10.
        for owner, name in ((pwd, "getpwuid"), (pwd, "getpwnam"), (grp, "getgrgid")):
            self._watch(owner, name)
        self._watch(grp, "getgrnam")
        self._watch(time, "sleep")
        self._watch(threading.Thread, "start")  # It could outlive the call, and so the guard.
        self._watch(random, "_urandom")
        self._watch(type(os.environ), "__getitem__")
        signal.signal(signal.SIGPROF, self._out_of_time)

    @contextmanager
    def loading(self) -> Iterator[None]:
        """An import may read, but a script that sets to work when imported is stopped."""
        self._loading = True
        try:
            yield
        finally:
            self._loading = False

    @contextmanager
    def calling(self, seconds: float) -> Iterator[None]:
        self.stopped, self._calling = None, True
        signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
        try:
            yield
        finally:
            self._calling = False
            signal.setitimer(signal.ITIMER_PROF, 0)

    def stop(self, reason: str) -> None:
        self.stopped = reason
        raise Stopped(reason)

    def stop_call(self, reason: str) -> None:
        if self._calling:
            self.stop(reason)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not (self._calling or self._loading):
            return
        if event.startswith(_CHANGES) or (event == "open" and arguments[2] & _WRITING):
            is_temporary = self._loading and any(file.endswith(_TEMPORARY) for file in _files())
            is_discarded = event == "open" and arguments[0] == os.devnull
            if not (is_temporary or is_discarded or _a_dependency_is_loading()):
                self._check(event, arguments, writes=True)
        elif self._calling and event.startswith(_READS) and not _importing():
            self._check(event, arguments, writes=False)

    def _check(self, event: str, arguments: tuple[Any, ...], *, writes: bool) -> None:
        if event == "__getitem__" and str(arguments[1]).endswith("_COMPLETE"):
            return None  # click asks whether a shell wants completions.
        if not (self._calling and self.folder and event in _ON_PATHS):
            return None if event.lstrip("_") == self.allowed else self.stop(event)
        self._calling = False
        try:
            paths = arguments[: _ON_PATHS[event]] or ["."]
            is_inside = all(self.folder.admits(path, event, writes=writes) for path in paths)
        except Exception:
            is_inside = False
        finally:
            self._calling = True
        return None if is_inside else self.stop(event)

    def _watch(self, owner: Any, name: str) -> None:
        real = getattr(owner, name, None)

        def watched(*arguments: Any, **options: Any) -> Any:
            if self._calling and not _importing():
                self._check(name, arguments or tuple(options.values()), writes=False)
            return real(*arguments, **options)  # type: ignore[misc]

        if real:
            is_method = inspect.isfunction(real)  # What was not bound before must not be now.
            setattr(owner, name, watched if is_method else functools.partial(watched))

    def _out_of_time(self, *_: object) -> None:
        if self._calling and not _importing():
            self.stop("time")


def limit_memory() -> None:
    import resource

    with suppress(OSError, ValueError), open("/proc/self/statm") as sizes:
        most = int(sizes.read().split()[0]) * resource.getpagesize() + _SPARE_MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def _files() -> Iterator[str]:
    frame: FrameType | None = sys._getframe()
    while frame:
        yield frame.f_code.co_filename
        frame = frame.f_back


def _importing() -> bool:
    """Or finding translations, which argparse and click do for every message."""
    return any(file.startswith(("<frozen importlib", _GETTEXT)) for file in _files())


def _a_dependency_is_loading() -> bool:
    """Whether an installed package acts as it is imported, and not on the project's orders."""
    in_package = False
    for file in _files():
        if file.startswith("<frozen importlib"):
            return in_package
        if "-packages" in file:
            in_package = True
        elif not file.startswith((_LIBRARY, "<", os.path.dirname(__file__))):
            return False
    return False
