"""What can be learnt of a vitest project by reading its files."""

from __future__ import annotations

import re
from pathlib import Path

from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node.launch import Launch
from covergen_adapters.node.scripts import flag_value
from covergen_adapters.node.settings import Layout, listed_under, text_of
from covergen_core.api import Project

_CONFIGS = ("vitest.config.*", "vite.config.*")
_NESTED_TABLE = re.compile(
    r"\b(coverage|typecheck|benchmark|optimizeDeps|deps|server|build)['\"]?\s*:\s*\{"
    r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
)


def config_file(folder: Path, launch: Launch | None = None) -> Path | None:
    if launch and (named := flag_value(launch.args, "--config", "-c")):
        return folder / named
    return next((file for name in _CONFIGS for file in sorted(folder.glob(name))), None)


def has_projects(folder: Path) -> bool:
    listed = re.search(r"\b(projects|workspace)\s*:", text_of(config_file(folder)))
    return bool(listed or any(folder.glob("vitest.workspace.*")))


def coverage_provider(project: Project, launch: Launch) -> str:
    """The provider that the project names, or else the one that it has installed."""
    text = text_of(config_file(project.folder, launch))
    if named := re.search(r"\bprovider['\"]?\s*:\s*['\"](v8|istanbul|custom)\b", text):
        return flag_value(launch.args, "--coverage.provider") or named[1]
    package = Package.at(project.folder)
    installed = (p for p in ("v8", "istanbul") if package.installed(f"@vitest/coverage-{p}"))
    return flag_value(launch.args, "--coverage.provider") or next(installed, "v8")


def layout_of(project: Project, launch: Launch) -> Layout:
    """Where vitest looks for specs, as far as the config spells it out."""
    text = text_of(config_file(project.folder, launch))
    _, *after = re.split(r"\btest\s*:\s*(?=\{)", _NESTED_TABLE.sub("", text), maxsplit=1)
    table = "".join(after)
    if has_projects(project.folder):
        return Layout()
    folder = flag_value(launch.args, "--dir", "--root") or next(
        iter(listed_under("dir", table) or listed_under("root", table)), "."
    )
    return Layout(
        base=folder,
        roots=(folder,),
        globs=listed_under("include", table),
        excluded=listed_under("exclude", table),
    )
