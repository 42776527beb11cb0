"""Times covergen, with default settings, against the runs that it cannot do without.

    python benchmarks/speed.py file RUNNER...      `gate` on one file, and an MCP call for it
    python benchmarks/speed.py further RUNNER...   each further good test of the runner's gauntlet
    python benchmarks/speed.py hang                a test that never ends
    python benchmarks/speed.py files PROJECT 'SUITE COMMAND' 'FILES COMMAND' SPEC...
    python benchmarks/speed.py run PROJECT 'SUITE COMMAND' [ARGUMENT...]
    python benchmarks/speed.py harden PROJECT SOURCE SPEC    with mutmut in the project's .venv

A project is copied, with its installed dependencies. `run` counts the CPU of the whole machine,
since a sandbox hides its own, so nothing else may be running.
"""

from __future__ import annotations

import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import anyio
import gauntlet
import yaml
from commands import copy_project, timed
from harden import mutmut_counts
from mcp import Client, StdioServerParameters, stdio_client
from plain_gate import RECIPES, Candidate, add_candidate, plain_gate

from covergen_core.plugins import Plugins
from covergen_core.testing.fixtures import copy_fixture

COVERGEN = [sys.executable, "-m", "covergen_core"]
TIMINGS = 3


@contextmanager
def copy_of(project: str) -> Iterator[Path]:
    """Of a runner's fixture, or of a folder."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "project"
        if project in RECIPES:
            copy_fixture(Plugins().adapter(project).call("fixture") / "project", root)
        else:
            copy_project(Path(project), root)
        yield root


def new_candidate(root: Path, runner: str) -> Candidate:
    """A number that is new each time keeps build caches from knowing it."""
    return add_candidate(root, RECIPES[runner], time.time_ns() // 1000 % 10**7)


def median_of(argv: Sequence[str], root: Path) -> float:
    """After one run that fills the caches."""
    return statistics.median([timed(argv, root).seconds for _ in range(1 + TIMINGS)][1:])


def against_budget(root: Path, specs: Sequence[str], run: list[str], suite: list[str]) -> str:
    plain, whole = median_of(run, root), median_of(suite, root)
    ours, budget = median_of([*COVERGEN, "gate", *specs], root), 1 + 3 * plain + whole
    call = anyio.run(later_mcp_call, root, specs)
    return (
        f"a plain run {plain:.2f} s, the suite {whole:.2f} s; gate {ours:.1f} s, "
        f"{ours / budget:.1f}x its budget; MCP {call:.1f} s, {call / (1 + 2 * plain):.1f}x"
    )


async def later_mcp_call(root: Path, specs: Sequence[str]) -> float:
    path = f"{root / 'node_modules/.bin'}{os.pathsep}{os.environ['PATH']}"
    argv = [*COVERGEN[1:], "mcp", "--root", str(root), "--log-level", "error"]
    server = StdioServerParameters(command=COVERGEN[0], args=argv, env={**os.environ, "PATH": path})
    times = []
    async with Client(stdio_client(server)) as client:
        for _ in range(1 + TIMINGS):
            started = time.perf_counter()
            answer = (await client.call_tool("gate", {"files": list(specs)})).content[0].text
            times.append(time.perf_counter() - started)
            if not answer.startswith(f"{len(specs)} of"):
                raise SystemExit(answer)
    return statistics.median(times[1:])


def file(*runners: str) -> Iterator[str]:
    for runner in runners:
        with copy_of(runner) as root:
            new = new_candidate(root, runner)
            yield f"{runner}: {against_budget(root, [new.spec], new.run, new.suite)}"


def files(project: str, suite: str, run: str, *specs: str) -> Iterator[str]:
    with copy_of(project) as root:
        yield against_budget(root, specs, ["sh", "-c", run], ["sh", "-c", suite])


def further(*runners: str) -> Iterator[str]:
    for runner in runners:
        with copy_of(runner) as root:
            timed(new_candidate(root, runner).run, root)
            plain = statistics.median(
                plain_gate(root, new_candidate(root, runner)) for _ in range(3)
            )
        source = Path(gauntlet.__file__).with_name("gauntlets") / f"{runner}.yaml"
        listed = yaml.safe_load(source.read_text())["candidates"]
        good = [each["name"] for each in listed if each["expect"] == ["accepted"]]
        times = []
        for names in (good[:1], good[:1], good):
            started = time.perf_counter()
            gauntlet.judge(source, only=names)
            times.append(time.perf_counter() - started)
        each = (times[2] - times[1]) / (len(good) - 1)
        yield f"{runner}: plain {plain:.2f} s, ours {each:.2f} s: {plain / each:.1f}x cheaper"


def hang() -> Iterator[str]:
    with copy_of("pytest") as root:
        (root / "tests/test_hang.py").write_text(
            "def test_hang():\n    while True:\n        pass\n"
        )
        done = timed([*COVERGEN, "gate", "tests/test_hang.py"], root, passes=False)
        yield f"{done.seconds:.1f} s: {done.out.splitlines()[0]}"


def run(project: str, suite: str, *arguments: str) -> Iterator[str]:
    def cpu_seconds(argv: Sequence[str]) -> tuple[float, str]:
        def spent() -> float:
            user, nice, system = Path("/proc/stat").read_text().split()[1:4]
            return (int(user) + int(nice) + int(system)) / os.sysconf("SC_CLK_TCK")

        before, done = spent(), timed(argv, root)
        return spent() - before, done.out

    with copy_of(project) as root:
        own = min(cpu_seconds(["sh", "-c", suite])[0] for _ in range(2))
        ours, body = cpu_seconds([*COVERGEN, "run", *arguments])
        yield f"{body.splitlines()[0]}; {ours:.1f} s of CPU, {ours / own:.1f}x {own:.1f} s"


def harden(project: str, source: str, spec: str) -> Iterator[str]:
    started = time.perf_counter()
    counts = mutmut_counts(
        Path(project), source, [spec], Path(project, ".venv/bin/python").absolute()
    )
    judged = counts["killed"] + counts["survived"]
    yield f"mutmut: {judged} judged, {judged / (time.perf_counter() - started):.1f} a second"
    with copy_of(project) as root:
        argv = [*COVERGEN, "run", "--harden", "--show-prompt", "--file", source]
        first, again = timed(argv, root), timed(argv, root)
    judged = int(re.findall(r"the suite catches \d+ of (\d+)", first.err)[0])
    yield f"covergen: {judged} judged, {judged / first.seconds:.1f} a second"
    yield f"again: {again.seconds:.1f} s, {again.seconds / first.seconds:.2f} of the first"


if __name__ == "__main__":
    rows = {each.__name__: each for each in (file, files, further, hang, run, harden)}
    if not sys.argv[1:] or sys.argv[1] not in rows:
        raise SystemExit(__doc__)
    for line in rows[sys.argv[1]](*sys.argv[2:]):
        print(line, flush=True)
