import pytest

from covergen_core.execution.git import git
from support.workspaces import sh, workspaces_for, write

IDENTITY = ("-c", "user.name=t", "-c", "user.email=t@example.com")


@pytest.fixture
def checkout(root):
    """Its history, remote and hook each hold a decoy."""
    write(root, {"old.toy": "decoy-in-history"})
    git(root, "checkout", "-qb", "feature/x")
    git(root, "add", ".")
    git(root, *IDENTITY, "commit", "-qm", "first")
    git(root, "tag", "v1.2.0")
    git(root, "rm", "-q", "old.toy")
    git(root, *IDENTITY, "commit", "-qm", "second")
    git(root, "remote", "add", "origin", "https://me:decoy-token@example.invalid/r.git")
    return write(root, {".git/hooks/pre-commit": "decoy-hook", "src/untracked.toy": ""})


def test_git_sees_the_tracked_files_and_nothing_private(checkout, sandbox):
    with workspaces_for(checkout, sandbox, copy_ignored=[".git"]) as workspaces:
        workspace = workspaces.open(0)
        done = sh(workspace, "git ls-files; git describe; git branch; git status -s; git remote")
        assert done.stdout.split("\n") == [
            *(".gitignore", "src/a.toy", "src/deep/b.toy"),
            *("v1.2.0", "* feature/x", "?? src/untracked.toy", ""),
        ], done.output
        everything = sh(workspace, "git cat-file --batch-all-objects --batch; grep -ra '' .git")
        assert "a = 1" in everything.stdout and "decoy" not in everything.stdout
        assert str(checkout) not in everything.stdout
        assert workspace.litter() == []


def test_a_change_to_the_repository_is_named_and_undone(checkout, sandbox):
    with workspaces_for(checkout, sandbox, copy_ignored=[".git"]) as workspaces:
        workspace = workspaces.open(0)
        for script in ("git tag mine", "rm -rf .git", "mkdir .git/hooks; touch .git/hooks/x"):
            assert sh(workspace, script).ok
            assert workspace.litter() == [".git"]
            assert sh(workspace, "git tag; ls .git/hooks").stdout == "v1.2.0\n"
    assert git(checkout, "tag") == "v1.2.0\n"
