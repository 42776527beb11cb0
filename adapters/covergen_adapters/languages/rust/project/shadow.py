"""A tree of links to the workspace in which a few files differ. Only rustc ever sees it."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from covergen_core.api import Workspace


def cast_shadow(workspace: Workspace, shadow: Path, overlay: Mapping[str, str]) -> None:
    shutil.rmtree(shadow, ignore_errors=True)
    folders = {folder for path in overlay for folder in PurePosixPath(path).parents}
    for folder in sorted(folders):
        (shadow / folder).mkdir()
        for entry in (workspace.root / folder).iterdir():
            path = folder / entry.name
            if str(path) in overlay:
                (shadow / path).write_bytes(overlay[str(path)].encode())
            elif path not in folders:
                (shadow / path).symlink_to(workspace.visible(entry))
