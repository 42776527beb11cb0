import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from covergen_core.api import CovergenError
from covergen_core.execution.git import git, head, is_repository
from covergen_core.execution.process import spawn
from covergen_core.execution.process.spawn import Interrupted, end_all_children, resume, run_host
from support.workspaces import eventually, sh, sleepers, unique_sleep, workspaces_for


def test_large_input_and_bytes_that_are_not_utf8_come_back_whole():
    text = "é\udcff\r\n" * 100_000
    assert run_host(["cat"], stdin=text).stdout == text


def test_a_given_environment_is_the_whole_environment():
    assert run_host(["/usr/bin/env"], env={"ONLY": "this"}).stdout == "ONLY=this\n"


def test_a_program_that_ignores_its_input_still_ends():
    assert run_host(["true"], stdin="x" * 1_000_000).ok


def test_exits_are_noticed_where_there_are_no_process_descriptors(monkeypatch):
    monkeypatch.delattr(os, "pidfd_open", raising=False)
    assert run_host(["sh", "-c", "exit 3"]).exit_code == 3


def test_git_works_from_a_subfolder_and_inside_another_repositorys_hook(root, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(root.parent / "other"))
    assert git(root / "src", "ls-files").split() == ["a.toy", "deep/b.toy"]
    assert is_repository(root / "src")
    assert not is_repository(root.parent)
    assert head(root) is None
    with pytest.raises(CovergenError, match="no-such-ref"):
        git(root, "log", "no-such-ref")


def test_a_missing_program_exits_127_and_is_named(root, sandbox):
    with workspaces_for(root, sandbox) as workspaces:
        done = workspaces.open(0).run(["no-such-program"])
    assert done.exit_code == 127
    assert "no-such-program" in done.stderr


@pytest.mark.needs("setsid")
@pytest.mark.parametrize(("ending", "timed_out"), [("exit 0", False), ("wait", True)])
def test_no_grandchild_outlives_its_command(root, sandbox, ending, timed_out):
    nap = unique_sleep()
    script = (
        f"sleep {nap} & (setsid sh -c 'touch up; exec sleep {nap}' &); until [ -e up ]; do :; done"
    )
    with workspaces_for(root, sandbox) as workspaces:
        done = sh(workspaces.open(0), f"{script}; {ending}", timeout=0.5 if timed_out else 60)
        assert done.timed_out == timed_out
        assert eventually(lambda: sleepers(nap) == 0)


def test_an_interrupt_stops_workspaces_but_not_later_trusted_programs(root):
    nap = unique_sleep()
    with workspaces_for(root, "local") as workspaces, ThreadPoolExecutor() as pool:
        workspace = workspaces.open(0)
        channel = workspace.spawn(["sleep", nap])
        calls = [
            pool.submit(workspace.run, ["sleep", nap]),
            pool.submit(run_host, ["sleep", nap]),
            pool.submit(channel.ask, {}, 60),
        ]
        assert eventually(lambda: len(spawn._children.running) == 3)
        end_all_children()
        assert [type(call.exception()) for call in calls] == [Interrupted] * 3
        with pytest.raises(Interrupted):
            workspace.run(["true"])
        assert run_host(["true"]).ok
        resume()
        assert workspace.run(["true"]).ok
    assert sleepers(nap) == 0


KILLED_RUN = """
import sys
from pathlib import Path
from support.workspaces import sh, workspaces_for
workspaces = workspaces_for(Path(sys.argv[1]), sys.argv[2])
workspace = workspaces.open(0)
print(workspace.scratch, flush=True)
workspace.spawn(["sleep", sys.argv[3]])
sh(workspace, "(setsid sleep $NAP &); sleep $NAP", env={"NAP": sys.argv[3]})
"""


