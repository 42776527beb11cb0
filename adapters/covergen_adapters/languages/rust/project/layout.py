"""The packages and targets of a cargo workspace, read from its manifests."""

from __future__ import annotations

import posixpath
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

MANIFEST = "Cargo.toml"
_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples"}


@dataclass(frozen=True)
class Target:
    """One crate. `file` is its root module."""

    package: str
    kind: str
    name: str
    file: str
    harness: bool = True

    @property
    def arguments(self) -> tuple[str, ...]:
        return ("--lib",) if self.kind == "lib" else (f"--{self.kind}={self.name}",)


def manifest_of(folder: Path) -> dict[str, Any]:
    """Empty where there is none. Cargo itself explains one that is malformed."""
    try:
        return tomllib.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return {}


def workspace_top(folder: Path, limit: Path | None = None) -> Path:
    """The folder that holds `Cargo.lock` for the package in `folder`."""
    for above in (folder, *folder.parents):
        workspace = manifest_of(above).get("workspace")
        if isinstance(workspace, dict):
            excluded = (above / path for path in workspace.get("exclude", ()))
            if not any(folder.is_relative_to(path) for path in excluded):
                return above
        if above == limit:
            break
    return folder


def package_folder(root: Path, path: str) -> str:
    folders = map(str, PurePosixPath(path).parents)
    return next((name for name in folders if (root / name / MANIFEST).is_file()), ".")


def edition_of(root: Path, path: str) -> str:
    folder = root / package_folder(root, path)
    edition = manifest_of(folder).get("package", {}).get("edition", "2015")
    if isinstance(edition, dict):
        shared = manifest_of(workspace_top(folder, root)).get("workspace", {})
        edition = shared.get("package", {}).get("edition", "2015")
    return str(edition)


def source_globs(folder: Path) -> tuple[str, ...]:
    """For the package in `folder` and a workspace's members. A crate may live outside `src`."""
    manifest = manifest_of(folder)
    globs = ["**/src/**/*.rs" if "workspace" in manifest else "src/**/*.rs"]
    for target in targets_near(folder, MANIFEST):
        if target.kind in ("lib", "bin") and not target.file.startswith(("src/", "../")):
            globs.append(posixpath.join(posixpath.dirname(target.file), "**/*.rs"))
    return tuple(dict.fromkeys(globs))


def targets_near(root: Path, path: str) -> list[Target]:
    """The targets of the package that holds `path`, the library first."""
    folder = package_folder(root, path)
    manifest = manifest_of(root / folder)
    package = manifest.get("package", {}).get("name")
    if not package:
        return []
    found: dict[str, Target] = {}
    for kind, name, file, settings in _declared(root / folder, package, manifest):
        file = posixpath.normpath(posixpath.join(folder, file))
        if (root / file).is_file():
            found.setdefault(file, Target(package, kind, name, file, settings.get("harness", True)))
    return list(found.values())


def _declared(
    folder: Path, package: str, manifest: dict[str, Any]
) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    library = manifest.get("lib", {})
    yield "lib", library.get("name", package), library.get("path", "src/lib.rs"), library
    for kind, usual in _FOLDERS.items():
        files = {file.stem: file for file in sorted((folder / usual).glob("*.rs"))}
        files |= {file.parent.name: file for file in sorted((folder / usual).glob("*/main.rs"))}
        inferred = {name: file.relative_to(folder).as_posix() for name, file in files.items()}
        if kind == "bin":
            inferred = {package: "src/main.rs"} | inferred
        for settings in manifest.get(kind, ()):
            name = settings.get("name", "")
            yield kind, name, settings.get("path") or inferred.get(name, "src/main.rs"), settings
        if manifest["package"].get(f"auto{kind}s", True):
            yield from ((kind, name, file, {}) for name, file in inferred.items())
