import os
import shutil
import sys
import tempfile

import pytest

from covergen_core.api import CovergenError, Environment
from covergen_core.execution.workspace import overlay
from support.workspaces import contents, sh, workspaces_for, write


def test_commands_see_the_copy_and_the_users_tree_stays_as_it_was(root, sandbox):
    before = contents(root)
    with workspaces_for(root, sandbox, cwd="src") as workspaces:
        workspace = workspaces.open(0)
        assert workspace.root.is_relative_to("/proc") == (overlay.FROM_FILES == 0)
        workspace.put("src/a.toy", b"mutant ")
        done = workspace.run(["cat", "a.toy", workspace.root / "src/a.toy", "../modules/dep/main"])
        assert done.stdout == "mutant mutant dependency"
        assert sh(workspace, "ls -A", cwd=".").stdout.split() == [".gitignore", "modules", "src"]
        assert workspace.relative(sh(workspace, "pwd").stdout.strip() + "/a.toy") == "src/a.toy"
        assert workspace.relative("deep/b.toy") == "src/deep/b.toy"
        assert workspace.relative("/usr/lib/x") is None
        assert sh(workspace, "rm -r deep; touch ../modules/.written").ok
    assert contents(root) == before
    assert not workspace.scratch.exists()


def test_litter_is_named_and_undone(root, sandbox):
    with workspaces_for(root, sandbox) as workspaces:
        workspace = workspaces.open(0)
        workspace.put("new/spec.toy", b"ours")
        assert workspace.litter() == []
        script = """
            echo 'a = 2' > src/a.toy; echo OURS > new/spec.toy; rm -r src/deep; chmod +x .gitignore
            mkdir -p out/locked src/__cache__; touch out/locked/f src/__cache__/c x.tmp
            chmod 500 out/locked
        """
        assert sh(workspace, script).ok
        assert workspace.litter() == [
            *(".gitignore", "new/spec.toy", "out/locked/f"),
            *("src/a.toy", "src/deep", "src/deep/b.toy"),
        ]
        assert workspace.litter() == []
        done = sh(workspace, "cat src/a.toy src/deep/b.toy new/spec.toy; test ! -e out")
        assert (done.exit_code, done.stdout) == (0, "a = 1\nb = 2\nours")


def test_a_folder_that_was_replaced_is_put_back(root, sandbox):
    outside = write(root.parent / "outside", {"b.toy": "precious"})
    with workspaces_for(root, sandbox) as workspaces:
        workspace = workspaces.open(0)
        for replacement in (f"ln -s {outside} src/deep", "mkdir src/deep", "touch src/deep"):
            assert sh(workspace, f"rm -r src/deep; {replacement}").ok
            assert "src/deep/b.toy" in workspace.litter()
            assert workspace.read("src/deep/b.toy") == b"b = 2\n"
    assert contents(outside) == {"b.toy": b"precious"}


def test_rewriting_a_file_as_it_was_is_no_litter_and_a_deleted_file_stays_deleted(root, sandbox):
    with workspaces_for(root, sandbox) as workspaces:
        workspace = workspaces.open(0)
        workspace.put("src/deep/b.toy", None)
        assert sh(workspace, "echo 'a = 1' > src/a.toy").ok
        assert workspace.litter() == []
        assert workspace.read("src/deep/b.toy") is None


def test_no_two_versions_of_a_file_share_a_size_and_a_second(root):
    with workspaces_for(root, "local") as workspaces:
        workspace = workspaces.open(0)
        file = workspace.root / "src/a.toy"
        seconds = [int(file.stat().st_mtime)]
        for data in (b"a = 2\n", b"a = 1\n", b"a = 3\n"):
            workspace.put("src/a.toy", data)
            seconds.append(int(file.stat().st_mtime))
        assert seconds == sorted(set(seconds))
        workspace.put("src/a.toy", b"a = 3\n")
        assert int(file.stat().st_mtime) == seconds[-1]


