import signal
import subprocess
import sys
from pathlib import Path

import pytest

from covergen_core.api import CovergenError
from support.engine import SYSTEM
from support.workspaces import contents, sh, sleepers, tree_of, unique_sleep, workspaces_for, write


def in_place(root, **settings):
    return workspaces_for(root, "auto", workspace="in-place", **settings)


def container_prefix(root):
    """Like `docker compose exec`: none of our variables, another folder, the root at /app."""
    return ["env", "-i", "PATH=/usr/bin:/bin", *SYSTEM, "--bind", str(root), "/app"]


@pytest.mark.needs("bwrap")
def test_drivers_reports_variables_and_time_outs_cross_the_prefix(root, tmp_path):
    write(tmp_path, {"driver.sh": 'echo "$PWD $1 $GIVEN $ONCE $CI $(cat)" > "$2/report"'})
    prefix, nap, before = container_prefix(root), unique_sleep(), contents(root)
    settings = {"container_root": "/app", "cwd": "src", "env": {"GIVEN": "a b"}}
    with in_place(root, command_prefix=prefix, **settings) as workspaces:
        assert sh(workspaces.shell(), "pwd").stdout == "/app/src\n"
        workspace = workspaces.open(0)
        driver, out = workspace.install(tmp_path / "driver.sh"), workspace.new_out()
        done = workspace.run(["sh", driver, root / "x", out], env={"ONCE": "'"}, stdin="input")
        assert done.ok, done
        assert (out / "report").read_text() == "/app/src /app/x a b ' true input\n"
        assert workspace.relative("/app/src/a.toy") == "src/a.toy"
        assert workspace.spawn(["cat"]).ask({"at": str(root)}, 60) == {"at": "/app"}
        assert workspace.run(["no-such-program"]).exit_code == 127
        assert workspace.run(["sleep", nap], timeout=0.3).timed_out
        assert sleepers(nap) == 0
        assert workspace.litter() == []
    assert contents(root) == before


def test_given_variables_cross_in_a_private_file_and_never_as_arguments(root, tmp_path):
    seen, token = tmp_path / "arguments", "dummy 'token'\n$HOME `x`"
    prefix = ["sh", "-c", f'echo "$@" > {seen}; exec env -i PATH=/usr/bin:/bin "$@"', "prefix"]
    with in_place(root, command_prefix=prefix, env={"TOKEN": token}) as workspaces:
        done = sh(workspaces.open(0), 'printf %s "$TOKEN"; ls -l .covergen/*/$COVERGEN_LEASE >&2')
        assert (done.stdout, done.stderr[:10]) == (token, "-rw-------")
        assert not list(root.glob(".covergen/*/lease-*"))
    assert ("CI=true" in seen.read_text(), "dummy" in seen.read_text()) == (True, False)


@pytest.mark.parametrize("name", ["bubblewrap", "docker"])
def test_a_sandbox_that_was_asked_for_is_not_silently_dropped(root, name):
    with pytest.raises(CovergenError, match=f"The {name} sandbox cannot hold toy"):
        workspaces_for(root, name, workspace="in-place")


@pytest.mark.needs("bwrap")
def test_a_wrong_container_root_is_named(root):
    with (
        in_place(root, command_prefix=container_prefix(root), container_root="/srv") as workspaces,
        pytest.raises(CovergenError, match="container_root"),
    ):
        workspaces.shell().run(["true"])


def test_it_warns_uses_one_job_and_keeps_other_runs_out(root):
    with in_place(root) as workspaces:
        assert workspaces.max_jobs == 1
        assert any("live files" in c.detail and c.warning for c in workspaces.checks())
        workspaces.open(0)
        with pytest.raises(CovergenError, match="Another covergen run"):
            tree_of(root)


def test_closing_undoes_edits_and_litter(root):
    before = contents(root)
    with in_place(root) as workspaces:
        workspace = workspaces.open(0)
        workspace.put("src/a.toy", b"mutant")
        workspace.put("tests/new.toy", b"candidate")
        workspace.put(".gitignore", None)
        assert (root / "src/a.toy").read_text() == "mutant"
        sh(workspace, "echo x > src/deep/b.toy; echo y > junk")
        assert workspace.litter() == ["junk", "src/deep/b.toy"]
        sh(workspace, "rm -r src/deep")
    assert contents(root) == before
    assert not (root / "tests").exists()
    assert {file.read_text() for file in root.glob(".covergen/rescued/*/junk")} == {"y\n"}


def test_the_users_edits_between_commands_are_kept(root, caplog):
    edits = {"src/deep/b.toy": "edited", "notes/todo": "new", "src/a.toy": "mutant, and an edit"}
    with in_place(root) as workspaces:
        workspace = workspaces.open(0)
        workspace.put("src/a.toy", b"mutant")
        write(root, edits)
        assert workspace.run(["true"]).ok
        assert workspace.litter() == []
    assert {path: (root / path).read_text() for path in edits} == edits
    assert "may hold a planted bug" in caplog.text
    assert [f.read_text() for f in root.glob(".covergen/rescued/*/src/a.toy")] == ["a = 1\n"]


KILLED_RUN = """
import os, signal, sys
from pathlib import Path
from support.workspaces import workspaces_for
workspace = workspaces_for(Path(sys.argv[1]), "local", workspace="in-place").open(0)
workspace.put("src/a.toy", b"first mutant")
workspace.put("src/a.toy", b"second mutant")
workspace.put("tests/new.toy", b"candidate")
os.kill(os.getpid(), signal.SIGKILL)
"""


def test_the_next_start_repairs_the_tree_after_sigkill(root):
    before = contents(root)
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, root], cwd=Path(__file__).parents[2])
    assert killed.returncode == -signal.SIGKILL
    assert (root / "src/a.toy").read_text() == "second mutant"
    assert "tests/new.toy" not in tree_of(root).files
    assert contents(root) == before
    assert not (root / ".covergen/in-place").exists()


def test_a_damaged_journal_stops_the_run_and_is_kept(root):
    write(root, {".covergen/in-place/edits.json": '{"version": 1, "edits": {"src/a'})
    with pytest.raises(CovergenError, match="git diff"):
        tree_of(root)
    assert (root / ".covergen/in-place/edits.json").exists()
