"""Real signals, sent to a covergen in a process of its own."""

import json
import signal
import subprocess
import sys

import pytest

from support.packages import Packages, good_test
from support.projects import GOOD, Shop, code, write
from support.workspaces import eventually, sleepers, unique_sleep

# Work that takes no notice of the first signal.
STUBBORN = """
import os, sys, time
from covergen_core.cli.signals import winding_down
from covergen_core.execution.process.spawn import Interrupted, resume, run_host
with winding_down(lambda name: os.write(1, name.encode() + b"\\n")):
    try:
        while True:
            try:
                run_host(["sleep", sys.argv[1]])
            except Interrupted:
                resume()
                os.write(1, b"going on\\n")
    finally:
        os.write(1, b"wound down\\n")
"""


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_sigint_keeps_the_accepted_tests_and_writes_the_report(tmp_path, command):
    mono, report = Packages(tmp_path, {"one": {"a": {"first": 2, "last": 1}}}), tmp_path / "r.json"
    write(mono.replies, {"last.signal": "INT"})

    argv = [sys.executable, "-m", "covergen_core", command, "--report", report]
    assert subprocess.run(argv, cwd=mono.root).returncode == 130

    assert json.loads(report.read_text())["abortedBy"] == "SIGINT"
    assert (mono.root / "one/tests/test_a.py").read_text() == good_test("a", "first", 2)


def stopped_at_a_sleep(shop, seconds, *arguments):
    argv = [sys.executable, "-m", "covergen_core", *arguments, "--json"]
    with subprocess.Popen(argv, cwd=shop.root, stdout=subprocess.PIPE) as ours:
        slept = eventually(lambda: sleepers(seconds))
        ours.send_signal(signal.SIGINT)
        report = json.load(ours.stdout)
    assert (slept, ours.returncode) == (True, 130)
    return report["repos"][0]


def test_a_stopped_gate_gives_the_rejections_that_it_has_and_accepts_nothing(tmp_path):
    shop, seconds = Shop(tmp_path), unique_sleep()
    specs = {
        "tests/test_wrong.py": code(GOOD).replace("15", "14"),
        "tests/test_good.py": GOOD,
        "tests/test_waits.py": f"import os\ndef test_it():\n    os.system('sleep {seconds}')\n",
    }
    write(shop.root, specs)

    result = stopped_at_a_sleep(shop, seconds, "gate", *specs)

    assert [each["status"] for each in result["candidates"]] == ["test_failed", "error"]


def test_a_stopped_audit_gives_the_cases_that_it_has_judged(tmp_path):
    seconds = unique_sleep()
    waiting = f"""
        import os
        from shop import label, price

        def test_price():
            assert price(20) == 20

        def test_waits_on_a_planted_bug():
            if label("a") != "<a>":
                os.system("sleep {seconds}")
    """
    shop = Shop(tmp_path, {"tests/test_shop.py": waiting})

    result = stopped_at_a_sleep(shop, seconds, "audit")

    assert [(each["case"], each["verdict"]) for each in result["cases"]] == [
        ("test_price", "keeps")
    ]


@pytest.mark.parametrize("second", [signal.SIGINT, signal.SIGTERM])
def test_a_second_signal_ends_it_at_once_with_its_children(second):
    nap = unique_sleep()
    with subprocess.Popen([sys.executable, "-c", STUBBORN, nap], stdout=subprocess.PIPE) as ours:
        try:
            assert eventually(lambda: sleepers(nap) == 1)
            ours.send_signal(signal.SIGINT)
            assert [ours.stdout.readline(), ours.stdout.readline()] == [b"SIGINT\n", b"going on\n"]
            assert eventually(lambda: sleepers(nap) == 1)
            ours.send_signal(second)
            assert (ours.wait(60), ours.stdout.read()) == (130, b"")
        finally:
            ours.kill()
    assert eventually(lambda: sleepers(nap) == 0)
