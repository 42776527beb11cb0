"""What can be learnt of a jest project by reading its files."""

from __future__ import annotations

import json
import posixpath
import re
from pathlib import Path
from typing import Any

from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node import config_files
from covergen_adapters.node.config_files import exported, imported, strings
from covergen_adapters.node.launch import Launch
from covergen_adapters.node.scripts import flag_value
from covergen_adapters.node.settings import Layout
from covergen_core.api import Project


def config_text(folder: Path) -> str:
    if file := next(iter(sorted(folder.glob("jest.config.*"))), None):
        return config_files.config_text(file)
    manifest = Package.at(folder).manifest
    return f"export default {json.dumps(manifest['jest'])}" if "jest" in manifest else ""


def has_projects(text: str) -> bool:
    return "projects" in exported(text)


def needed_packages(folder: Path) -> list[str]:
    """What the config relies on, and jest does not bring along."""
    text = config_text(folder)
    settings = exported(text)
    named = json.dumps([settings.get("preset"), settings.get("transform"), imported(text)])
    needs = {
        "ts-jest": "ts-jest" in named,
        "jest-environment-jsdom": settings.get("testEnvironment") == "jsdom",
    }
    return [name for name, is_needed in needs.items() if is_needed]


def layout_of(project: Project, launch: Launch) -> Layout:
    """Where jest looks for specs, as far as the config spells it out."""
    named = flag_value(launch.args, "--config", "-c") or ""
    file = "" if named.startswith("{") else named
    settings = _settings(project.folder, named)
    if "projects" in settings:
        return Layout()
    root_dir = flag_value(launch.args, "--rootDir") or posixpath.join(
        posixpath.dirname(file), *strings(settings.get("rootDir"))
    )
    base = posixpath.normpath(root_dir)
    roots = (root.replace("<rootDir>", ".") for root in strings(settings.get("roots")) or ["."])
    top = "^" if base == "." else f"^/{re.escape(base)}"
    return Layout(
        roots=tuple(posixpath.normpath(posixpath.join(base, root)) for root in roots),
        globs=tuple(
            glob.replace("<rootDir>/", "" if base == "." else f"{base}/")
            for glob in strings(settings.get("testMatch"))
        ),
        regexes=strings(settings.get("testRegex")),
        ignored=tuple(
            regex.replace("<rootDir>", top)
            for regex in strings(settings.get("testPathIgnorePatterns"))
        ),
    )


def _settings(folder: Path, named: str) -> dict[str, Any]:
    """`--config` takes JSON, a config file, or a package.json."""
    if named.startswith("{"):
        return exported(f"export default {named}")
    settings = exported(config_files.config_text(folder / named) if named else config_text(folder))
    return config_files.table(settings.get("jest")) or settings
