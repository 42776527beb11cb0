import dataclasses
import shutil
import subprocess

import pytest

from covergen_core.execution.state import user_cache
from covergen_core.execution.workspace import fingerprint
from support.workspaces import RUNNER, track, tree_of, write

IGNORES = "gen/\n*.db\n.env\n.env.local\nbuild/\nmodules/\ntoy.lock\nsecrets.toy\nlog/\n_v.toy\n"


@pytest.fixture
def project(tmp_path):
    names = (
        *("a.toy", "README", ".env.example", "src/build/kept.toy", "gen/made.toy", "gen/made.bin"),
        *("data.db", ".env", ".env.local", "secrets.toy", "toy.lock", "build/out.toy", "log/x.log"),
        *("modules/dep/x.toy", "any name/env.cfg", "src/__cache__/a.toy", ".covergen/report"),
    )
    root = write(tmp_path / "p", {".gitignore": IGNORES})
    track(root)
    write(root, dict.fromkeys(names, "x"))
    subprocess.run(["git", "add", "-f", "a.toy", "src/build/kept.toy"], cwd=root, check=True)
    return write(root, {"new/untracked.txt": "x", "new/_v.toy": "x", "new/more.db": "x"})


def test_a_tree_holds_sources_but_no_secrets_caches_or_dependencies(project):
    tree = tree_of(project)
    assert tree.ignored == {"gen/made.toy", "new/_v.toy", "toy.lock"}
    assert set(tree.files) - tree.ignored == {
        *(".env.example", ".gitignore", "README", "a.toy"),
        *("new/untracked.txt", "src/build/kept.toy"),
    }
    assert tree.dependencies == ("any name", "modules")
    assert "log" in tree.folders


def test_copy_ignored_brings_named_files_and_folders(project):
    added = set(tree_of(project, ["*.db", ".env", "build"]).files) - set(tree_of(project).files)
    assert added == {"data.db", ".env", "build/out.toy"}


@pytest.mark.parametrize("outer_ignores", [None, "p/", "*"])
def test_without_a_repository_of_its_own_only_plain_caches_and_secrets_stay_out(
    project, outer_ignores
):
    shutil.rmtree(project / ".git")
    if outer_ignores:
        track(write(project.parent, {".gitignore": outer_ignores}))
    tree = tree_of(project)
    assert {"README", "data.db", "src/build/kept.toy"} <= set(tree.files)
    assert not {".env", "build/out.toy", "src/__cache__/a.toy"} & set(tree.files)
    assert "data.db" in tree.ignored  # The suite gets it, and no prompt does.
    assert "README" not in tree.ignored


def test_a_nested_repository_is_read_by_its_own_rules(project):
    track(write(project / "sub", {".gitignore": "*.out\n", "lib.c": "x", "lib.out": "x"}))
    track(write(project / "gen/worktree", {"a.toy": "x"}))
    files = tree_of(project).files
    assert [path for path in files if "sub" in path] == ["sub/.gitignore", "sub/lib.c"]
    assert "gen/worktree/a.toy" not in files


def test_a_subfolder_of_a_repository_can_be_the_root(project):
    tree = tree_of(project / "new")
    assert tree.files == ("_v.toy", "untracked.txt")
    assert tree.ignored == {"_v.toy"}


def test_another_runners_dependencies_are_not_copied_unless_tracked(project):
    other = dataclasses.replace(RUNNER, dependencies=("gen", "src"))
    tree = tree_of(project, others=[other])
    assert "gen" in tree.dependencies
    assert "src/build/kept.toy" in tree.files


def test_an_override_gives_the_fingerprint_that_the_change_would(project):
    expected = tree_of(project).fingerprint({"a.toy": None, "README": b"y", "b.toy": b"z"})
    assert expected != tree_of(project).fingerprint()
    (project / "a.toy").unlink()
    write(project, {"README": "y", "b.toy": "z"})
    assert tree_of(project).fingerprint() == expected


def test_the_fingerprint_follows_content_and_installs_but_not_times_or_caches(project):
    before = tree_of(project).fingerprint()
    write(project, {"a.toy": "x", "modules/__cache__/x": "", "modules/.tool/x": "", "data.db": ""})
    assert tree_of(project).fingerprint() == before
    write(project, {"modules/another/x.toy": ""})
    assert tree_of(project).fingerprint() != before


def test_remembered_hashes_miss_no_edit_and_survive_damage(project, monkeypatch):
    monkeypatch.setattr(fingerprint, "_REMEMBER_FROM", 0)
    monkeypatch.setattr(fingerprint, "_SETTLED_NS", 0)
    tree = tree_of(project)
    before, edited = tree.fingerprint(), tree.fingerprint({"a.toy": b"y"})
    [store] = (user_cache() / "hashes").iterdir()
    store.write_text('{"version": 1, "hashes": [')
    assert tree_of(project).fingerprint() == before
    (project / "a.toy").write_text("y")
    assert tree_of(project).fingerprint() == edited


def test_an_env_file_comes_along_only_while_it_equals_a_committed_sample(project):
    subprocess.run(["git", "add", ".env.example"], cwd=project, check=True)
    assert ".env" in tree_of(project).files

    write(project, {".env": "KEY=real"})
    assert ".env" not in tree_of(project).files
