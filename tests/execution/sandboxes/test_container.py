import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from covergen_core.api import CovergenError
from support.workspaces import contents, eventually, sh, sleepers, unique_sleep, workspaces_for

pytestmark = pytest.mark.needs("bwrap")


def behaves_as_a_workspace(root, image):
    before = contents(root)
    with workspaces_for(root, "auto", image=image, env={"GIVEN": "a b"}) as workspaces:
        assert workspaces.sandbox_name == "docker"
        assert sh(workspaces.shell(), "cat .env src/a.toy; ! touch x").stdout == "a = 1\n"
        workspace = workspaces.open(0)
        workspace.put("src/a.toy", b"mutant ")
        out = workspace.new_out()
        script = (
            f'cat src/a.toy modules/dep/main -; echo "$GIVEN" > {out}/r; touch junk; echo no >&2'
        )
        done = sh(workspace, f"{script}; exit 3", stdin=" input")
        assert (done.exit_code, done.stdout, done.stderr) == (3, "mutant dependency input", "no\n")
        assert (out / "r").read_text() == "a b\n"
        assert workspace.litter() == ["junk"]
        assert workspace.spawn(["cat"]).ask({"at": str(workspace.root)}, 60) == {"at": str(root)}
    assert contents(root) == before


def test_commands_run_in_one_locked_down_container_that_is_removed(root, engine):
    behaves_as_a_workspace(root, "toy:1")
    _, created = engine.created
    limits = created["HostConfig"]
    assert not created["User"].startswith("0")
    assert (limits["NetworkMode"], limits["CapDrop"]) == ("none", ["ALL"])
    assert min(limits["Memory"], limits["NanoCpus"], limits["PidsLimit"]) > 0
    writable = [Path(mount["Source"]) for mount in limits["Mounts"] if not mount["ReadOnly"]]
    assert not any(path.is_relative_to(root) for path in writable)
    assert engine.containers == {}


def test_under_a_rootless_engine_a_tests_private_folder_is_ours_to_remove(root, engine):
    """Such an engine maps only its root to our user, and may have no CPU controller."""
    engine.info |= {"SecurityOptions": ["name=seccomp", "name=rootless"], "CpuCfsQuota": False}
    with workspaces_for(root, "docker", image="toy:1") as workspaces:
        workspace = workspaces.open(0)
        assert sh(workspace, "mkdir -m 700 own && touch own/file").ok
    (created,) = engine.created
    limits = created["HostConfig"]
    assert (created["User"], limits["CapDrop"], limits.get("NanoCpus")) == ("0:0", ["ALL"], None)
    assert not workspace.root.exists()


def test_an_engine_that_remaps_users_is_told_to_keep_ours(root, engine):
    engine.info["SecurityOptions"] = ["name=userns"]
    with workspaces_for(root, "docker", image="toy:1") as workspaces:
        workspaces.open(0)
    assert engine.created[0]["HostConfig"]["UsernsMode"] == "host"


@pytest.mark.skipif(
    not (os.environ.get("COVERGEN_TEST_IMAGE") and os.environ.get("DOCKER_HOST")),
    reason="set DOCKER_HOST and COVERGEN_TEST_IMAGE to use a real engine",
)
def test_a_real_engine_behaves_as_the_stand_in_does(root):
    image = os.environ["COVERGEN_TEST_IMAGE"]
    behaves_as_a_workspace(root, image)
    with workspaces_for(root, "docker", image=image) as workspaces:
        workspace = workspaces.open(0)
        assert sh(workspace, "id -u").stdout != "0\n"
        assert sh(workspace, "sleep 77 & sleep 77", timeout=3).timed_out
        assert "sleep" not in sh(workspace, "cat /proc/[0-9]*/comm | sort | uniq -d").stdout


def test_a_time_out_ends_the_command_inside_the_container(root, engine):
    nap = unique_sleep()
    with workspaces_for(root, "docker", image="toy:1") as workspaces:
        channel = workspaces.open(0).spawn(["sh", "-c", f"sleep {nap} & sleep {nap}"])
        assert eventually(lambda: sleepers(nap) == 2)
        assert channel.ask({}, 0.1) is None
        assert eventually(lambda: sleepers(nap) == 0)


KILLED_RUN = """
import sys
from pathlib import Path
from support.workspaces import workspaces_for
with workspaces_for(Path(sys.argv[1]), "docker", image="toy:1") as workspaces:
    workspaces.open(0).run(["sleep", sys.argv[2]])
"""


def test_sigkill_leaves_no_command_and_no_container(root, engine):
    nap = unique_sleep()
    argv = [sys.executable, "-c", KILLED_RUN, root, nap]
    with subprocess.Popen(argv, cwd=Path(__file__).parents[2]) as run:
        assert eventually(lambda: sleepers(nap) == 1)
        run.send_signal(signal.SIGKILL)
    assert eventually(lambda: not engine.containers and not sleepers(nap))


def test_a_container_that_never_started_is_cleared_by_the_next_run(root, engine):
    for _ in range(2):
        with workspaces_for(root, "docker", image="toy:1") as workspaces:
            workspaces.open(0)
        assert engine.containers == {}
        engine.containers["old"] = {**engine.created[0], "Id": "old", "State": "created"}


def test_with_container_root_the_images_own_dependencies_are_used(root, engine):
    with workspaces_for(root, "docker", image="toy:2", container_root="/app") as workspaces:
        assert sh(workspaces.open(0), "pwd; ls modules").stdout == "/app\n"
    assert {"Type": "volume", "Target": "/app/modules"} in engine.created[0]["HostConfig"]["Mounts"]
    assert "toy:2" in engine.images


@pytest.mark.parametrize(
    ("image", "cause"),
    [(None, "needs an image"), ("typo:1", "access denied"), ("huge:1", "no space left")],
)
def test_a_missing_image_is_explained(root, engine, image, cause):
    with (
        workspaces_for(root, "docker", image=image) as workspaces,
        pytest.raises(CovergenError, match=cause),
    ):
        workspaces.open(0)


def test_losing_the_container_or_the_engine_is_an_error_and_no_verdict(root, engine):
    with workspaces_for(root, "docker", image="toy:1") as workspaces:
        workspace = workspaces.open(0)
        engine.containers.clear()
        with pytest.raises(CovergenError, match="No such container"):
            workspace.run(["true"])
    os.unlink(engine.server_address)
    [check] = workspaces_for(root, "docker", image="toy:1").checks()
    assert (check.ok, check.warning) == (False, False)
    assert "DOCKER_HOST" in check.fix
