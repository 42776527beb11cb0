"""A folder with a package.json: what it declares, what is installed for it, and by which tool."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jsonc
import yaml
from wcmatch import glob as wcglob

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
_WORKSPACE_GLOBS = wcglob.GLOBSTAR | wcglob.BRACE | wcglob.EXTGLOB | wcglob.NEGATE


def read_json(file: Path) -> dict[str, Any]:
    """The object in a file that may have comments. One that is missing or malformed is empty."""
    try:
        data = jsonc.loads(file.read_text(encoding="utf-8-sig") + "\n")  # It ends a last comment.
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
            with suppress(yaml.YAMLError, AttributeError):
                listed = yaml.safe_load(file.read_bytes()).get("packages")
        globs = listed if isinstance(listed, list) else []
        return [str(glob).removeprefix("./").rstrip("/") for glob in globs]

    @property
    def workspace_root(self) -> Path | None:
        """The top of the npm, pnpm, yarn or bun workspace that this package is a member of."""
        for folder in list(self.upwards())[1:]:
            path = f"{self.folder.relative_to(folder).as_posix()}/"
            if wcglob.globmatch(path, Package.at(folder).members, flags=_WORKSPACE_GLOBS):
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
