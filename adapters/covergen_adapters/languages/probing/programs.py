"""In a compiled language the driver is a program that can call every function of a package or file.

It reads its arguments at run time, so thousands of calls cost one build.
"""

from __future__ import annotations

import hashlib
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from covergen_adapters.languages.probing.driven import Driven, Result
from covergen_adapters.languages.probing.marks import Mark
from covergen_core.api import Channel, Workspace

BUILD_SECONDS = 900.0
_LIMITED = 'ulimit -c 0; ulimit -d 1048576 2>/dev/null; cd "$0" && exec "$@"'

_built: dict[str, Program] = {}
_failed: set[Path] = set()
_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)


@dataclass(frozen=True, kw_only=True)
class Program:
    file: Path
    marks: Sequence[Mark]
    cwd: str
    arguments: str = ""
    """As the shell reads them."""
    env: Mapping[str, str] = field(default_factory=dict)

    def driver(self, workspace: Workspace, opening: Result) -> Driven:
        def spawn(env: Mapping[str, str]) -> Channel:
            script, folder = f"{_LIMITED} {self.arguments}", workspace.root / self.cwd
            argv: list[str | Path] = ["sh", "-c", script, folder, self.file]
            return workspace.spawn(argv, env={**self.env, "TZ": "UTC", **env})

        return Driven(spawn, opening)


def program_for(
    workspace: Workspace, inputs: object, build: Callable[[Path], Program | None]
) -> Program | None:
    """`build` is given an empty folder, and is called only for new `inputs`.

    A workspace takes a copy of what another has built.
    """
    project = workspace.project
    key = hashlib.sha256(ascii((project.folder, project.options, inputs)).encode()).hexdigest()
    folder = workspace.scratch / f"probe-{key[:16]}"
    with _locks[key]:
        if folder in _failed:
            return None
        folder.mkdir(exist_ok=True)
        known = _built.get(key)
        if known is None or not known.file.is_file():
            if (known := build(folder)) is None:
                _failed.add(folder)
                return None
            _built[key] = known
        own = folder / known.file.name
        if not own.is_file():
            shutil.copy(known.file, own)
        return replace(known, file=own)
