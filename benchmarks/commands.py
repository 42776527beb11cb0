"""Copies a project, and times a command in it."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timed:
    seconds: float
    code: int
    out: str
    err: str
    cpu: float
    """Seconds, of the processes that it waited for. Those in a sandbox are not among them."""


def timed(argv: Sequence[str], root: Path, *, passes: bool | None = True) -> Timed:
    """Ends the benchmark unless the command passes or fails as expected. None expects neither."""
    own = (str(root / folder) for folder in ("node_modules/.bin", ".venv/bin"))
    env = {**os.environ, "PATH": os.pathsep.join([*own, os.environ["PATH"]]), "CI": "true"}
    started, used = time.perf_counter(), _children_cpu()
    done = subprocess.run(argv, cwd=root, env=env, capture_output=True, errors="replace")
    if bool(done.returncode) == passes:
        raise SystemExit(f"{shlex.join(argv)} exited {done.returncode}\n{done.stdout}{done.stderr}")
    seconds, cpu = time.perf_counter() - started, _children_cpu() - used
    return Timed(seconds, done.returncode, done.stdout, done.stderr, cpu)


def _children_cpu() -> float:
    now = os.times()
    return now.children_user + now.children_system


def copy_project(project: Path, root: Path) -> None:
    shutil.copytree(project, root, symlinks=True, ignore=shutil.ignore_patterns(".covergen"))
    for link in root.glob(".venv/lib/*/site-packages/*.pth"):
        link.write_text(link.read_text().replace(str(project.resolve()), str(root)))
