import errno
import os
import tempfile

import pytest

from covergen_core.api import CovergenError
from covergen_core.execution import files
from covergen_core.execution.git import git
from covergen_core.execution.state import StateDir, user_cache
from covergen_core.execution.workspace.writeback import write_back
from support.workspaces import contents, tree_of, write

A = b"a = 1\n"


def test_files_are_changed_made_and_deleted_and_keep_their_mode(root):
    (root / "src/a.toy").chmod(0o750)
    changes = {"src/a.toy": (A, b"new"), "t/-x y": (None, b"made"), "data.db": (b"ignored", None)}
    assert write_back(root, changes) == {}
    after = contents(root)
    assert (after["src/a.toy"], after["t/-x y"], after.get("data.db")) == (b"new", b"made", None)
    assert (root / "src/a.toy").stat().st_mode & 0o777 == 0o750


def test_edits_and_escapes_are_refused_while_the_rest_is_written(root):
    outside = write(root.parent / "outside", {})
    (root / "away").symlink_to(outside)
    before = contents(root)
    changes = {
        "src/a.toy": (b"older", b"x"),
        "data.db": (None, b"x"),
        "away/x": (None, b"x"),
        "../outside/y": (None, b"x"),
        ".git/hooks/pre-commit": (None, b"x"),
    }
    refused = write_back(root, {**changes, "fine": (None, b"x")})
    assert refused.keys() == changes.keys()
    assert "edited during the run" in refused["src/a.toy"]
    assert contents(root) == {**before, "fine": b"x"}
    assert not list(outside.iterdir())


def test_an_edit_made_during_the_write_wins(root, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: (root / "src/a.toy").write_text("theirs"))
    assert "src/a.toy" in write_back(root, {"src/a.toy": (A, b"ours")})
    assert (root / "src/a.toy").read_text() == "theirs"


@pytest.mark.parametrize(
    ("code", "advice"), [(errno.ENOSPC, "disk space"), (errno.EROFS, "permis")]
)
def test_a_full_or_read_only_disk_loses_nothing(root, monkeypatch, code, advice):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    before = contents(root)
    monkeypatch.setattr(os, "replace", fail)
    assert advice in write_back(root, {"src/a.toy": (A, b"x")})["src/a.toy"]
    with pytest.raises(CovergenError, match=advice):
        StateDir(root, ".covergen").write("report", "x")
    assert contents(root) == before


def test_the_next_start_removes_a_killed_runs_temporary_file(root):
    leftover = root / "src" / f"{files.TEMPORARY}0123"
    leftover.write_text("half")
    assert not any(files.TEMPORARY in path for path in tree_of(root).files)
    assert not leftover.exists()


def test_the_state_folder_appears_on_first_write_and_ignores_itself(root):
    state, status = StateDir(root, ".covergen"), git(root, "status", "--porcelain")
    with state.lock():
        assert state.read("a/b") is None
        assert not state.path.exists()
        state.write("a/b", "é")
    assert state.read("a/b") == "é".encode()
    assert git(root, "status", "--porcelain") == status


def test_a_state_folder_that_links_elsewhere_is_refused(root):
    (root / ".covergen").symlink_to(write(root.parent / "outside", {}))
    with pytest.raises(CovergenError, match="leads outside"):
        StateDir(root, ".covergen").write("x", "")


def test_a_second_writing_run_is_refused_until_the_first_ends(root):
    first, second = StateDir(root, ".covergen"), StateDir(root, ".other")
    with first.lock(), pytest.raises(CovergenError, match="Another covergen run"), second.lock():
        pass
    with second.lock():
        pass


def test_an_unusable_cache_folder_gives_way_to_a_temporary_one(root, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(root / "data.db"))
    monkeypatch.setattr(tempfile, "tempdir", str(root.parent))
    assert user_cache().parent == root.parent
