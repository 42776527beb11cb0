import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from covergen_core.execution.process.spawn import run_host
from support.history import branched, commit
from support.packages import Packages, by_name, coverage_of, good_test
from support.projects import covergen, snapshot, write

LAYOUT = {"one": {"a": {"wide": 4, "nested": 3, "third": 2}}, "two": {"b": {"fourth": 2, "no": 1}}}
WIDE = good_test("a", "wide", 4).replace("import wide", "import nested, wide")
LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")
KEY = "dummy-key-that-stays-here"


def monorepo(folder):
    """The test of `wide` covers `nested` too, and `no` gets no test. The names hash to
    different shards: `nested` must not share one with `wide`."""
    mono = Packages(folder, LAYOUT)
    write(mono.replies, {"wide": f"{WIDE}    assert nested(4) == 14\n", "no": ""})
    branched(mono.root, {})
    return mono


@pytest.fixture(scope="module")
def one_sweep(tmp_path_factory):
    mono = monorepo(tmp_path_factory.mktemp("one-sweep"))
    outcome = mono("sweep", "--all", "--generator", "command")
    assert [repo["accepted"] for repo in outcome.json["repos"]] == [2, 1]
    return coverage_of(outcome), specs_of(mono)


def specs_of(mono):
    return {path: data for path, data in snapshot(mono.root).items() if "/tests/" in path}


def test_three_shards_and_a_merge_give_what_one_sweep_does(tmp_path, one_sweep):
    mono, reports = monorepo(tmp_path), [tmp_path / f"{index}.json" for index in (1, 2, 3)]
    before = snapshot(mono.root)
    shards = [mono("sweep", "--all", "--shard", f"{r.stem}/3", "--report", r) for r in reports]
    assert sorted(mono.asked()) == ["fourth", "nested", "no", "third", "wide"]
    assert sum(shard.statuses.count("accepted") for shard in shards) == 4
    assert snapshot(mono.root) == before

    def refusal(*files):
        outcome = mono("merge", *files)
        assert (outcome.code, snapshot(mono.root)) == (1, before)
        return outcome.err

    def altered(change):
        report = json.loads(reports[2].read_text())
        change(report)
        (tmp_path / "altered.json").write_text(json.dumps(report))
        return refusal(*reports[:2], tmp_path / "altered.json")

    assert "shard 2/3 is missing" in refusal(reports[0], reports[2])
    assert "1/3 is given twice" in refusal(reports[0], *reports)
    assert "number of shards" in altered(lambda r: r["shard"].update(count=4))
    assert "commit of one" in altered(lambda r: r["shard"]["journals"][0].update(baseSha="0"))
    assert "`limit`" in altered(lambda r: r["shard"]["terms"].update(limit=1))
    assert "interrupted" in altered(lambda r: r.update(abortedBy="SIGINT"))
    assert "not the whole report" in altered(lambda r: r.pop("shard"))
    assert "other settings" in refusal(*reports, "--gain", "optional")

    merged = mono("merge", *reversed(reports))
    assert (merged.code, coverage_of(merged), specs_of(mono)) == (0, *one_sweep)
    assert (by_name(merged)["one"]["rejected"], mono.asked()) == ({"no_coverage_gain": 1}, [])

    commit(mono.root, {})
    assert "Check out the shards' commit" in mono("merge", *reports).err


@pytest.mark.parametrize("text", ["0/3", "4/3", "1", "a/b", ""])
def test_a_shard_that_cannot_be_is_an_error(text):
    outcome = covergen("sweep", "--shard", text)
    assert (outcome.code, "names no shard" in outcome.err) == (1, True)


class Dask(ExitStack):
    """A scheduler and its workers, each a process of its own on the loopback address."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.workers = folder, {}

    def start(self, names, env):
        from distributed import Client

        file = str(self.folder / "scheduler.json")
        self._spawn("dask_scheduler", "--port", "0", "--scheduler-file", file, env=env)
        for name in names:
            options = ("--scheduler-file", file, "--name", name, "--nthreads", "1", "--no-nanny")
            self.workers[name] = self._spawn("dask_worker", *options, env=env)
        self.client = self.enter_context(Client(scheduler_file=file, timeout=120))
        self.client.wait_for_workers(len(names), timeout=120)
        return self.client.scheduler.address

    def kill_the_first_to_judge(self, over):
        names = {at: w["name"] for at, w in self.client.scheduler_info()["workers"].items()}
        while not over.wait(0.05):
            for address, tasks in self.client.processing().items():
                if any(task.startswith("judge") for task in tasks):
                    return self.workers[names[address]].kill()
        return None

    def _spawn(self, module, *arguments, env):
        argv = [sys.executable, "-m", f"distributed.cli.{module}", *LOOPBACK, *arguments]
        process = self.enter_context(subprocess.Popen(argv, cwd=self.folder, env=env))
        self.callback(process.kill)
        return process


def test_two_workers_give_what_one_sweep_does_though_one_is_killed(
    tmp_path, monkeypatch, one_sweep
):
    pytest.importorskip("distributed")
    mono, env, sent = monorepo(tmp_path), dict(os.environ), []
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    mono.config["repos"][0] |= {"pass_env": ["ANTHROPIC_API_KEY"]}
    mono.config["repos"][1] |= {"install": [["no-such-toolchain"]]}
    mono.configure()
    commit(mono.root, {})
    from covergen_core.sweep.distributed.cluster import Cluster

    submit = Cluster._submit
    monkeypatch.setattr(Cluster, "_submit", lambda *a: (sent.append(a[2]), submit(*a))[1])

    with Dask(tmp_path) as dask:
        address = dask.start(["a", "b"], env)
        unable = mono("sweep", "--all", "--cluster", address)
        assert (unable.code, mono.asked()) == (1, [])
        assert "No worker can run the pytest tests of two" in unable.err

        mono.config["repos"][1].pop("install")
        mono.configure()
        commit(mono.root, {})
        over = threading.Event()
        killer = threading.Thread(target=dask.kill_the_first_to_judge, args=[over])
        killer.start()
        try:
            outcome = mono("sweep", "--all", "--cluster", address)
        finally:
            over.set()
            killer.join()
        assert {worker.poll() for worker in dask.workers.values()} == {None, -9}

    assert (outcome.code, coverage_of(outcome), specs_of(mono)) == (0, *one_sweep)
    jobs = [job for job in sent if isinstance(job, bytes)]
    assert any(b"test_wide" in job for job in jobs)
    assert not any(KEY.encode() in job or b"replier" in job for job in jobs)


@pytest.mark.needs("actionlint")
def test_the_nightly_workflow_passes_actionlint():
    workflow = Path(__file__).parents[3] / "examples/workflows/nightly.yml"
    done = run_host(["actionlint", workflow])
    assert done.ok, done.output
