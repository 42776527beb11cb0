"""Makes a commit and a branch with git's plumbing, so the user's branch, index and files stay."""

from __future__ import annotations

import hashlib
import logging
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution.git import git

log = logging.getLogger(__name__)

PREFIX = "covergen/"
Files = Mapping[str, bytes | None]
"""Paths from the root, each with its new bytes. None removes a file."""

_PLAIN_FILE = "100644"


def asked(root: Path, *args: str) -> str | None:
    """What git prints, or None where it answers with a failure."""
    try:
        return git(root, *args).strip()
    except CovergenError:
        return None


def branch_name(topic: str, base: str, files: Files) -> str:
    """The same change always gets the same name, which is how a second attempt finds the first."""
    digest = hashlib.sha256(repr((base, sorted(files.items()))).encode()).hexdigest()
    words = "-".join(re.findall(r"[A-Za-z0-9]+", topic))[:60].strip("-")
    return f"{PREFIX}{words or 'tests'}-{digest[:10]}"


def file_at(root: Path, commit: str, path: str) -> bytes | None:
    """The bytes that a checkout of the commit would hold."""
    try:
        text = git(root, "cat-file", "--filters", f"{commit}:./{path}")
    except CovergenError:
        return None
    return text.encode("utf-8", "surrogateescape")


def make_branch(root: Path, name: str, base: str, files: Files, message: str) -> None:
    """A branch of that name is left as it is: the user may have added to it."""
    ref = f"refs/heads/{name}"
    if not asked(root, "rev-parse", "--verify", "--quiet", ref):
        git(root, "update-ref", ref, _commit(root, _tree(root, base, files), base, message), "")


def _tree(root: Path, base: str, files: Files) -> str:
    prefix = git(root, "rev-parse", "--show-prefix").rstrip("\n")
    entries = []
    for path, data in files.items():
        if data is None:
            entries.append(f"0 {'0' * len(base)}\t{prefix}{path}\0")
            continue
        content = data.decode("utf-8", "surrogateescape")
        blob = git(root, "hash-object", "-w", "--stdin", f"--path={path}", stdin=content).strip()
        listed = git(root, "--literal-pathspecs", "ls-tree", base, "--", path)
        mode = listed[:6] if listed.startswith("100") else _PLAIN_FILE
        entries.append(f"{mode} {blob}\t{prefix}{path}\0")
    with tempfile.TemporaryDirectory(prefix="covergen-index-") as folder:
        own_index = {"GIT_INDEX_FILE": f"{folder}/index"}
        whole = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
        git(root, *whole, "read-tree", base, env=own_index)
        git(
            root,
            *whole,
            "update-index",
            "-z",
            "--index-info",
            stdin="".join(entries),
            env=own_index,
        )
        return git(root, *whole, "write-tree", env=own_index).strip()


def _commit(root: Path, tree: str, base: str, message: str) -> str:
    # A fresh CI machine has nobody's name to commit under.
    identity = {
        f"GIT_{role}_{part}": value
        for role in ("AUTHOR", "COMMITTER")
        if not asked(root, "var", f"GIT_{role}_IDENT")
        for part, value in (("NAME", "covergen"), ("EMAIL", "covergen@localhost"))
    }
    command, text = ("commit-tree", tree, "-p", base), f"{message.strip()}\n"
    if asked(root, "config", "--type=bool", "commit.gpgsign") == "true":
        try:
            return git(root, *command, "-S", stdin=text, env=identity).strip()
        except CovergenError:
            log.warning("git could not sign the draft's commit, so it is unsigned.")
    return git(root, *command, stdin=text, env=identity).strip()
