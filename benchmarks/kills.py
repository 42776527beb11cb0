"""Kills `covergen run` at random moments: python benchmarks/kills.py [--kills N] RUNNER...

After each SIGKILL, every file of the project must be as before or as a whole run leaves it, no
process may live on, and the next run must complete and leave no workspace behind. Linux only.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from covergen_core.plugins import Plugins
from covergen_core.testing.fixtures import copy_fixture
from covergen_core.testing.manifest import read_fixture

_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER
_SECONDS_TO_DIE = 5
_NOT_THE_USERS = {".covergen", "node_modules"}
_REPLY = 'case $COVERGEN_SOURCE in "$1") cat "$0/good.txt";; *) cat "$0/good_new.txt";; esac'

Snapshot = dict[Path, bytes]


class Project:
    """A runner's fixture, with a generator that gives one good test for each of two sources."""

    def __init__(self, runner: str, folder: Path, sandbox: str) -> None:
        fixture = read_fixture(Plugins().adapter(runner).call("fixture"))
        self.root = copy_fixture(fixture.project, folder / "project")
        self.temporary = folder / "tmp"
        self.temporary.mkdir()
        replier = ["sh", "-c", _REPLY, str(fixture.folder / "kit"), fixture.manifest.source]
        config = {
            "generator": "command",
            "command": {"argv": replier},
            "sandbox": sandbox,
            "gate": {"confirm_runs": 2, "max_repair_rounds": 0},
            "repos": [{"name": runner, "runner": runner}],
        }
        (self.root / "covergen.yaml").write_text(json.dumps(config))

    def start(self) -> subprocess.Popen[str]:
        argv = [sys.executable, "-m", "covergen_core", "run", "--refresh-baseline"]
        env = {**os.environ, "TMPDIR": str(self.temporary)}
        return subprocess.Popen(
            argv,
            cwd=self.root,
            env=env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )

    def complete(self) -> str | None:
        """What went wrong, if anything did."""
        run = self.start()
        said = run.communicate()[1]
        return None if run.returncode in (0, 2) else said

    def snapshot(self) -> Snapshot:
        found = {}
        for folder, inner, names in os.walk(self.root):
            inner[:] = set(inner) - _NOT_THE_USERS
            found.update({Path(folder, name): Path(folder, name).read_bytes() for name in names})
        return found

    def restore(self, before: Snapshot) -> None:
        for file in self.snapshot().keys() - before.keys():
            file.unlink()
        for file, data in before.items():
            file.write_bytes(data)


def orphans() -> list[int]:
    """Those of our descendants that still live after a few seconds. They are then ended."""
    deadline = time.monotonic() + _SECONDS_TO_DIE
    with suppress(ChildProcessError):
        while time.monotonic() < deadline:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.02)
    left = [int(pid) for pid in Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()]
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    return left


def faults(project: Project, kills: int, chance: random.Random) -> Iterator[str]:
    before = project.snapshot()
    for _ in range(2):  # The first run fills the build caches.
        project.restore(before)
        started = time.monotonic()
        if (said := project.complete()) or (after := project.snapshot()) == before:
            raise SystemExit(f"An unharmed run wrote no test.\n{said}")
    seconds = time.monotonic() - started
    for _ in range(kills):
        project.restore(before)
        moment, run = chance.uniform(0, seconds), project.start()
        time.sleep(moment)
        run.kill()
        run.wait()
        when = f"killed at {moment:.2f} of {seconds:.2f} s"
        if left := orphans():
            yield f"{when}: processes {left} lived on"
        now = project.snapshot()
        for file in now.keys() | before.keys():
            if now.get(file) not in (before.get(file), after.get(file)):
                yield f"{when}: {file.name} is neither as before nor whole"
        if (said := project.complete()) or project.snapshot() != after:
            yield f"{when}: the next run did not complete\n{said}"
        if litter := [*project.temporary.glob("*/*")]:
            yield f"{when}: the next run left {litter}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("runners", nargs="+")
    parser.add_argument("--kills", type=int, default=100, help="in all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sandbox", default="auto")
    given = parser.parse_args()
    ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    chance, total = random.Random(given.seed), 0
    for index, runner in enumerate(given.runners):
        kills = len(range(index, given.kills, len(given.runners)))
        with tempfile.TemporaryDirectory() as folder:
            found = list(faults(Project(runner, Path(folder), given.sandbox), kills, chance))
        print(f"{runner}: {kills} kills, {len(found)} faults", *found, sep="\n  ", flush=True)
        total += len(found)
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
