"""Whether a folder is a package for a runner, and where its sources are."""

from __future__ import annotations

import re
from pathlib import Path

from covergen_adapters.languages.javascript.package import Package, read_json
from covergen_adapters.node.globs import EXTENSIONS
from covergen_core.api import Detection

_SOURCE_FOLDERS = ("app", "pages", "components", "hooks", "utils", "server")
_CHECK_SCRIPTS = ("typecheck", "type-check", "check-types", "test:types", "lint")
_CHANGES_FILES = re.compile(r"--(fix|write|apply|watch)\b")


def detection(package: Package, confidence: int = 3, *, includes_nested: bool = False) -> Detection:
    """The claim of a runner that has found its own traces in `package`."""
    return Detection(
        confidence=confidence,
        sources=_sources(package),
        validate=tuple(
            (package.manager, "run", name)
            for name in _CHECK_SCRIPTS
            if name in package.scripts and not _CHANGES_FILES.search(package.scripts[name])
        ),
        includes_nested=includes_nested,
        root=package.workspace_root,
    )


def _sources(package: Package) -> tuple[str, ...]:
    members = [glob for glob in package.members if glob[:1] not in ("", "!", ".", "/")]
    nested = [f"{glob}/src" for glob in members if any(package.folder.glob(f"{glob}/src"))]
    own = [name for name in ("src", "source") if (package.folder / name).is_dir()]
    if own:
        own += [name for name in _SOURCE_FOLDERS if (package.folder / name).is_dir()]
        own += ["lib"] if _is_written_by_hand(package.folder / "lib", package) else []
    return tuple(f"{folder}/**/*.{EXTENSIONS}" for folder in (*own, *nested))


def _is_written_by_hand(folder: Path, package: Package) -> bool:
    """Beside `src`, a `lib` is build output as soon as anything could have built it."""
    compiles = "build" in package.scripts or read_json(package.folder / "tsconfig.json")
    return folder.is_dir() and not compiles
