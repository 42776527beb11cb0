"""Times the gate against the plain cold gate: three passes and five mutants, a process each.

    python benchmarks/speed.py RUNNER... [--project PATH --source-dir DIR --spec-dir DIR]

Both gates judge the same candidates, which are added to a copy of the runner's fixture or of the
project. `checks` is what a candidate's own checks take, by the report. `all in` is what each
candidate after the first adds to the whole command, its part in the shared runs included.
"""

from __future__ import annotations

import argparse
import json
import os
import posixpath
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import yaml

from covergen_core.plugins import Plugins
from covergen_core.testing.fixtures import copy_fixture

RECIPES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
MUTANTS = (("> 10", ">= 10"), ("* 3", "* 2"), ("3 + ", "3 - "), ("+ 7", "- 7"), ("+ 7", "+ 8"))
TIMINGS = 3


@dataclass(frozen=True)
class Candidate:
    source: str
    spec: str
    run: list[str]
    measure: list[str]


def add_candidate(root: Path, recipe: dict[str, Any], number: int) -> Candidate:
    source, spec = (
        Template(posixpath.join(*recipe[kind])).substitute(n=number) for kind in ("source", "spec")
    )
    stem, folder = posixpath.splitext(source)[0], posixpath.dirname(source)
    own_python = root / ".venv/bin/python"
    neighbours = "".join(file.read_text() for file in sorted((root / folder).glob("*.go")))
    values = {
        "n": number,
        "source": source,
        "spec": spec,
        "folder": folder,
        "module": stem.removeprefix("src/").replace("/", "."),
        "relative": "./" + posixpath.relpath(stem, posixpath.dirname(spec)),
        "package": next(iter(re.findall(r"^package (\w+)", neighbours, re.MULTILINE)), ""),
        "python": own_python if own_python.exists() else sys.executable,
    }
    texts = [(source, recipe["code"]), (spec, recipe["test"])]
    for path, text in [*texts, *filter(None, [recipe.get("declare")])]:
        with (root / path).open("a") as file:
            file.write(Template(text).substitute(values))
    run, measure = (
        shlex.split(Template(recipe.get(key, recipe["run"])).substitute(values))
        for key in ("run", "measure")
    )
    return Candidate(source, spec, run, measure)


def timed(argv: Sequence[str], root: Path, *, passes: bool = True) -> tuple[float, str]:
    path = f"{root / 'node_modules/.bin'}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "CI": "true"}
    started = time.perf_counter()
    done = subprocess.run(argv, cwd=root, env=env, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if bool(done.returncode) == passes:
        raise SystemExit(f"{shlex.join(argv)} exited {done.returncode}\n{done.stdout}{done.stderr}")
    return seconds, done.stdout


def plain_gate(root: Path, candidate: Candidate) -> tuple[float, float]:
    """The time of all eight runs, and of the third alone."""
    runs = [timed(argv, root)[0] for argv in (candidate.measure, candidate.run, candidate.run)]
    source = root / candidate.source
    text = source.read_text()
    for number, (old, new) in enumerate(MUTANTS, 1):
        # Another size each time, or a cache might take the file for the last one.
        source.write_text(text.replace(old, new, 1) + "\n" * 2 * number)
        runs.append(timed(candidate.run, root, passes=False)[0])
    source.write_text(text)
    return sum(runs), runs[2]


def our_gate(
    root: Path, runner: str, candidates: Sequence[Candidate], *flags: str
) -> tuple[float, float]:
    """The time of the command, and the median time of one candidate's own checks."""
    argv = [sys.executable, "-m", "covergen_core", "gate", "--json", "--refresh-baseline"]
    argv += ["--runner", runner, "--jobs", "1", *flags, *(each.spec for each in candidates)]
    seconds, report = timed(argv, root)
    verdicts = json.loads(report)["repos"][0]["candidates"]
    return seconds, statistics.median(each["durationMs"] for each in verdicts) / 1000


def copy_project(project: Path, root: Path) -> None:
    shutil.copytree(project, root, symlinks=True)
    for link in root.glob(".venv/lib/*/site-packages/*.pth"):
        link.write_text(link.read_text().replace(str(project.resolve()), str(root)))


def measure(runner: str, given: argparse.Namespace) -> str:
    recipe = RECIPES[runner]
    for kind, folder in (("source", given.source_dir), ("spec", given.spec_dir)):
        recipe[kind][0] = folder or recipe[kind][0]
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "project"
        if given.project:
            copy_project(given.project, root)
        else:
            copy_fixture(Plugins().adapter(runner).call("fixture") / "project", root)
        # A number that is new each time keeps build caches from knowing the candidates.
        first = time.time_ns() // 1000 % 10**6 * 100
        candidates = [add_candidate(root, recipe, first)]
        timed(candidates[0].run, root)
        one = min(our_gate(root, runner, candidates)[0] for _ in range(TIMINGS))
        candidates += [add_candidate(root, recipe, first + n) for n in range(1, given.candidates)]
        whole, checks = our_gate(root, runner, candidates)
        # Build caches now know the candidates, so the usual flags are timed once more.
        compared = ["", *given.versus] if given.versus else []
        times = [our_gate(root, runner, candidates, *flags.split())[0] for flags in compared]
        runs = [plain_gate(root, each) for each in candidates[: given.plain]]
    plain, cold = map(statistics.median, zip(*runs, strict=True))
    all_in = (whole - one) / (len(candidates) - 1)
    cells = [f"{cold:.2f} s", f"{plain:.2f} s"]
    cells += [f"{seconds:.3f} s, {plain / seconds:.1f}x" for seconds in (checks, all_in)]
    cells += [f"{one:.1f} s", *(f"{times[0] / seconds:.2f}x" for seconds in times[1:])]
    return f"| {runner} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("runners", nargs="+", choices=list(RECIPES))
    parser.add_argument("--project", type=Path)
    parser.add_argument("--source-dir", help="the project's folder for the added sources")
    parser.add_argument("--spec-dir", help="the project's folder for the added specs")
    parser.add_argument("--candidates", type=int, default=20)
    parser.add_argument("--plain", type=int, help="how many of them face the plain gate (all)")
    parser.add_argument(
        "--versus", action="append", default=[], help="flags for another run, such as '--jobs 2'"
    )
    given = parser.parse_args()
    print("| Runner | One cold run | Plain gate | Checks | All in | One file |", *given.versus)
    for runner in given.runners:
        print(measure(runner, given), flush=True)


if __name__ == "__main__":
    main()
