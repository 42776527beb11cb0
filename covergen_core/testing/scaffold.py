"""The files of a new adapter: a small one that already conforms, to be changed piece by piece."""

from __future__ import annotations

import re
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.config.schema import RepoConfig

_STARTER = Path(__file__).with_name("starter")
_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_LONGEST_NAME = 40
# A plugin's package is covergen_<name>, and these are covergen's own.
_OUR_PACKAGES = ("core", "adapters", "idioms", "fixtures")


def package_of(name: str) -> str:
    return f"covergen_{name.replace('-', '_')}"


def starter_files(name: str) -> dict[str, str]:
    """Each file's text, by its path in the new package."""
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise CovergenError(
            f"{name!r} cannot be a runner's name.",
            f"Use up to {_LONGEST_NAME} lower-case letters, digits and dashes, from a letter on, "
            "as in `node-test`.",
        )
    if name in _OUR_PACKAGES:
        raise CovergenError(f"{package_of(name)} is a part of covergen.", "Choose another name.")
    keys = {field.alias or key for key, field in RepoConfig.model_fields.items()}
    if name.replace("-", "_") in keys:
        raise CovergenError(
            f"'{name}' is a key of covergen.yaml, where a runner's block goes under its name.",
            "Choose another name.",
        )

    def filled(text: str) -> str:
        return text.replace("__package__", package_of(name)).replace("__runner__", name)

    return {
        filled(file.relative_to(_STARTER).as_posix()).removesuffix(".in"): filled(
            file.read_text(encoding="utf-8")
        )
        for file in sorted(_STARTER.rglob("*.in"))
    }
