"""Lasting build folders. A run holds one alone, and a worker goes back to the one it used last."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from covergen_core.api import Workspace

_KEPT_BUILDS = 4


@contextmanager
def claimed_slot(workspace: Workspace) -> Iterator[Path]:
    project = hashlib.sha256(os.fsencode(workspace.project.folder)).hexdigest()[:16]
    folder = workspace.cache / f"v1-{project}"
    folder.mkdir(parents=True, exist_ok=True)
    last = workspace.scratch / "cargo-slot"
    for number in chain([int(last.read_text())] if last.is_file() else [], count()):
        with (folder / f"{number}.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            last.write_text(str(number))
            slot = folder / str(number)
            if not slot.is_dir():
                _seed(slot, folder / "0")
            yield slot
            return


@contextmanager
def building_in(slot: Path) -> Iterator[None]:
    """Keeps a new slot from copying half a build."""
    with slot.with_suffix(".building").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def kept_path(program: Path, key: str) -> Path:
    return program.parent.with_name(f"kept-{key}") / program.name


def keep(programs: Sequence[Path], key: str) -> None:
    """Link a build's programs aside, since the gate goes back and forth between a few states."""
    folders = {kept_path(program, key).parent for program in programs}
    with suppress(OSError):  # Without links, they are only built again.
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
            earlier = sorted(folder.parent.glob("kept-*"), key=os.path.getmtime, reverse=True)
            for old in earlier[_KEPT_BUILDS - 1 :]:
                shutil.rmtree(old)
            folder.mkdir()
        for program in programs:
            os.link(program, kept_path(program, key))


def _seed(slot: Path, first: Path) -> None:
    """Start from the dependencies that the first slot has built."""
    partial = slot.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    with building_in(first):
        try:
            unwanted = shutil.ignore_patterns("incremental", "tmp", "kept-*")
            shutil.copytree(first / "target", partial / "target", symlinks=True, ignore=unwanted)
        except OSError:
            with suppress(FileNotFoundError):
                shutil.rmtree(partial / "target")
    partial.rename(slot)
