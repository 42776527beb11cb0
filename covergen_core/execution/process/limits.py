"""What stops a command that runs away.

Memory is watched, not capped: a cap on address space breaks runtimes that reserve terabytes.
"""

from __future__ import annotations

import os
import resource
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from covergen_core.api import CovergenError

MIB = 1 << 20
_LARGEST_FILE = 8192 * MIB
_SPARE_THREADS = 8192


@dataclass(frozen=True)
class Limits:
    process_memory: int
    total_memory: int
    processes: int
    output: int

    @classmethod
    def from_environment(cls) -> Limits:
        half = _machine_memory() // 2
        chosen = _setting("COVERGEN_MAX_MEMORY_MB", 0) * MIB
        return cls(
            process_memory=chosen or min(half, 4096 * MIB),
            total_memory=chosen or half,
            processes=_setting("COVERGEN_MAX_PROCESSES", 512),
            output=_setting("COVERGEN_MAX_OUTPUT_MB", 128) * MIB,
        )

    def broken_by(self, memory: list[int]) -> str | None:
        """Why processes of these sizes must be stopped, if they must."""
        if len(memory) > self.processes:
            return f"it started over {self.processes} processes (COVERGEN_MAX_PROCESSES)"
        for used, limit in (
            (max(memory, default=0), self.process_memory),
            (sum(memory), self.total_memory),
        ):
            if used > limit:
                return f"it used over {limit // MIB} MB of memory (COVERGEN_MAX_MEMORY_MB)"
        return None

    @property
    def flooded(self) -> str:
        return f"it printed over {self.output // MIB} MB (COVERGEN_MAX_OUTPUT_MB)"


def restrain(pid: int) -> None:
    """Kernel limits, for what can happen between two polls. Setting it before `exec` is slow."""
    if sys.platform != "linux":
        return
    with suppress(OSError, ValueError, IndexError):
        threads = int(Path("/proc/loadavg").read_bytes().split()[3].partition(b"/")[2])
        for kind, wanted in (
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_FSIZE, _LARGEST_FILE),
            (resource.RLIMIT_NPROC, threads + _SPARE_THREADS),
        ):
            soft, hard = resource.getrlimit(kind)
            if soft == resource.RLIM_INFINITY or soft > wanted:
                resource.prlimit(pid, kind, (wanted, hard))


def _setting(name: str, default: int) -> int:
    if not (text := os.environ.get(name)):
        return default
    if not text.isdecimal() or int(text) == 0:
        raise CovergenError(f"{name} is '{text}'.", "Set it to a whole number above 0.")
    return int(text)


def _machine_memory() -> int:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        return min(memory, int(Path("/sys/fs/cgroup/memory.max").read_bytes()))
    return memory
