import pytest

from covergen_core.api import CovergenError
from covergen_core.execution.git import git
from covergen_core.repo.changes import changed_lines, text_at
from support.history import branched, commit
from support.reports import write_files

TEN = "".join(f"line {number}\n" for number in range(1, 11))


def test_changes_are_those_since_the_branch_left_with_work_not_yet_committed(tmp_path):
    root = branched(tmp_path, {"a": TEN, "b": TEN, "theirs": TEN, ".gitignore": "ignored"})
    git(root, "switch", "--quiet", "main")
    commit(root, {"theirs": "changed on main\n"})
    git(root, "switch", "--quiet", "work")
    commit(root, {"a": TEN.replace("line 2", "two")})
    edited = TEN.replace("line 2", "two").replace("line 9", "++ b/nine\n@@ -1 +50 @@")
    write_files(root, {"a": edited, "b": TEN[7:], "new": "1\n2", "ignored": "1\n"})
    index = (root / ".git/index").read_bytes()
    assert changed_lines(root, "main") == {"a": {2, 9, 10}, "b": set(), "new": {1, 2}}
    assert (root / ".git/index").read_bytes() == index
    assert (text_at(root, "main", "theirs"), text_at(root, "main", "new")) == (TEN.encode(), None)


def test_a_moved_file_changes_only_where_it_was_edited(tmp_path):
    old = b"caf\xe9\r\n" + TEN.encode()
    root = branched(tmp_path, {"pkg/old": old, "pkg/gone": "x\n", "outside": "x\n"})
    git(root, "mv", "pkg/old", "pkg/new")
    git(root, "rm", "--quiet", "pkg/gone")
    write_files(root, {"pkg/new": old + b"more\n", "outside": "y\n"})
    assert changed_lines(root / "pkg", "main") == {"new": {12}}
    assert text_at(root / "pkg", "main", "new") == old


def test_odd_names_and_the_users_diff_settings_change_nothing(tmp_path):
    names = ["a b", "é", 'q"é\\', "tab\t", "b/main", "[id]", "-x"]
    root = branched(tmp_path, dict.fromkeys(names, TEN))
    for setting in ("diff.noprefix=true", "diff.interHunkContext=9", "color.ui=always"):
        git(root, "config", *setting.split("="))
    write_files(root, dict.fromkeys(names, TEN.replace("line 2", "x").replace("line 5", "y")))
    assert changed_lines(root, "main") == dict.fromkeys(names, frozenset([2, 5]))


def test_a_source_that_git_is_told_not_to_diff_still_has_changed_lines(tmp_path):
    root = branched(tmp_path, {"a": TEN, ".gitattributes": "a -diff\n"})
    write_files(root, {"a": TEN + "more\n"})
    assert changed_lines(root, "main") == {"a": {11}}


def test_each_reason_for_having_no_base_is_named(tmp_path):
    with pytest.raises(CovergenError, match="needs a git repository"):
        changed_lines(tmp_path, "main")
    root = branched(tmp_path / "full", {"a": TEN})
    commit(root, {"a": "x\n"})
    for ref in ("mian", "--all"):
        with pytest.raises(CovergenError, match=f"git knows no '{ref}'"):
            changed_lines(root, ref)
    git(tmp_path, "clone", "--quiet", "--depth=1", "--no-single-branch", f"file://{root}", "cut")
    with pytest.raises(CovergenError, match="Did you mean origin/main"):
        changed_lines(tmp_path / "cut", "main")
    with pytest.raises(CovergenError, match=r"(?s)shallow clone.*fetch-depth: 0"):
        changed_lines(tmp_path / "cut", "origin/main")
