"""The modules that `go test` sees from a folder: its own, or those of a go.work."""

from __future__ import annotations

import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from covergen_core.api import Project


@dataclass(frozen=True)
class Module:
    path: str
    folder: str
    """From the project's root."""
    version: tuple[int, ...]
    """Its `go` directive."""


@dataclass(frozen=True)
class Modules:
    project: Project
    members: tuple[Module, ...]

    @classmethod
    def of(cls, project: Project) -> Modules:
        work = nearest(project.folder, "go.work", within=project.root)
        own = nearest(project.folder, "go.mod", within=project.root)
        folders = used_folders(work) if work else []
        if own and own not in folders:
            folders = [own]
        return cls(project, tuple(_module(project, folder) for folder in folders))

    def holding(self, folder: str) -> Module | None:
        """The member that a package's folder belongs to."""
        top = nearest(self.project.root / folder, "go.mod", within=self.project.root)
        name = top and top.relative_to(self.project.root).as_posix()
        return next((module for module in self.members if module.folder == name), None)

    def import_path(self, folder: str) -> str | None:
        module = self.holding(folder)
        inner = module and posixpath.relpath(f"/{folder}", posixpath.normpath(f"/{module.folder}"))
        return posixpath.normpath(f"{module.path}/{inner}") if module else None

    def locate(self, name: str) -> str | None:
        """The path from the root for an import path, or for a file as a profile names it."""
        for module in sorted(self.members, key=lambda module: -len(module.path)):
            if f"{name}/".startswith(f"{module.path}/"):
                return posixpath.normpath(module.folder + name.removeprefix(module.path))
        return None

    def patterns(self) -> list[str]:
        """Every package under `cwd`. In a go.work, `./...` would stop at a module's edge."""
        folders = [self.project.from_cwd(module.folder) for module in self.members]
        below = [f"./{folder}/..." for folder in folders if not re.match(r"\.\.?(/|$)", folder)]
        return ["./..."] * bool(self.holding(self.project.cwd) or not below) + below


def folder_of(path: str) -> str:
    return posixpath.dirname(path) or "."


def nearest(folder: Path, name: str, within: Path | None = None) -> Path | None:
    """The closest folder at or above this one that holds the file."""
    for candidate in (folder, *folder.parents):
        if (candidate / name).is_file():
            return candidate
        if candidate == within or (within is None and (candidate / ".git").exists()):
            break
    return None


def read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""


def used_folders(top: Path) -> list[Path]:
    text = re.sub(r"//.*", "", read(top / "go.work"))
    entries = re.findall(r"^\s*use\s*(?:\(([^)]*)\)|(.+))", text, re.MULTILINE)
    names = [line.strip('" \t') for entry in entries for line in "".join(entry).splitlines()]
    return [Path(os.path.normpath(top / name)) for name in names if name]


def replaced_folders(top: Path) -> list[Path]:
    """The local folders that a module's `replace` directives point at."""
    names = re.findall(r'=>\s*"?(\.\.?(?:/[^\s"]*)?)', re.sub(r"//.*", "", read(top / "go.mod")))
    return [Path(os.path.normpath(top / name)) for name in names]


def _module(project: Project, folder: Path) -> Module:
    text = read(folder / "go.mod")
    path = re.search(r'^\s*module\s*\(?\s*"?([^\s"]+)', text, re.MULTILINE)
    version = re.search(r"^go\s+(\d+)\.(\d+)", text, re.MULTILINE)
    return Module(
        path[1] if path else "",
        Path(os.path.relpath(folder, project.root)).as_posix(),
        tuple(map(int, version.groups())) if version else (1, 16),
    )
