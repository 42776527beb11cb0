"""Finds and ends all the processes that one command started.

Run as a script, this is the janitor, which outlives a killed covergen to end what it left.
It therefore imports only the standard library.
"""

from __future__ import annotations

import os
import signal
import sys
from contextlib import suppress

MARK = "COVERGEN_JOB"
"""Inherited by every descendant, so that one which leaves its session is still recognised."""

_HAS_PROC = os.path.exists("/proc/self/stat")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_KILL_ROUNDS = 50


def living() -> set[int]:
    return {int(name) for name in os.listdir("/proc") if name.isdigit()} if _HAS_PROC else set()


class ProcessTree:
    """The descendants of `leader`, which heads a session. `strangers` were there before it."""

    def __init__(self, leader: int | None, mark: str | None, strangers: set[int]) -> None:
        self._leader = leader
        self._mark = f"{MARK}={mark}".encode() if mark else None
        self._strangers = strangers - {leader}
        self._members: dict[int, bytes] = {}
        """Each with its start time, since the id of one that ended may go to any process."""

    def members(self) -> set[int]:
        now = living()
        self._strangers &= now
        self._members = {
            pid: start for pid, start in self._members.items() if _status(pid).start == start
        }
        for pid in sorted(now - self._strangers - self._members.keys()):
            if (status := _status(pid)).start and self._belongs(pid, status):
                self._members[pid] = status.start
            else:
                self._strangers.add(pid)
        return set(self._members)

    def memory(self) -> list[int]:
        """The bytes that each member holds for itself."""
        if not _HAS_PROC:
            return _memory_by_ps(self._leader)
        pages = (_read(pid, "statm").split() for pid in self.members())
        return [(int(fields[1]) - int(fields[2])) * _PAGE for fields in pages if fields]

    def signal(self, number: int) -> None:
        if self._leader is not None:
            with suppress(OSError):
                os.killpg(self._leader, number)

    def end(self) -> None:
        # A stopped group forks no more, yet still shows who descends from whom.
        self.signal(signal.SIGSTOP)
        self.members()
        self.signal(signal.SIGKILL)
        ended: set[int] = set()
        for _ in range(_KILL_ROUNDS):
            if not (fresh := self.members() - ended):
                return
            for pid in fresh:
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            ended |= fresh

    def _belongs(self, pid: int, status: _Status) -> bool:
        parent, session = status.parent, status.session
        if session == self._leader or parent in self._members or session in self._members:
            return True
        return self._mark is not None and self._mark in _read(pid, "environ")


class _Status:
    """All empty for a process that is gone."""

    def __init__(self, parent: int = 0, session: int = 0, start: bytes = b"") -> None:
        self.parent, self.session, self.start = parent, session, start


def _status(pid: int) -> _Status:
    fields = _read(pid, "stat").rpartition(b")")[2].split()
    return _Status(int(fields[1]), int(fields[3]), fields[19]) if fields else _Status()


def _read(pid: int, name: str) -> bytes:
    try:
        with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def _memory_by_ps(group: int | None) -> list[int]:
    with os.popen("ps -A -o pgid= -o rss=") as table:
        rows = [line.split() for line in table]
    return [int(row[1]) * 1024 for row in rows if len(row) == 2 and row[0] == str(group)]


def _clean_up_after(mark: str) -> None:
    """Read `+LEADER LEASE` and `-LEADER` lines until covergen is gone, then end what is left."""
    strangers = living()
    running: dict[int, bytes] = {}
    for line in sys.stdin.buffer:
        leader, _, lease = line[1:].rstrip(b"\n").partition(b" ")
        if line.startswith(b"+"):
            running[int(leader)] = lease
        else:
            running.pop(int(leader), None)
    for pid, lease in running.items():
        with suppress(OSError):
            os.unlink(lease)
        ProcessTree(pid, None, set()).end()
    # The first command may have started before `strangers` was listed.
    ProcessTree(None, mark, {pid for pid in strangers if pid <= os.getpid()}).end()


if __name__ == "__main__":
    _clean_up_after(sys.argv[1])
