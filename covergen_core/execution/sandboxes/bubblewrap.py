"""Linux namespaces: the copy stands at the original's path, and the rest is read-only."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from covergen_core.api import Check, Command, Completed, Enclosure, SandboxPlan
from covergen_core.execution import files
from covergen_core.execution.process.spawn import run_host
from covergen_core.execution.sandboxes.visibility import View, host_sockets, secret_paths

_ISOLATION = (
    *("--die-with-parent", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"),
    *("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"),
)
SKIPPED_PIDS = "COVERGEN_SKIPPED_PIDS"
"""A command with this variable gets a process id that much higher than its usual one."""
_SKIPPING = f'n=${SKIPPED_PIDS}; while [ "$n" -gt 0 ]; do (:); n=$((n - 1)); done; "$@"; exit'
_TMP, _VAR_TMP = Path("/tmp"), Path("/var/tmp")
_MOST_OVERLAYS = 16
"""Each is mounted anew for every command. Beyond this many, links are quicker."""


class Bubblewrap:
    foreign = False

    def check(self) -> Check:
        if (program := shutil.which("bwrap")) is None:
            fix = "Install bubblewrap (Linux only), or pass --sandbox local."
            return Check("sandbox", False, "bwrap is not on PATH", fix)
        if not (trial := _try(program, "--unshare-net")).ok:
            fix = "Allow unprivileged user namespaces for bwrap, or pass --sandbox local."
            return Check("sandbox", False, trial.output.strip() or "bwrap failed", fix)
        return Check("sandbox", True, "bubblewrap")

    def enclose(self, plan: SandboxPlan) -> Enclosure:
        return _Namespaces(shutil.which("bwrap") or "bwrap", plan)


@cache
def _try(program: str, *options: str) -> Completed:
    return run_host([program, *_ISOLATION, *options, "/bin/sh", "-c", ":"])


class _Namespaces:
    def __init__(self, program: str, plan: SandboxPlan) -> None:
        self._program, self._plan = program, plan
        self._real = plan.original.resolve()
        self.root = str(self._real if plan.copy else plan.original)
        self._view = View.of(plan)
        self._tmp = plan.private / "tmp"
        self._tmp.mkdir()
        self._mounts = [*self._surroundings(), *self._project()]
        self._secrets = secret_paths(plan, self._view)
        targets = (*self._view.shown, *plan.writable, self._real, plan.installed)
        self._mount_points = {*targets, *(link for link, _ in self._view.links)}
        self._above_mounts = {parent for path in self._mount_points for parent in path.parents}

    def wrap(self, command: Command) -> Command:
        plan = self._plan
        sockets = host_sockets(self._view, (*plan.sockets, *plan.writable))
        covered = [*self._secrets, *(s for s in sockets if not s.is_relative_to(self._real))]
        options = [
            *_ISOLATION,
            *([] if plan.network else ["--unshare-net"]),
            *self._mounts,
            *(word for path in covered for word in _cover(path)),
            *(word for path in self._emptied() for word in ("--remount-ro", path)),
            *("--chdir", command.cwd or self.root),
        ]
        lead = ("/bin/sh", "-c", _SKIPPING, "sh") if SKIPPED_PIDS in command.env else ()
        return replace(
            command, argv=(self._program, *map(str, options), "--", *lead, *command.argv), cwd="/"
        )

    def reset(self) -> None:
        self._empty_around_mounts(self._tmp, _TMP)

    def close(self) -> None:
        """The namespaces went with each command."""

    def _emptied(self) -> list[Path]:
        spared = (_TMP, _VAR_TMP, *self._view.shown, self._real)
        return [path for path in self._view.hidden if path not in spared]

    def _surroundings(self) -> Iterator[str | Path]:
        for folder in self._view.hidden:
            # A folder, not a tmpfs: a candidate's passes must share it, and it must not eat memory.
            yield from ("--bind", self._tmp, folder) if folder == _TMP else ("--tmpfs", folder)
        for path in self._view.shown:
            yield from ("--ro-bind-try", path, path)
        for link, target in self._view.links:
            if link.is_relative_to(_TMP):
                # /tmp lasts, and bwrap will not make a link twice.
                place = self._tmp / link.relative_to(_TMP)
                place.parent.mkdir(parents=True, exist_ok=True)
                place.symlink_to(target)
            else:
                yield from ("--symlink", target, link)

    def _project(self) -> Iterator[str | Path]:
        plan, real = self._plan, self._real
        if plan.copy is None:
            yield from ("--ro-bind", real, real)
        else:
            yield from ("--bind", plan.copy, real)
            yield from self._dependencies(plan.copy)
        for folder in plan.writable:
            yield from ("--bind", folder, folder)

    def _dependencies(self, copy: Path) -> Iterator[str | Path]:
        plan = self._plan
        sources = {path: (self._real / path).resolve() for path in plan.dependencies}
        sources = {path: source for path, source in sources.items() if (copy / path).is_dir()}
        if len(sources) <= _MOST_OVERLAYS and self._can_overlay(sources.values()):
            # Tools may write their caches there, and the writes vanish with the command.
            for path, source in sources.items():
                yield from ("--overlay-src", source, "--tmp-overlay", self._real / path)
            return
        # The copy's links lead here. Links among the packages then find the copy, as they should.
        yield from ("--ro-bind", copy, plan.installed)
        for path, source in sources.items():
            yield from ("--ro-bind", source, plan.installed / path)

    def _can_overlay(self, sources: Iterable[Path]) -> bool:
        """It takes bubblewrap 0.11, and a kernel and file system that agree."""
        trial = [w for s in sources for w in ("--overlay-src", str(s), "--tmp-overlay", "/tmp")]
        return not trial or _try(self._program, *trial).ok

    def _empty_around_mounts(self, folder: Path, seen_as: Path) -> None:
        """Removing a mount point would detach it from a process that is still running."""
        for name in os.listdir(folder):
            if seen_as / name in self._mount_points:
                continue
            if seen_as / name in self._above_mounts and not (folder / name).is_symlink():
                self._empty_around_mounts(folder / name, seen_as / name)
            else:
                files.remove(folder / name)


def _cover(path: Path) -> tuple[str | Path, ...]:
    if os.path.isdir(path):
        return ("--tmpfs", path)
    return ("--dev-bind", "/dev/null", path) if os.path.exists(path) else ()
