"""Runs git on the user's repository."""

from __future__ import annotations

import os
import shlex
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from covergen_core.api import Completed, CovergenError
from covergen_core.execution.process.spawn import run_host

_TIMEOUT = 600.0
# Inside a git hook these name the hook's repository, which need not be the one at `root`.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_QUIET = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LANGUAGE": "en"}
_SETTINGS = ("-c", "core.quotePath=false", "-c", "core.fsmonitor=false")


def git(
    root: Path, *args: str, stdin: str | None = None, env: Mapping[str, str] | None = None
) -> str:
    """What git prints, whole. `env` adds to our own variables."""
    done = _run(root, args, stdin, env)
    if done.ok:
        return done.stdout
    if done.exit_code == 127:
        raise CovergenError(done.stderr, f"Check that git is installed and that {root} exists.")
    cause = "it took too long" if done.timed_out else done.output.strip()
    raise CovergenError(f"`git {' '.join(args[:4])}` failed in {root}: {cause}")


def require_readable(folder: Path) -> None:
    """Raises if `folder` is in a repository that git cannot read, so that nothing looks ignored."""
    done = _run(folder, ("ls-files", "--", ".git"))
    if done.ok or "not a git repository (or any" in done.stderr:
        return
    tops = (each for each in (folder, *folder.resolve().parents) if (each / ".git").exists())
    if (top := next(tops, None)) is None:
        return
    if done.exit_code == 127:
        cause, fix = "git is not installed", "Install git."
    else:
        cause = done.output.strip().partition("\n")[0].rstrip(".") or "it took too long"
        fix = f"Make `git status` work in {top}."
    if "safe.directory" in done.stderr:
        trust = shlex.join(
            ["git", "config", "--global", "--add", "safe.directory", str(top.resolve())]
        )
        fix = f"Another user owns it. If you trust it, run `{trust}`."
    raise CovergenError(
        f"git cannot say which files in {folder} it ignores, and those may hold secrets: {cause}.",
        fix,
    )


def ignored_among(folder: Path, files: Sequence[str]) -> list[str]:
    """Those that the `.gitignore` files among them name. It needs no repository."""
    if not any(PurePosixPath(file).name == ".gitignore" for file in files):
        return []
    with tempfile.TemporaryDirectory(prefix="covergen-") as empty:
        git(folder, "init", "--quiet", "--bare", "--template=", empty)
        listed = git(
            folder,
            *("ls-files", "-z", "--others", "--ignored", "--directory"),
            "--exclude-per-directory=.gitignore",
            env={"GIT_DIR": empty, "GIT_WORK_TREE": "."},
        )
    named = {PurePosixPath(name) for name in listed.split("\0") if name}
    paths = map(PurePosixPath, files)
    return [str(path) for path in paths if not named.isdisjoint((path, *path.parents))]


def is_repository(root: Path) -> bool:
    """Whether `root` is the top of a working tree, or a folder in one."""
    return _run(root, ("rev-parse", "--is-inside-work-tree")).stdout.strip() == "true"


def head(root: Path) -> str | None:
    done = _run(root, ("rev-parse", "--verify", "--quiet", "HEAD"))
    return done.stdout.strip() if done.ok else None


def _run(
    root: Path,
    args: tuple[str, ...],
    stdin: str | None = None,
    env: Mapping[str, str] | None = None,
) -> Completed:
    inherited = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
    variables = {**inherited, **_QUIET, **(env or {})}
    return run_host(
        ["git", *_SETTINGS, *args], cwd=root, env=variables, stdin=stdin, timeout=_TIMEOUT
    )
