"""What a branch changed since it left another, with the work that is not committed yet."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.execution.git import git, head, is_repository

TRACKED_ONLY = "COVERGEN_TRACKED_ONLY"
"""Set in a git hook, where a file that was never added is no part of the change."""

_TRUNKS = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_LARGEST_SOURCE = 5_000_000
_HEADING = re.compile(r"^(?:diff --git |\+\+\+ (.*)|@@ -\S+ \+(\d+)(?:,(\d+))? @@)", re.MULTILINE)
_CALLED_BINARY = re.compile(r'^Binary files .* and ("?b/.*) differ$', re.MULTILINE)
# Unlike `diff`, `diff-index` ignores the user's diff settings and never writes the index.
DIFF = ("diff-index", "--find-renames", "-l0", "--relative", "--ignore-submodules")


@dataclass(frozen=True)
class Changes:
    """Paths are from the root. A file that only moved, or is gone, is not among them."""

    root: Path
    ref: str
    edited: dict[str, list[int]]
    untracked: list[str]

    @property
    def paths(self) -> list[str]:
        return [*self.edited, *self.untracked]

    def lines(self, wanted: Callable[[str], bool]) -> dict[str, frozenset[int]]:
        changed = {path: frozenset(lines) for path, lines in self.edited.items() if wanted(path)}
        for path in filter(wanted, self.untracked):
            if count := _line_count(self.root / path):
                changed[path] = frozenset(range(1, count + 1))
        return changed


def read_changes(root: Path, ref: str) -> Changes:
    diff = (*DIFF, "--patch", "--unified=0", merge_base(root, ref))
    patch = git(root, *diff, "--")
    # An attribute can make git call a source binary, which would hide its changes.
    hidden = (_unquoted(name).removeprefix("b/") for name in _CALLED_BINARY.findall(patch))
    if texts := [f":(literal){path}" for path in hidden if _is_text(root / path)]:
        patch += git(root, *diff, "--text", "--", *texts)
    untracked = git(root, "ls-files", "--others", "--exclude-standard", "-z").split("\0")[:-1]
    return Changes(
        root, ref, dict(_patched(patch)), [] if TRACKED_ONLY in os.environ else untracked
    )


def changed_lines(
    root: Path, ref: str, wanted: Callable[[str], bool] = lambda path: True
) -> dict[str, frozenset[int]]:
    """The added or changed lines of each file. One that only lost lines is there with none."""
    return read_changes(root, ref).lines(wanted)


def text_at(root: Path, ref: str, path: str) -> bytes | None:
    """The file at the merge base, under the name it had then. None if it is new."""
    base = merge_base(root, ref)
    if (text := blob(root, base, path)) is not None:
        return text
    renames = git(root, *DIFF, "--name-status", "--diff-filter=R", "-z", base, "--").split("\0")
    old = dict(zip(renames[2::3], renames[1::3], strict=True)).get(path)
    return blob(root, base, old) if old else None


def default_branch(root: Path) -> str:
    for ref in _TRUNKS:
        if _is_commit(root, ref):
            return ref
    merge_base(root, "HEAD")  # Raises where there is no repository, or no commit.
    raise CovergenError(
        f"git knows no default branch to compare with: none of {', '.join(_TRUNKS)}.",
        "Pass --changed-since REF. In a shallow clone, first run `git fetch --unshallow`, or set "
        "`fetch-depth: 0` in actions/checkout.",
    )


def merge_base(root: Path, ref: str) -> str:
    try:
        return git(root, "merge-base", "--end-of-options", ref, "HEAD").strip()
    except CovergenError:
        raise _why_no_merge_base(root, ref) from None


def _why_no_merge_base(root: Path, ref: str) -> CovergenError:
    git(root, "--version")  # Raises where git itself is missing.
    if not is_repository(root):
        return CovergenError(
            f"--changed-since needs a git repository, and git finds none that it trusts at {root}.",
            "Run it in a checkout, or leave the option out.",
        )
    if head(root) is None:
        return CovergenError(f"{root} has no commit to compare '{ref}' with.", "Commit first.")
    known = _is_commit(root, ref)
    problem = f"'{ref}' and HEAD have no commit in common" if known else f"git knows no '{ref}'"
    if not known and _is_commit(root, f"origin/{ref}"):
        return CovergenError(f"{problem}.", f"Did you mean origin/{ref}?")
    if git(root, "rev-parse", "--is-shallow-repository").strip() == "true":
        return CovergenError(
            f"This is a shallow clone, and {problem} in it.",
            "Fetch the history: `git fetch --unshallow`, or `fetch-depth: 0` in actions/checkout.",
        )
    return CovergenError(f"{problem}.", "Name the branch that this one left; fetch it if need be.")


def _is_commit(root: Path, ref: str) -> bool:
    with suppress(CovergenError):
        return bool(git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"))
    return False


def blob(root: Path, commit: str, path: str) -> bytes | None:
    try:
        text = git(root, "cat-file", "blob", f"{commit}:./{path}")
    except CovergenError:
        return None
    return text.encode("utf-8", "surrogateescape")


def _patched(patch: str) -> Iterator[tuple[str, list[int]]]:
    files: dict[str, list[int]] = {}
    lines: list[int] | None = None
    for heading in _HEADING.finditer(patch):
        if heading[2] and lines is not None:
            lines.extend(range(int(heading[2]), int(heading[2]) + int(heading[3] or 1)))
        elif heading[1] is None:
            lines = None
        elif lines is None:  # Later, `+++` starts an added line that itself starts with `++`.
            name = _unquoted(heading[1].removesuffix("\t"))
            lines = [] if name == "/dev/null" else files.setdefault(name.removeprefix("b/"), [])
    yield from files.items()


def _unquoted(name: str) -> str:
    if not name.startswith('"'):
        return name
    escaped = name[1:-1].encode("utf-8", "surrogateescape")
    return os.fsdecode(codecs.decode(escaped, "unicode_escape").encode("latin-1"))


def _is_text(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as stream:
        return b"\0" not in stream.read(8000) and file.stat().st_size <= _LARGEST_SOURCE
    return False


def _line_count(file: Path) -> int:
    with suppress(OSError):
        if file.is_file() and not file.is_symlink() and file.stat().st_size <= _LARGEST_SOURCE:
            data = file.read_bytes()
            return data.count(b"\n") + (data[-1:] not in (b"", b"\n"))
    return 0
