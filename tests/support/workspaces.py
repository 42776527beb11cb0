"""Builds trees and workspaces with no adapter behind them."""

import os
import subprocess
import time
from functools import cache
from pathlib import Path

from covergen_core.api import Environment, Project, Runner
from covergen_core.config.schema import Config, DockerSettings, RepoConfig
from covergen_core.execution.workspace.factory import Workspaces
from covergen_core.execution.workspace.file_tree import scan
from covergen_core.plugins import Plugins

RUNNER = Runner(
    name="toy",
    language="toy",
    sources=("**/*.toy",),
    specs=(),
    spec_template="{base}_test.toy",
    dependencies=("modules", "*/env.cfg"),
    caches=("__cache__", "build", "*.tmp"),
    carried=("toy.lock",),
)
plugins = cache(Plugins)


def write(root: Path, files: dict[str, str]) -> Path:
    root.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root


def track(root: Path, *forced: str) -> Path:
    for args in (["init", "-q"], ["add", "."], ["add", "-f", "--", *forced]):
        subprocess.run(["git", *args], cwd=root, check=True, capture_output=True)
    return root


def contents(root: Path) -> dict[str, bytes]:
    found = (file for file in root.rglob("*") if file.is_file())
    named = {file.relative_to(root).as_posix(): file for file in found}
    return {
        p: f.read_bytes() for p, f in named.items() if not p.startswith((".covergen/", ".git/"))
    }


def tree_of(root: Path, copy_ignored=(), others=()):
    return scan(
        root,
        cwd=".",
        runner=RUNNER,
        all_runners=[RUNNER, *others],
        extensions=(".toy",),
        copy_ignored=copy_ignored,
        state_dir=".covergen",
    )


def workspaces_for(root: Path, sandbox: str, environment=None, image=None, **settings):
    repo = RepoConfig(name="toy", root=root, **settings)
    return Workspaces(
        project=Project(name="toy", root=root, cwd=repo.cwd),
        tree=tree_of(root, repo.copy_ignored),
        repo=repo,
        config=Config(sandbox=sandbox, folder=root.parent, docker=DockerSettings(image=image)),
        runner=RUNNER,
        environment=environment or Environment(),
        plugins=plugins(),
    )


def sh(shell, script: str, **options):
    return shell.run(["sh", "-c", script], **options)


def unique_sleep() -> str:
    """A duration for `sleep` by which `sleepers` knows the test's own processes."""
    return f"90.{int.from_bytes(os.urandom(4))}"


def sleepers(duration: str) -> int:
    listing = subprocess.run(["ps", "-A", "-o", "args="], capture_output=True, text=True).stdout
    return listing.splitlines().count(f"sleep {duration}")


def eventually(condition) -> bool:
    deadline = time.monotonic() + 30
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return bool(met)
