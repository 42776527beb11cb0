"""Where the root and the config file are. Asking loads none of the settings' libraries."""

from __future__ import annotations

from pathlib import Path

from covergen_core.api import CovergenError

FILE_NAMES = ("covergen.yaml", "covergen.yml")


def existing_folder(root: Path | None) -> Path:
    top = (root or Path()).expanduser().resolve()
    if not top.is_dir():
        raise CovergenError(f"The root {root} is not a folder.", "Give --root the project's top.")
    return top


def find_config(folder: Path) -> Path | None:
    return next((folder / name for name in FILE_NAMES if (folder / name).exists()), None)
