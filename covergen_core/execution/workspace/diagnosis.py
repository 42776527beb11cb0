"""Reads a failed run's output for signs that the workspace, not the code, is the cause."""

from __future__ import annotations

import os
import posixpath
import re
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress

from covergen_core.api import CovergenError
from covergen_core.config.schema import RepoConfig
from covergen_core.execution.environment.secrets import is_secret_file
from covergen_core.execution.environment.variables import read_env_file
from covergen_core.execution.workspace.file_tree import Tree

_UNREACHABLE = re.compile(
    r"\b(ECONNREFUSED|ENETUNREACH|EHOSTUNREACH|EAI_AGAIN|ENOTFOUND)\b"
    r"|connection refused|ConnectionRefusedError|network is unreachable"
    r"|no route to host|no such host|name resolution"
    r"|name or service not known|could not translate host name|ServerSelectionTimeout"
    r"|(could not|can't|cannot|couldn't|unable to|failed to) (connect to|reach database)"
    r"|connection to server .{0,200}failed|ConnectionNotEstablished|PG::ConnectionBad",
    re.IGNORECASE,
)
_NO_SUCH_HOST = re.compile(
    r"network is unreachable|\b(ENETUNREACH|EAI_AGAIN|ENOTFOUND)\b|no such host|name resolution"
    r"|name or service not known|TypeError: fetch failed|dial (tcp|udp).*: lookup"
    r"|failed to lookup address",
    re.IGNORECASE,
)
_DROPPED = re.compile(
    r"server closed the connection|terminating connection due to|server has gone away"
    r"|database system is (shutting down|starting up|in recovery)|too many (clients|connections)"
    r"|connection (reset by peer|terminated unexpectedly|timed out)|\b(ECONNRESET|ETIMEDOUT)\b"
    r"|lost connection to|bad connection",
    re.IGNORECASE,
)
_MISSING_MODULE = re.compile(
    r"(?:No module named|Cannot find (?:module|package)|Failed to resolve import"
    r"|cannot load such file --|no required module provides package) ['\"]?([\w@][\w@./-]{0,200})"
)
_PATH = re.compile(r"(?<![\w.])/[\w./@+-]{2,200}")
_WORD = re.compile(r"[\w.@+-]+")
_EVERYWHERE = {"PWD", "OLDPWD", "HOME", "SHLVL", "NAME", "DEBUG", "ERROR", "HOST", "HOSTNAME"}
_READ = 200_000
_NAMED = 5


def looks_like_outage(output: str) -> bool:
    return bool(_UNREACHABLE.search(output) or _DROPPED.search(output))


def sought_another_host(output: str) -> bool:
    return bool(_NO_SUCH_HOST.search(output))


def explain(
    output: str, *, tree: Tree, repo: RepoConfig, passed: Collection[str], isolated: bool
) -> str | None:
    """The settings that would most likely make the suite pass. `isolated`: no host in reach."""
    if len(output) > _READ:
        output = f"{output[: _READ // 2]}\n{output[-_READ // 2 :]}"
    words = {word.rstrip(".") for word in _WORD.findall(output)}
    hints = [*_variables(words - set(passed) - _EVERYWHERE, tree)]
    if repo.workspace == "copy":
        hints += _files(output, words, tree)
    if modules := list(dict.fromkeys(_MISSING_MODULE.findall(output)))[:_NAMED]:
        hints.append(
            f"The suite cannot load {', '.join(modules)}. Install or build what is missing. "
            "If it is there but git ignores it, name it in `copy_ignored`."
        )
    if isolated:
        hints += _surroundings(output, repo)
    return "\n".join(hints) or None


def _variables(words: set[str], tree: Tree) -> Iterator[str]:
    if withheld := sorted(name for name in words & os.environ.keys() if len(name) > 2):
        names = ", ".join(withheld[:_NAMED])
        yield f"The suite mentions {names}, which covergen withholds. Add `pass_env: [{names}]`."
    for path in tree.left_out:
        if is_secret_file(posixpath.basename(path)):
            with suppress(CovergenError):
                # A framework may show a name without its prefix, such as `VITE_`.
                ends = tuple(f"_{word}" for word in words if "_" in word and word.isupper())
                in_file = read_env_file(tree.root / path)
                if defined := sorted(n for n in in_file if n in words or n.endswith(ends)):
                    yield (
                        f"The suite mentions {', '.join(defined[:_NAMED])}, set in {path}, which "
                        f"stays out of the workspace. Name that file in `env_file`, or add "
                        f"`copy_ignored: [{path}]`."
                    )


def _files(output: str, words: set[str], tree: Tree) -> Iterator[str]:
    def is_mentioned(path: str) -> bool:
        name = posixpath.basename(path)
        if path in tree.caches or name in (".git", ".covergen"):
            return False
        stem = name.rpartition(".")[0]
        imported = is_secret_file(name, ignored=True) and stem != "" and stem in words
        return imported or (name in words and ("." in name or f"{path}/" in output))

    if missing := [path for path in tree.left_out if is_mentioned(path)][:_NAMED]:
        names = ", ".join(missing)
        yield f"The workspace leaves out {names}. Add `copy_ignored: [{names}]`."
    if "not a git repository" in output.lower():
        yield (
            "The suite runs git. `copy_ignored: [.git]` gives the workspace a repository of one "
            "commit. For the real history, set `workspace: in-place`."
        )


def _surroundings(output: str, repo: RepoConfig) -> Iterator[str]:
    paths = list(dict.fromkeys(path.rstrip(".") for path in _PATH.findall(output)))[:500]
    if sockets := [path for path in paths if _is_socket(path) and path not in repo.allow_sockets]:
        yield f"The sandbox hides {sockets[0]}. Add `allow_sockets: [{sockets[0]}]`."
    elif not repo.network and _UNREACHABLE.search(output):
        yield "The sandbox has no network. If the suite needs a service, set `network: true`."
    if re.search(r"read-only file system|\bEROFS\b", output, re.IGNORECASE):
        yield (
            "The suite writes outside the project, which only `--sandbox local` allows. "
            "If it is fetching a dependency, install that first."
        )


def _is_socket(path: str) -> bool:
    with suppress(OSError):
        return stat.S_ISSOCK(os.stat(path).st_mode)
    return False