def test_put_refuses_every_way_out(root, sandbox):
    outside = write(root.parent / "outside", {"kept": "x"})
    (root / "away").symlink_to("../outside")
    (root / "loop").symlink_to("loop")
    (root / "home").symlink_to(root / "src")
    with workspaces_for(root, sandbox) as workspaces:
        workspace = workspaces.open(0)
        escapes = ("../x", f"{outside}/x", "away/kept", "modules/dep/main", "loop", ".git/x", "")
        for path in escapes:
            with pytest.raises(CovergenError, match="leads outside"):
                workspace.put(path, b"!")
        workspace.put("home/a.toy", b"!")
        assert sh(workspace, "cat src/a.toy away/kept").stdout == "!x"
        assert workspace.read("away/kept") == b"x"
    assert contents(outside) == {"kept": b"x"}
    assert (root / "src/a.toy").read_text() == "a = 1\n"


def test_odd_file_names_stay_arguments(root, sandbox):
    names = ["-rf", 'it\'s "so" $HOME `x`', "naïve 名.toy", "line\nbreak", "latin\udce9"]
    write(root, dict.fromkeys(names, "x"))
    with workspaces_for(root, sandbox) as workspaces:
        workspace = workspaces.open(0)
        assert workspace.run(["cat", "--", *names]).stdout == "xxxxx"
        assert workspace.run(["rm", "--", *names]).ok
        assert workspace.litter() == sorted(names)


def test_links_among_dependencies_and_paths_in_variables_lead_to_the_copy(root, sandbox):
    (root / "modules/@scope").mkdir()
    (root / "modules/@scope/own").symlink_to("../../src")
    (root / "modules/absolute").symlink_to(root / "src")
    environment = Environment(variables={"LOAD_PATH": str(root / "src")})
    with workspaces_for(root, sandbox, environment) as workspaces:
        workspace = workspaces.open(0)
        workspace.put("src/a.toy", b"copy ")
        script = 'cat modules/@scope/own/a.toy modules/absolute/a.toy "$LOAD_PATH/a.toy"'
        assert sh(workspace, script).stdout == "copy copy copy "


def test_an_ignored_folder_of_programs_on_path_still_works(root, sandbox, monkeypatch):
    write(root, {".gitignore": "bin/\n", "bin/lint": "#!/bin/sh\necho clean"})
    (root / "bin/lint").chmod(0o755)
    monkeypatch.setenv("PATH", f"{root}/bin:{os.environ['PATH']}")
    with workspaces_for(root, sandbox) as workspaces:
        assert workspaces.open(0).run(["lint"]).stdout == "clean\n"


def test_home_and_temporary_folders_last_until_they_are_reset(root, sandbox):
    listing = (
        'while read -r _; do echo "{\\"n\\": $(find "$HOME" "$TMPDIR" -type f | wc -l)}"; done'
    )
    with workspaces_for(root, sandbox) as workspaces:
        workspace = workspaces.open(0)
        warm = workspace.spawn(["sh", "-c", listing])
        for _ in range(2):
            assert sh(workspace, 'touch "$HOME/a" "$TMPDIR/b"').ok
            assert warm.ask({}, 60) == {"n": 2}
            workspace.reset_home()
            assert warm.ask({}, 60) == {"n": 0}


def test_only_named_variables_reach_commands(root, monkeypatch):
    monkeypatch.setenv("CLOUD_TOKEN", "withheld")
    monkeypatch.setenv("APP_MODE", "passed")
    lines = "export A='x # y'\n# B=no\nC=\"two\\nlines\"\nD=bare # note\nE=\nF=file\n"
    write(root.parent, {"test.env": lines})
    settings = {"env": {"F": "config"}, "env_file": "test.env", "pass_env": ["APP_MODE", "UNSET"]}
    with workspaces_for(root, "local", **settings) as workspaces:
        given = workspaces.given_environment
        seen = workspaces.open(3).run(["env"]).stdout
    assert given == {
        "A": "x # y",
        "APP_MODE": "passed",
        "C": "two\nlines",
        "D": "bare",
        "E": "",
        "F": "config",
    }
    assert {"CI=true", "COVERGEN_WORKER=3", "F=config"} <= set(seen.splitlines())
    assert "withheld" not in seen


