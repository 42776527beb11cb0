"""Formats a spec with the tools that the project itself uses, and no others."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from covergen_adapters.languages.python.settings import pyproject, read, section
from covergen_core.api import Workspace

_TASK_FILES = (".pre-commit-config.yaml", "Makefile", "justfile", "tox.ini", "noxfile.py")


def formatted(workspace: Workspace, spec: str, text: str) -> str | None:
    project = workspace.project
    result = None
    for argv in _commands([project.folder, project.root], project.from_cwd(spec)):
        done = workspace.run(argv, stdin=result or text)
        if done.ok and done.stdout.strip():
            result = done.stdout
    return result


def _commands(folders: list[Path], spec: str) -> Iterator[list[str]]:
    files = [folder / name for folder in folders for name in (*_TASK_FILES, "pyproject.toml")]
    files += [file for folder in folders for file in folder.glob(".github/workflows/*.y*ml")]
    tasks = "\n".join(read(file) for file in dict.fromkeys(files))
    ruff = next(filter(None, map(_ruff_settings, folders)), {})
    stdin = ["--stdin-filename", spec, "-"]
    if _ruff_sorts_imports(ruff):
        yield ["ruff", "check", "--no-cache", "--select", "I", "--fix-only", "--quiet", *stdin]
    elif re.search(r"\[tool\.isort\]|id: isort\b", tasks) or (folders[0] / ".isort.cfg").is_file():
        yield ["isort", "--filename", spec, "-"]
    if re.search(r"\[tool\.black\]|id: black\b|\bblack (--check|\.)", tasks):
        yield ["black", "--quiet", *stdin]
    elif "format" in ruff or re.search(r"ruff[- ]format", tasks):
        yield ["ruff", "format", "--no-cache", *stdin]


def _ruff_settings(folder: Path) -> dict[str, object]:
    own = section(folder / "ruff.toml", "") or section(folder / ".ruff.toml", "")
    return dict(own or pyproject(folder, "tool", "ruff"))


def _ruff_sorts_imports(settings: dict[str, object]) -> bool:
    lint = settings.get("lint")
    rules = {**settings, **(lint if isinstance(lint, dict) else {})}
    chosen = f"{rules.get('select')} {rules.get('extend-select')}"
    return re.search(r"'(I|I001|ALL)'", chosen) is not None
