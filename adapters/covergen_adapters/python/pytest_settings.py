"""Reads the project's settings for pytest and its other tools."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from covergen_adapters.languages.python.settings import section

_PYTEST_SECTIONS = (
    ("pytest.toml", "pytest"),
    (".pytest.toml", "pytest"),
    ("pytest.ini", "pytest"),
    (".pytest.ini", "pytest"),
    ("pyproject.toml", "tool.pytest.ini_options"),
    ("pyproject.toml", "tool.pytest"),
    ("tox.ini", "pytest"),
    ("setup.cfg", "tool:pytest"),
)
PYTEST_FILES = tuple(dict.fromkeys(file for file, _ in _PYTEST_SECTIONS))


def pytest_settings(folder: Path) -> Mapping[str, Any] | None:
    found = (section(folder / file, name) for file, name in _PYTEST_SECTIONS)
    return next((settings for settings in found if settings is not None), None)


def words(value: Any) -> list[str]:
    """A setting that may be written as a list, or as one string."""
    if isinstance(value, list):
        return [str(item) for item in value]
    try:
        return shlex.split(str(value or ""))
    except ValueError:
        return str(value).split()


def pytest_words(folder: Path, key: str) -> list[str]:
    return words((pytest_settings(folder) or {}).get(key))


def coverage_settings(folder: Path) -> str | None:
    """The file that `--cov-config` names, where the project passes that."""
    named = re.search(r"--cov-config[= ](\S+)", " ".join(pytest_words(folder, "addopts")))
    return named[1] if named and (folder / named[1]).is_file() else None
