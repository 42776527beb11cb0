"""Digests of each package's files. Through `rustc.sh`, a new digest makes cargo rebuild."""

from __future__ import annotations

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from covergen_adapters.languages.rust.project.layout import MANIFEST, manifest_of
from covergen_core.api import Workspace

_SKIPPED = (".git", ".covergen", ".venv", "node_modules")


def digests(workspace: Workspace, top: Path, overlay: Mapping[str, str]) -> dict[str, str]:
    """By variable. Files that belong to no package count for all, as does the copy's own path."""
    packages = defaultdict(list)
    for package, inner, file in _files(top, top, ""):
        replaced = overlay.get(file.relative_to(workspace.root).as_posix()) if overlay else None
        packages[package].append((inner, replaced or _content(file)))
    shared = (workspace.visible(workspace.root), packages.pop("", []))
    variables: dict[str, str] = {}
    for package, files in packages.items():
        name = re.sub("[^A-Za-z0-9]", "_", package)
        sources = [file for file in files if not re.fullmatch(r"tests/.*\.rs", file[0])]
        script = [file for file in sources if not re.fullmatch(r"src/.*\.rs", file[0])]
        for part, included in (("TESTS", files), ("SOURCES", sources), ("SCRIPT", script)):
            variable = f"COVERGEN_{part}_{name}"
            variables[variable] = digest_of(variables.get(variable), shared, included)
    return variables


def digest_of(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]


def _files(folder: Path, home: Path, package: str) -> Iterator[tuple[str, str, Path]]:
    """Each file with its package's name, and its path within that package."""
    entries = {entry.name: entry for entry in os.scandir(folder)}
    if "CACHEDIR.TAG" in entries:
        return
    if MANIFEST in entries and (name := manifest_of(folder).get("package", {}).get("name")):
        home, package = folder, str(name)
    for name, entry in sorted(entries.items()):
        if entry.is_dir(follow_symlinks=False):
            if name not in _SKIPPED:
                yield from _files(folder / name, home, package)
        elif os.path.isfile(entry.path):
            yield package, entry.path[len(str(home)) + 1 :], folder / name


def _content(file: Path) -> str:
    status = file.stat()
    if status.st_size > 1 << 20:
        return f"{status.st_size} {status.st_mtime_ns}"
    if file.suffix == ".rs":  # These change between runs, faster than some clocks tick.
        return hashlib.sha256(file.read_bytes()).hexdigest()
    return _hashed(file, status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=1 << 16)
def _hashed(file: Path, size: int, changed: int) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
