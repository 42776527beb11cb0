"""Starts processes, and sees to it that none outlives its call, or covergen."""

from __future__ import annotations

import itertools
import math
import os
import selectors
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from covergen_core.api import Command, Completed
from covergen_core.execution.process import process_tree
from covergen_core.execution.process.limits import Limits, restrain

_LOOK_EVERY = 0.1 if sys.platform == "linux" else 1.0
_GRACE = 3.0
_KEPT_OF_A_FLOOD = 32 * 1024
FLOODED = "it printed too much"


class Interrupted(BaseException):
    """covergen was told to stop. No `except Exception` may mistake this for a verdict."""


class _Children:
    """Every running child. A signal handler may run at any point here, so nothing waits."""

    def __init__(self) -> None:
        self.running: set[Child] = set()
        self.stopped = False
        self._mark = os.urandom(6).hex()
        self._numbers = itertools.count()
        self._janitor: subprocess.Popen[bytes] | None = None
        self._hiring = threading.RLock()

    def new_mark(self) -> str:
        return f"{self._mark}-{next(self._numbers)}-"

    def tell_janitor(self, line: bytes) -> None:
        with self._hiring, suppress(OSError):
            if self._janitor is None or self._janitor.poll() is not None:
                self._janitor = subprocess.Popen(
                    [sys.executable, "-I", "-S", process_tree.__file__, self._mark],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    cwd="/",
                    bufsize=0,
                    start_new_session=True,
                )
            assert self._janitor.stdin
            self._janitor.stdin.write(line)


_children = _Children()


def end_all_children() -> None:
    """End all that we started. Calls under way, and later workspace calls, raise `Interrupted`."""
    _children.stopped = True
    for child in _children.running.copy():
        child.interrupt()


def resume() -> None:
    """Let workspaces run commands again."""
    _children.stopped = False


def raise_if_stopped() -> None:
    if _children.stopped:
        raise Interrupted