def test_secret_values_are_redacted_and_ordinary_ones_are_not(root):
    env = {
        "API_KEY": "hunter-two",
        "DATABASE_URL": "postgres://app:s3cr%40t99@db/app",
        "LICENCE": "9f8e7d6c5b4a",
        "RAILS_ENV": "test",
        "DEBUG": "1",
        "SETTINGS": "project.settings.testing",
        "DB_PASSWORD": "password",
    }
    redact = workspaces_for(root, "local", env=env).redact
    assert redact("hunter-two, s3cr@t99, 9f8e7d6c5b4a") == (
        "[redacted API_KEY], [redacted DATABASE_URL], [redacted LICENCE]"
    )
    code = "def test_1(password): import project.settings.testing"
    assert redact(code) == code


def test_what_setup_makes_is_kept_and_teardown_runs_even_if_setup_fails(root):
    setup = [["sh", "-c", "echo $COVERGEN_WORKER > made"]]
    teardown = [["sh", "-c", f"echo $COVERGEN_WORKER >> {root.parent}/log"]]
    with workspaces_for(root, "local", setup=setup, teardown=teardown) as workspaces:
        workspace = workspaces.open(2)
        assert workspace.litter() == []
        sh(workspace, "rm made")
        assert workspace.litter() == ["made"]
        assert workspace.read("made") == b"2\n"
        workspace.close()
    with (
        workspaces_for(root, "local", setup=[["false"]], teardown=teardown) as workspaces,
        pytest.raises(CovergenError, match="setup command `false` exited with 1"),
    ):
        workspaces.open(5)
    assert (root.parent / "log").read_text() == "2\n5\n"


def test_a_failure_is_traced_to_a_withheld_variable_or_file(root, monkeypatch):
    monkeypatch.setenv("STRIPE_KEY", "x")
    explain = workspaces_for(root, "local").explain_failure
    assert "pass_env: [STRIPE_KEY]" in explain("KeyError: 'STRIPE_KEY'")
    assert "copy_ignored: [data.db]" in explain("No such file: '/x/data.db'.")
    assert "env_file" in explain("DB_PASSWORD is not set")
    assert explain("assert 1 == 2 in PATH src/a.toy") is None


@pytest.mark.needs("bwrap")
def test_a_missing_module_is_named_and_never_taken_for_a_missing_host(root):
    explain = workspaces_for(root, "bubblewrap").explain_failure
    hint = explain("ModuleNotFoundError: No module named 'yaml'")
    assert "cannot load yaml." in hint and "network" not in hint
    assert "cannot load @a/b." in explain("Error: Cannot find module '@a/b'")
    assert explain("FileNotFoundError in test_zerofs") is None
    assert "network: true" in explain("getaddrinfo ENOTFOUND db")


def test_a_socket_fits_in_the_temporary_folder_under_a_long_tmpdir(root, sandbox, monkeypatch):
    long = root.parent / ("t" * 50)
    long.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(long))
    script = "import multiprocessing, os; multiprocessing.Manager(); print(os.environ['TMPDIR'])"
    with workspaces_for(root, sandbox) as workspaces:
        done = workspaces.open(0).run([os.path.realpath(sys.executable), "-c", script])
        assert done.ok, done.output
    assert not os.path.exists(done.stdout.strip())


def test_a_failure_on_a_full_disk_is_an_error_and_no_verdict(root, monkeypatch):
    with workspaces_for(root, "local") as workspaces:
        workspace = workspaces.open(0)
        usage = shutil.disk_usage(root)._replace(free=0)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
        with pytest.raises(CovergenError, match="is full"):
            workspace.run(["false"])


def test_an_unknown_sandbox_is_refused_with_the_nearest_name(root):
    with pytest.raises(CovergenError, match="Did you mean 'bubblewrap'"):
        workspaces_for(root, "bubblewarp").checks()


def test_auto_falls_back_with_a_notice_but_a_named_sandbox_never_does(root, monkeypatch, caplog):
    auto, named = workspaces_for(root, "auto"), workspaces_for(root, "bubblewrap")
    monkeypatch.setenv("PATH", str(root))
    assert auto.sandbox_name == "local"
    assert "no sandbox" in caplog.text
    with pytest.raises(CovergenError, match="bwrap is not on PATH"):
        named.open(0)
