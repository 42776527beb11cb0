"""The `__init__.py` files that a spec in a new folder needs."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection
from pathlib import PurePosixPath

_SPEC = re.compile(r"(^|/)(test_[^/]*|[^/]*_test)\.py$")


def missing_inits(spec: str, files: Collection[str]) -> list[str]:
    """One for each new folder, where the project keeps its specs in packages.

    A folder that has files already is left as it is: making it a package would rename its modules.
    """
    new = [
        folder
        for folder in PurePosixPath(spec).parents[:-1]
        if not any(file.startswith(f"{folder}/") for file in files)
    ]
    if not new:
        return []
    folders = {posixpath.dirname(file) for file in files if _SPEC.search(file)}
    packages = folders & {file.removesuffix("/__init__.py") for file in files}
    return [f"{folder}/__init__.py" for folder in new if 2 * len(packages) > len(folders)]
