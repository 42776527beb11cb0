"""The parts of the benchmarks that count mistakes, and are quick enough for every change."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.toolchains import PROGRAMS, for_runners

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def run(script, *arguments):
    argv = [sys.executable, BENCHMARKS / script, *arguments]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@for_runners(name for name in PROGRAMS if (BENCHMARKS / f"gauntlets/{name}.yaml").exists())
def test_the_gate_keeps_no_bad_test_and_every_good_one(runner):
    files = sorted(BENCHMARKS.glob(f"gauntlets/{runner}*.yaml"))
    said = run("gauntlet.py", "--quick", *(f for f in files if "quick: true" in f.read_text()))

    assert re.search(r": 0 of [1-9]\d* bad kept, .* 0 of [1-9]\d* good rejected", said)


@pytest.mark.skipif(sys.platform != "linux", reason="it finds orphans the Linux way")
@pytest.mark.parametrize("sandbox", ["auto", "local"])
@pytest.mark.slow
def test_a_killed_run_harms_no_file_and_leaves_no_process(sandbox):
    said = run("kills.py", "--kills", "3", "--seed", "1", "--sandbox", sandbox, "pytest")

    assert "3 kills, 0 faults" in said


@pytest.mark.needs("go")
def test_a_go_suite_that_always_exits_0_is_rejected_warm_and_cold():
    said = run("gauntlet.py", "--also-cold", "--only=mainzero", BENCHMARKS / "gauntlets/go-3.yaml")

    assert "0 of 1 bad kept" in said
    assert "0 verdicts differ" in said
