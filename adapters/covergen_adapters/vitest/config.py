"""What can be learnt of a vitest project by reading its files."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node.config_files import config_text, exported, strings, table
from covergen_adapters.node.globs import SPECS
from covergen_adapters.node.launch import Launch
from covergen_adapters.node.scripts import flag_value
from covergen_adapters.node.settings import Layout
from covergen_core.api import Project

_CONFIGS = ("vitest.config.*", "vite.config.*")


def config_file(folder: Path, launch: Launch | None = None) -> Path | None:
    if launch and (named := flag_value(launch.args, "--config", "-c")):
        return folder / named
    return next((file for name in _CONFIGS for file in sorted(folder.glob(name))), None)


def has_projects(folder: Path) -> bool:
    listed = {"projects", "workspace"} & _test_settings(folder).keys()
    return bool(listed or any(folder.glob("vitest.workspace.*")))


def coverage_provider(project: Project, launch: Launch) -> str:
    """The provider that the project names, or else the one that it has installed."""
    settings = table(_test_settings(project.folder, launch).get("coverage"))
    if named := strings(settings.get("provider")):
        return flag_value(launch.args, "--coverage.provider") or named[0]
    package = Package.at(project.folder)
    installed = (p for p in ("v8", "istanbul") if package.installed(f"@vitest/coverage-{p}"))
    return flag_value(launch.args, "--coverage.provider") or next(installed, "v8")


def layout_of(project: Project, launch: Launch) -> Layout:
    """Where vitest looks for specs, as far as the config spells it out."""
    settings = _test_settings(project.folder, launch)
    if has_projects(project.folder):
        return Layout()
    folder = flag_value(launch.args, "--dir", "--root") or next(
        iter(strings(settings.get("dir")) or strings(settings.get("root"))), "."
    )
    include = settings.get("include")
    # An entry that takes a run to know is nearly always `...configDefaults.include`.
    defaults = SPECS if isinstance(include, list) and None in include else ()
    return Layout(
        base=folder,
        roots=(folder,),
        globs=(*strings(include), *defaults),
        excluded=strings(settings.get("exclude")),
    )


def _test_settings(folder: Path, launch: Launch | None = None) -> dict[str, Any]:
    return table(exported(config_text(config_file(folder, launch))).get("test"))
