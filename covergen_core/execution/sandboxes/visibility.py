"""Decides what of this machine a sandboxed command cannot see."""

from __future__ import annotations

import os
import pwd
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from covergen_core.api import SandboxPlan
from covergen_core.execution.environment import host
from covergen_core.execution.environment.secrets import is_secret_file

_PERSONAL = ("/home", "/root", "/mnt", "/media", "/run", "/var/run", "/tmp", "/var/tmp")
_ALWAYS_NEEDED = ("/run/current-system", "/run/opengl-driver")
_NEEDED_ONLINE = ("/etc/resolv.conf",)
_NEIGHBOURS = 200
_LINK_HOPS = 40


@dataclass(frozen=True)
class View:
    hidden: tuple[Path, ...]
    """Folders that appear empty..."""
    shown: tuple[Path, ...]
    """...but for these..."""
    links: tuple[tuple[Path, str], ...]
    """...and the links on the way to them."""

    @classmethod
    def of(cls, plan: SandboxPlan) -> View:
        hidden = _outermost(path for path in _personal_folders() if path != path.parent)
        extra = (*_ALWAYS_NEEDED, *(_NEEDED_ONLINE if plan.network else ()))
        root, homes = _real(plan.original), [_real(path) for path in _homes()]
        private = _private_paths(root)
        # A link in the project, or a folder on PATH, is no way to the user's keys.
        wanted = [path for path in plan.readable if not _under(_real(path), private)]
        wanted = [p for p in (*wanted, *plan.sockets, *map(Path, extra)) if os.path.exists(p)]
        shown = _outermost(
            path
            for path in map(_real, wanted)
            if _under(path, hidden)
            and not path.is_relative_to(root)
            # Showing a whole home folder would undo the sandbox.
            and not any(home.is_relative_to(path) for home in homes)
            and path not in hidden
        )
        links = {
            link: os.readlink(link)
            for path in (*wanted, plan.original)
            for link in _links_on_the_way(path)
            if _under(link, hidden) and not _under(link, (*shown, root))
        }
        return cls(hidden, shown, tuple(links.items()))

    def shows(self, path: Path) -> bool:
        return not _under(path, self.hidden) or _under(path, self.shown)


def secret_paths(plan: SandboxPlan, view: View) -> list[Path]:
    """Secrets that would still be in sight: in shown folders, and around the project."""
    root = _real(plan.original)
    found = [*plan.secrets, *_private_paths(root)]
    beside = [entry for entry in _listing(root.parent)[:_NEIGHBOURS] if entry != root]
    for folder in (*root.parents, *beside, Path.cwd()):
        if view.shows(folder):
            found += [file for file in _listing(folder) if is_secret_file(file.name)]
    credentials = host.facts()["credentials"]
    for folder in view.shown:
        found += [f for f in _listing(folder) if is_secret_file(f.name) or f.name in credentials]
    real = dict.fromkeys(_real(path) for path in found if os.path.exists(path))
    sockets = [_real(path) for path in plan.sockets]
    return [
        path
        for path in real
        if (plan.copy is None if path.is_relative_to(root) else view.shows(path))
        and not (os.path.isdir(path) and is_secret_file(path.name))  # a virtualenv named .env
        and not any(socket.is_relative_to(path) for socket in sockets)
    ]


def host_sockets(view: View, allowed: Iterable[Path]) -> list[Path]:
    """Listening sockets that are still in sight. A read-only mount does not stop `connect`."""
    with suppress(OSError):
        rows = Path("/proc/net/unix").read_bytes().splitlines()
        names = {os.fsdecode(row[row.index(b" /") + 1 :]) for row in rows if b" /" in row}
        wanted = [_real(path) for path in allowed]
        paths = {_real(name) for name in names if view.shows(Path(name))}
        return [p for p in paths if view.shows(p) and not _under(p, wanted) and _is_socket(p)]
    return []


def _is_socket(path: Path) -> bool:
    with suppress(OSError):
        return stat.S_ISSOCK(path.stat().st_mode)
    return False


def _private_paths(root: Path) -> list[Path]:
    paths = (_real(home / name) for home in _homes() for name in host.facts()["private"])
    return [path for path in dict.fromkeys(paths) if not root.is_relative_to(path)]


def _real(path: str | Path) -> Path:
    """`Path.resolve` raises on a loop of links."""
    return Path(os.path.realpath(path))


def _homes() -> list[Path]:
    homes = [host.home()]
    with suppress(KeyError):
        homes.append(Path(pwd.getpwuid(os.getuid()).pw_dir))
    # Service accounts have homes such as / and /usr/sbin.
    return [home for home in homes if home != home.parent and not str(home).startswith("/usr/s")]


def _personal_folders() -> Iterator[Path]:
    runtime = os.environ.get("XDG_RUNTIME_DIR", "")
    names = (*_PERSONAL, *map(str, _homes()), tempfile.gettempdir(), runtime)
    return (_real(name) for name in names if os.path.isdir(name))


def _links_on_the_way(path: Path) -> Iterator[Path]:
    current, pending = Path("/"), list(path.absolute().parts[1:])
    hops = 0
    while pending and hops < _LINK_HOPS:
        step = Path(os.path.normpath(current / pending.pop(0)))
        if os.path.islink(step):
            yield step
            hops += 1
            pending[:0] = Path(os.readlink(step)).parts
        else:
            current = step


def _listing(folder: Path) -> list[Path]:
    with suppress(OSError):
        return list(folder.iterdir())
    return []


def _under(path: Path, folders: Iterable[Path]) -> bool:
    text = f"{path}/"
    return any(text.startswith(f"{folder}/") for folder in folders)


def _outermost(paths: Iterable[Path]) -> tuple[Path, ...]:
    kept: list[Path] = []
    for path in sorted(set(paths)):
        if not _under(path, kept):
            kept.append(path)
    return tuple(kept)
