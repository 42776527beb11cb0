"""Copies of fixture projects, with their dependencies installed once."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution.process.spawn import run_host

SETUP_SCRIPT = "fixture-setup.sh"
_INSTALL_SECONDS = 900


def copy_fixture(project: Path, destination: Path) -> Path:
    """Copy a fixture project, with whatever its `fixture-setup.sh` installs into it.

    The script runs once for each content of the fixture. What it made is shared by hard links.
    """
    shutil.copytree(project, destination, symlinks=True, dirs_exist_ok=True)
    if (project / SETUP_SCRIPT).is_file():
        _link_missing(_installed(project), destination)
    return destination


def _installed(project: Path) -> Path:
    digest = hashlib.sha256()
    for file in sorted(path for path in project.rglob("*") if path.is_file()):
        digest.update(bytes(file.relative_to(project)) + file.read_bytes())
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "covergen-fixtures" / digest.hexdigest()[:16]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.with_suffix(".done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(project, folder, symlinks=True)
            done = run_host(["sh", "-e", SETUP_SCRIPT], cwd=folder, timeout=_INSTALL_SECONDS)
            if not done.ok:
                raise CovergenError(f"{project / SETUP_SCRIPT} failed:", done.output[-2000:])
            folder.with_suffix(".done").touch()
    return folder


def _link_missing(source: Path, destination: Path) -> None:
    for entry in os.scandir(source):
        target = destination / entry.name
        if entry.is_dir(follow_symlinks=False):
            target.mkdir(exist_ok=True)
            _link_missing(Path(entry.path), target)
        elif not os.path.lexists(target):
            try:
                os.link(entry.path, target, follow_symlinks=False)
            except OSError:
                shutil.copy2(entry.path, target, follow_symlinks=False)