@pytest.mark.needs("setsid")
@pytest.mark.parametrize(
    "name", ["local", pytest.param("bubblewrap", marks=pytest.mark.needs("bwrap"))]
)
def test_sigkill_leaves_no_child_and_the_next_start_clears_the_workspace(root, name):
    nap = unique_sleep()
    with subprocess.Popen(
        [sys.executable, "-c", KILLED_RUN, root, name, nap],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        text=True,
    ) as run:
        scratch = Path(run.stdout.readline().strip())
        assert eventually(lambda: sleepers(nap) == 3)
        with workspaces_for(root, "local") as other:
            other.open(0)
        assert scratch.exists()
        run.send_signal(signal.SIGKILL)
    assert eventually(lambda: sleepers(nap) == 0)
    with workspaces_for(root, "local") as workspaces:
        workspaces.open(0)
        assert eventually(lambda: not scratch.exists())


@pytest.mark.parametrize(
    ("setting", "value", "script"),
    [
        (
            "COVERGEN_MAX_MEMORY_MB",
            "30",
            f"{sys.executable} -c 'x = b\"x\" * 60_000_000; input()' <>p",
        ),
        ("COVERGEN_MAX_PROCESSES", "8", "for i in $(seq 16); do sleep 60 & done; wait"),
        ("COVERGEN_MAX_OUTPUT_MB", "1", "yes | head -c 20000000; sleep 60"),
    ],
    ids=["memory", "processes", "output"],
)
def test_a_runaway_is_stopped_and_the_workspace_goes_on(
    root, sandbox, monkeypatch, setting, value, script
):
    monkeypatch.setenv(setting, value)
    with workspaces_for(root, sandbox, validate=[[sys.executable]]) as workspaces:
        workspace = workspaces.open(0)
        done = sh(workspace, f"mkfifo p; {script}")
        assert done.timed_out
        assert setting in done.stderr
        assert len(done.stdout) < 100_000
        assert workspace.run(["true"]).ok


@pytest.mark.needs("node")
def test_a_runtime_that_reserves_much_address_space_is_not_stopped(root, monkeypatch):
    monkeypatch.setenv("COVERGEN_MAX_MEMORY_MB", "200")
    script = "new WebAssembly.Memory({initial: 1}); setTimeout(() => {}, 250)"
    with workspaces_for(root, "local") as workspaces:
        assert workspaces.open(0).run(["node", "-e", script]).ok


def test_a_limit_that_is_no_number_is_refused(root, monkeypatch):
    monkeypatch.setenv("COVERGEN_MAX_MEMORY_MB", "2GB")
    with pytest.raises(CovergenError, match="COVERGEN_MAX_MEMORY_MB"):
        workspaces_for(root, "local")


def test_a_channel_skips_noise_and_outlives_the_thread_that_made_it(root, sandbox):
    echo = "while read -r line; do echo noise; echo '{oops'; echo \"$line\"; done"
    with workspaces_for(root, sandbox) as workspaces:
        workspace = workspaces.open(0)
        made = []

        def start():
            made.append(workspace.spawn(["sh", "-c", echo]))
            made[0].ask({}, 60)

        maker = threading.Thread(target=start)
        maker.start()
        maker.join()
        path = workspace.root / "src"
        assert made[0].ask({"paths": [str(path)]}, 60) == {"paths": [workspace.visible(path)]}


def test_a_channel_that_dies_or_hangs_answers_none(root):
    nap = unique_sleep()
    with workspaces_for(root, "local") as workspaces:
        workspace = workspaces.open(0)
        dying = workspace.spawn(["sh", "-c", "read x; echo '{\"last\": 1}'; echo why >&2"])
        assert dying.ask({}, 60) == {"last": 1}
        assert dying.ask({}, 60) is None
        assert dying.errors == "why\n"
        assert workspace.spawn(["sleep", nap]).ask({}, 0.1) is None
        assert sleepers(nap) == 0
        missing = workspace.spawn(["no-such-program"])
        assert missing.ask({}, 60) is None
        assert "no-such-program" in missing.errors
