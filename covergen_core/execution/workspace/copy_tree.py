"""Fills a workspace from the user's tree."""

from __future__ import annotations

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from covergen_core.execution.process.spawn import raise_if_stopped
from covergen_core.execution.workspace.file_tree import Tree


def copy_tree(tree: Tree, copy: Path) -> None:
    """Files get new times, so that no shared build cache takes an older build for theirs."""
    copy.mkdir(parents=True)
    for folder in tree.folders:
        os.mkdir(f"{copy}/{folder}")
    for path in tree.files:
        raise_if_stopped()
        # A file that has gone, or that the user cannot read, is no use to their suite either.
        with suppress(FileNotFoundError, PermissionError):
            copy_entry(tree, path, copy)


def copy_entry(tree: Tree, path: str, copy: Path) -> None:
    original, target = f"{tree.root}/{path}", f"{copy}/{path}"
    if path in tree.links:
        os.symlink(link_target(tree.root, path), target)
        return
    with open(original, "rb", buffering=0) as source:
        mode = stat.S_IMODE(os.fstat(source.fileno()).st_mode) & 0o777 | stat.S_IRUSR | stat.S_IWUSR
        with open(os.open(target, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as written:
            shutil.copyfileobj(source, written)


def link_target(root: Path, path: str) -> str:
    """What a link must say in a copy: the copy's own file, or the same place outside."""
    text = os.readlink(f"{root}/{path}")
    folder = os.path.dirname(path)
    if not os.path.isabs(text) and not _leaves(os.path.normpath(os.path.join(folder, text))):
        return text
    top = os.path.realpath(root)
    target = os.path.normpath(os.path.join(os.path.realpath(f"{root}/{folder}"), text))
    for spelling in (top, root):
        if not _leaves(within := os.path.relpath(target, spelling)):
            return os.path.relpath(f"/{within}", f"/{folder}")
    return target


def _leaves(path: str) -> bool:
    return path == ".." or path.startswith("../")


def link_dependencies(tree: Tree, copy: Path, installed: Path) -> None:
    """Give the copy a real folder of links for each dependency folder.

    One link for the whole folder would lead a monorepo's packages back to the originals, and
    would send the caches that tools keep there into the user's tree.
    """
    for folder in tree.dependencies:
        with suppress(FileNotFoundError, PermissionError):
            _link_entries(tree, folder, copy, installed, deeper=True)


def _link_entries(tree: Tree, folder: str, copy: Path, installed: Path, *, deeper: bool) -> None:
    entries = list(os.scandir(tree.root / folder))
    os.makedirs(copy / folder, exist_ok=True)
    for entry in entries:
        path = f"{folder}/{entry.name}"
        if entry.is_symlink():
            os.symlink(link_target(tree.root, path), f"{copy}/{path}")
        elif entry.name.startswith((".", "__")) and path in tree.caches:
            continue
        elif deeper and entry.is_dir() and _holds_links(entry.path):
            _link_entries(tree, path, copy, installed, deeper=False)
        else:
            os.symlink(f"{installed}/{path}", f"{copy}/{path}")


def _holds_links(folder: str) -> bool:
    with suppress(OSError), os.scandir(folder) as entries:
        return any(entry.is_symlink() for entry in entries)
    return False
