"""A git repository with a `main` to compare against."""

from covergen_core.execution.git import git
from support.reports import write_files


def commit(root, files):
    write_files(root, files)
    git(root, "add", "--all")
    identity = ("-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false")
    git(root, *identity, "commit", "--quiet", "--allow-empty", "--message", "step")


def branched(root, files):
    """`files` are committed on main, and another branch is checked out."""
    root.mkdir(exist_ok=True)
    git(root, "init", "--quiet", "--initial-branch", "main")
    commit(root, files)
    git(root, "switch", "--quiet", "--create", "work")
    return root
