"""What can be learnt of a jest project by reading its files."""

from __future__ import annotations

import json
import posixpath
import re
from pathlib import Path

from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node.launch import Launch
from covergen_adapters.node.scripts import flag_value
from covergen_adapters.node.settings import Layout, listed_under, text_of
from covergen_core.api import Project


def config_text(folder: Path) -> str:
    if file := next(iter(sorted(folder.glob("jest.config.*"))), None):
        return text_of(file)
    manifest = Package.at(folder).manifest
    return json.dumps(manifest["jest"]) if "jest" in manifest else ""


def has_projects(text: str) -> bool:
    return re.search(r"\bprojects['\"]?\s*:", text) is not None


def layout_of(project: Project, launch: Launch) -> Layout:
    """Where jest looks for specs, as far as the config spells it out."""
    named = flag_value(launch.args, "--config", "-c")
    inline = named and named.startswith("{")
    file = named if named and not inline else ""
    text = text_of(project.folder / file) if file else named or config_text(project.folder)
    if has_projects(text):
        return Layout()
    root_dir = flag_value(launch.args, "--rootDir") or posixpath.join(
        posixpath.dirname(file), *listed_under("rootDir", text)[:1]
    )
    base = posixpath.normpath(root_dir)
    roots = (root.replace("<rootDir>", ".") for root in listed_under("roots", text) or ["."])
    top = "^" if base == "." else f"^/{re.escape(base)}"
    return Layout(
        roots=tuple(posixpath.normpath(posixpath.join(base, root)) for root in roots),
        globs=tuple(
            glob.replace("<rootDir>/", "" if base == "." else f"{base}/")
            for glob in listed_under("testMatch", text)
        ),
        regexes=listed_under("testRegex", text),
        ignored=tuple(
            regex.replace("<rootDir>", top)
            for regex in listed_under("testPathIgnorePatterns", text)
        ),
    )
