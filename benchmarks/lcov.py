"""Memory and time of `gaps` on large lcov files, and a race with diff-cover.

    python benchmarks/lcov.py [--diff-cover PROGRAM] [--repeat N]

Times are the CPU seconds of the whole command and its children, the best of N. It exits 1 if a
target is missed.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MEGABYTE = 1_000_000
LINES_A_FILE = 400
CHANGED_FILES = 20
GAPS = (sys.executable, "-m", "covergen_core", "gaps", "--coverage", "lcov.info")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(argv: Sequence[str], folder: Path, repeat: int) -> Cost:
    """The command's standard output is left in `out` beside the folder."""
    costs = []
    for _ in range(repeat):
        with (folder.parent / "out").open("wb") as out:
            child = subprocess.Popen(argv, cwd=folder, stdout=out, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"{' '.join(argv)} exited with {child.returncode}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        costs.append(Cost(usage.ru_utime + usage.ru_stime, peak / MEGABYTE))
    return Cost(min(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def make_project(folder: Path, megabytes: float) -> None:
    """A repository whose report has that size: a fifth uncovered, a branch every tenth line."""
    lines = range(1, LINES_A_FILE + 1)
    source = "".join(f"value_{line} = compute({line})\n" for line in lines)
    record = "".join(f"DA:{line},{line % 5 * 3}\n" for line in lines)
    record += "".join(f"BRDA:{line},0,{way},{way}\n" for line in lines[::10] for way in (0, 1))
    paths = [f"src/p{n // 100}/m{n}.py" for n in range(int(megabytes * MEGABYTE / len(record)) + 1)]
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(source)
    git = ("git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
    for step in (("init", "-qb", "main"), ("add", "."), ("commit", "-qm", "start")):
        subprocess.run([*git, *step], cwd=folder, check=True)
    for path in paths[:CHANGED_FILES]:
        (folder / path).write_text(source.replace("(1", "(-1"))
    with (folder / "lcov.info").open("w") as report:
        report.writelines(f"SF:{path}\n{record}end_of_record\n" for path in paths)


def race(folder: Path, diff_cover: str, repeat: int) -> tuple[Cost, Cost]:
    ours = measure([*GAPS, "--changed-since", "main", "--json"], folder, repeat)
    found = json.loads((folder.parent / "out").read_text())
    theirs = measure([diff_cover, "lcov.info", "--compare-branch", "main"], folder, repeat)
    if f"Total:   {found['total']} lines" not in (folder.parent / "out").read_text():
        sys.exit("diff-cover counted other lines, so the race says nothing")
    return ours, theirs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--diff-cover", default=shutil.which("diff-cover"), metavar="PROGRAM")
    parser.add_argument("--repeat", type=int, default=3, metavar="N")
    arguments = parser.parse_args()
    if not arguments.diff_cover:
        parser.error("install diff-cover, or name it with --diff-cover")
    print("| lcov | gaps --json | gaps --changed-since | diff-cover |\n|---|---|---|---|")
    whole, always_faster = {}, True
    for size in (0.1, 5, 50):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "project")
            make_project(folder, size)
            whole[size] = measure([*GAPS, "--json"], folder, arguments.repeat)
            ours, theirs = race(folder, arguments.diff_cover, arguments.repeat)
        always_faster &= ours.seconds < theirs.seconds
        cells = (f"{c.seconds:.2f} s, {c.megabytes:.0f} MB" for c in (whole[size], ours, theirs))
        print(f"| {size} MB | {' | '.join(cells)} |", flush=True)
    growth = whole[50].seconds / whole[5].seconds
    targets = {
        f"50 MB is read in under 150 MB ({whole[50].megabytes:.0f})": whole[50].megabytes < 150,
        f"ten times the size takes at most 12 times as long ({growth:.1f})": growth <= 12,
        "faster than diff-cover at each size": always_faster,
    }
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}")
    return int(not all(targets.values()))


if __name__ == "__main__":
    sys.exit(main())
