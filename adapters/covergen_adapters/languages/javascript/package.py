"""A folder with a package.json: what it declares, what is installed for it, and by which tool."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any

_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
_ADD = {
    "npm": "npm install --save-dev",
    "pnpm": "pnpm add --save-dev",
    "yarn": "yarn add --dev",
    "bun": "bun add --dev",
}
_STRING_OR_NOISE = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)
_YAML_COMMENT = re.compile(r"(?<!\S)#.*")


def read_json(file: Path) -> dict[str, Any]:
    """The object in a file that may have comments. One that is missing or malformed is empty."""
    try:
        text = file.read_text(encoding="utf-8-sig")
        for _ in range(2):  # A comment can hide a trailing comma from the first pass.
            text = _STRING_OR_NOISE.sub(lambda match: match[1] or "", text)
        data = json.loads(text)
    except (OSError, ValueError):
        return {}
    return data if isinstance(data, dict) else {}


@dataclass(frozen=True)
class Package:
    folder: Path
    manifest: Mapping[str, Any]

    @classmethod
    def at(cls, folder: Path) -> Package:
        return cls(folder, read_json(folder / "package.json"))

    @property
    def version(self) -> str:
        return str(self.manifest.get("version", ""))

    @property
    def major(self) -> int:
        head = self.version.partition(".")[0]
        return int(head) if head.isdecimal() else 0

    @property
    def is_module(self) -> bool:
        return self.manifest.get("type") == "module"

    @property
    def scripts(self) -> dict[str, str]:
        return self._table("scripts")

    def declares(self, name: str) -> bool:
        return name in self._table("devDependencies") or name in self._table("dependencies")

    def installed(self, name: str) -> Package | None:
        """The package that `require(name)` finds from here."""
        for folder in (self.folder, *self.folder.parents):
            if (folder / "node_modules" / name / "package.json").is_file():
                return Package.at(folder / "node_modules" / name)
        return None

    def bin(self, name: str) -> Path | None:
        """The script behind one of this package's commands."""
        entry = self.manifest.get("bin")
        script = entry.get(name) if isinstance(entry, dict) else entry
        return self.folder / script if isinstance(script, str) else None

    def upwards(self) -> Iterator[Path]:
        """This folder and those above it, as far as the top of the repository."""
        for folder in (self.folder, *self.folder.parents):
            yield folder
            if (folder / ".git").exists():
                return

    def find(self, *patterns: str) -> Path | None:
        """The nearest file, here or further up, whose name matches."""
        files = (f for up in self.upwards() for name in patterns for f in sorted(up.glob(name)))
        return next(files, None)

    @property
    def members(self) -> list[str]:
        """The globs of the workspace that this package is the top of."""
        listed = self.manifest.get("workspaces")
        listed = listed.get("packages") if isinstance(listed, dict) else listed
        if (file := self.folder / "pnpm-workspace.yaml").is_file():
            text = _YAML_COMMENT.sub("", file.read_text(encoding="utf-8", errors="replace"))
            section = re.search(r"^packages:(.*?)(?=^\w|\Z)", text, re.DOTALL | re.MULTILINE)
            listed = re.findall(r"[\w.*!@][^\s,'\"\]]*", section[1]) if section else []
        globs = listed if isinstance(listed, list) else []
        return [str(glob).removeprefix("./").rstrip("/") for glob in globs]

    @property
    def workspace_root(self) -> Path | None:
        """The top of the npm, pnpm, yarn or bun workspace that this package is a member of."""
        for folder in list(self.upwards())[1:]:
            path, globs = self.folder.relative_to(folder).parts, Package.at(folder).members
            found = [g for g in globs if _fits(path, PurePosixPath(g.removeprefix("!")).parts)]
            if found and not any(glob.startswith("!") for glob in found):
                return folder
        return None

    @property
    def manager(self) -> str:
        for folder in (self.folder, self.workspace_root or self.folder):
            named = str(Package.at(folder).manifest.get("packageManager", "")).partition("@")[0]
            locked = (tool for file, tool in _LOCK_FILES.items() if (folder / file).is_file())
            if manager := (named if named in _ADD else next(locked, None)):
                return manager
        return "npm"

    @property
    def uses_pnp(self) -> bool:
        """Whether Yarn keeps the dependencies in archives, with no node_modules."""
        return ((self.workspace_root or self.folder) / ".pnp.cjs").is_file()

    def install_command(self, name: str, version: str = "") -> str:
        """The command, for this folder, that installs `name`."""
        top = Package.at(self.workspace_root or self.folder)
        if self.declares(name) or top.declares(name):
            return f"{self.manager} install"
        return self.add_command(name, version)

    def add_command(self, name: str, version: str = "") -> str:
        """The command, for this folder, that declares `name` and installs it."""
        at_top = " --workspace-root" if self.manager == "pnpm" and self.members else ""
        return f"{_ADD[self.manager]}{at_top} {name}{f'@{version}' if version else ''}"

    def _table(self, key: str) -> dict[str, str]:
        table = self.manifest.get(key)
        return {k: str(v) for k, v in table.items()} if isinstance(table, dict) else {}


def _fits(path: Sequence[str], glob: Sequence[str]) -> bool:
    """Name by name, so that only `**` crosses folders."""
    if not glob:
        return not path
    if glob[0] == "**":
        return any(_fits(path[skipped:], glob[1:]) for skipped in range(len(path) + 1))
    return bool(path) and fnmatch(path[0], glob[0]) and _fits(path[1:], glob[1:])