class Child:
    """One process and its descendants. One with no `limits` is trusted, and is ended gently."""

    def __init__(self, command: Command, limits: Limits | None, *, stoppable: bool = True) -> None:
        self.stdout, self.stderr = bytearray(), bytearray()
        self.interrupted = False
        self.broke_limit: str | None = None
        self._limits, self._lease = limits, command.lease
        mark = _children.new_mark() if limits else None
        _children.tell_janitor(b"")
        strangers = process_tree.living()
        self._process = subprocess.Popen(
            command.argv,
            cwd=command.cwd,
            env={**command.env, process_tree.MARK: mark} if mark else command.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        pid = self._process.pid
        if limits:
            restrain(pid)
        _children.tell_janitor(b"+%d %s\n" % (pid, os.fsencode(self._lease or "")))
        self._family = process_tree.ProcessTree(pid, mark, strangers)
        self._watch()
        if stoppable:
            _children.running.add(self)
            if limits and _children.stopped:
                self.interrupt()

    def _watch(self) -> None:
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        self._stdin, self._unsent, self._last_input = process.stdin, memoryview(b""), False
        os.set_blocking(self._stdin.fileno(), False)
        self._exit = _exit_notice(process)
        self._exited = False
        self._selector = selectors.PollSelector()
        self._selector.register(process.stdout, selectors.EVENT_READ, self.stdout)
        self._selector.register(process.stderr, selectors.EVENT_READ, self.stderr)
        self._selector.register(self._exit, selectors.EVENT_READ)

    def send(self, data: bytes, *, last: bool = False) -> None:
        self._unsent, self._last_input = memoryview(bytes(self._unsent) + data), last
        with suppress(KeyError):  # already waiting to write
            self._selector.register(self._stdin, selectors.EVENT_WRITE)

    def wait(self, timeout: float, until: Callable[[], bool] = lambda: False) -> bool:
        """Move data until it exits, `until` holds or it must be stopped. False on a time-out."""
        deadline = time.monotonic() + timeout
        next_look = time.monotonic() + _LOOK_EVERY
        while not (until() or self._exited or self.interrupted or self.broke_limit):
            now = time.monotonic()
            if now >= deadline:
                return False
            self._move(min(deadline, next_look) - now)
            if self._limits and len(self.stdout) + len(self.stderr) > self._limits.output:
                self.broke_limit = self._limits.flooded
            elif time.monotonic() >= next_look:
                if self._limits:
                    self.broke_limit = self._limits.broken_by(self._family.memory())
                next_look = time.monotonic() + _LOOK_EVERY
        return True

    def interrupt(self) -> None:
        self.interrupted = True
        if not self._ask_to_end():
            self._family.signal(signal.SIGKILL)

    def end(self) -> int:
        """End the process tree, read what it left in the pipes, and give the exit code."""
        try:
            if not self._exited and self._ask_to_end():
                self._linger(lambda: self._exited)
        finally:
            self._family.end()
            self._drop_lease()
            _children.running.discard(self)
            _children.tell_janitor(b"-%d\n" % self._process.pid)
        with suppress(KeyError, ValueError):
            self._selector.unregister(self._stdin)
        self._linger(lambda: not self._selector.get_map())
        os.close(self._exit)
        with self._process:  # closes the pipes, and reaps it
            pass
        code = self._process.returncode
        return 128 - code if code < 0 else code

    def _ask_to_end(self) -> bool:
        if self._lease:
            self._drop_lease()
        elif not self._limits:
            self._family.signal(signal.SIGTERM)  # lets git remove its lock files
        return bool(self._lease) or not self._limits

    def _drop_lease(self) -> None:
        if self._lease:
            with suppress(OSError):
                self._lease.unlink()

    def _linger(self, until: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _GRACE
        while not until() and (left := deadline - time.monotonic()) > 0:
            self._move(left)
            if self.broke_limit:
                for stream in (self.stdout, self.stderr):
                    del stream[_KEPT_OF_A_FLOOD:-_KEPT_OF_A_FLOOD]

    def _move(self, timeout: float) -> None:
        for key, _ in self._selector.select(timeout):
            if key.fileobj is self._stdin:
                self._write()
            elif key.fd == self._exit:
                self._exited = True
                self._selector.unregister(key.fd)
            elif data := os.read(key.fd, 1 << 16):
                key.data.extend(data)
            else:
                self._selector.unregister(key.fd)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._stdin.fileno(), self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent = memoryview(b"")
        if not self._unsent:
            self._selector.unregister(self._stdin)
            if self._last_input:
                self._stdin.close()


def _exit_notice(process: subprocess.Popen[bytes]) -> int:
    """A descriptor that becomes readable when the process exits."""
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            return os.pidfd_open(process.pid)
    notice, held = os.pipe()

    def hold() -> None:
        process.wait()
        os.close(held)

    threading.Thread(target=hold, daemon=True).start()
    return notice


def run_command(
    command: Command,
    *,
    limits: Limits | None,
    timeout: float,
    stdin: str | None = None,
    stoppable: bool = True,
    most_output: float = math.inf,
) -> Completed:
    """Run to the end. A command stopped by a limit counts as timed out, and `stderr` says why."""
    try:
        child = Child(command, limits, stoppable=stoppable)
    except (OSError, ValueError) as error:
        return Completed(127, stderr=f"Cannot start {command.argv[0]}: {error}")
    try:
        child.send((stdin or "").encode("utf-8", "surrogateescape"), last=True)
        in_time = child.wait(timeout, lambda: len(child.stdout) + len(child.stderr) > most_output)
        if len(child.stdout) + len(child.stderr) > most_output:
            child.broke_limit = FLOODED
    finally:
        code = child.end()
    if child.interrupted:
        raise Interrupted
    stderr = decode(child.stderr)
    if child.broke_limit:
        stderr += f"\ncovergen stopped the command: {child.broke_limit}."
    stopped = not in_time or child.broke_limit is not None
    return Completed(code or (137 if stopped else 0), decode(child.stdout), stderr, stopped)


def run_host(
    argv: Sequence[str | Path],
    *,
    cwd: str | Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: str | None = None,
    timeout: float = 60.0,
    most_output: float = math.inf,
) -> Completed:
    """Run a trusted program outside any sandbox. `env`, if given, is its whole environment."""
    command = Command(
        argv=tuple(map(str, argv)),
        env=os.environ if env is None else env,
        cwd=None if cwd is None else str(cwd),
    )
    return run_command(command, limits=None, timeout=timeout, stdin=stdin, most_output=most_output)


def decode(data: bytes | bytearray) -> str:
    return data.decode("utf-8", "surrogateescape")
