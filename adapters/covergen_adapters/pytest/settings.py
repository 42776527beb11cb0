"""Reads the project's settings for pytest and its other tools."""

from __future__ import annotations

import configparser
import shlex
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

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


def read(file: Path) -> str:
    return file.read_text("utf-8", "replace") if file.is_file() else ""


def pyproject(folder: Path, *keys: str) -> Mapping[str, Any]:
    return section(folder / "pyproject.toml", ".".join(keys)) or {}


def section(file: Path, name: str) -> Mapping[str, Any] | None:
    """A table of a TOML or INI file. A file that does not parse is for its own tool to report."""
    try:
        if file.suffix != ".toml":
            parser = configparser.ConfigParser(interpolation=None, strict=False)
            parser.read_string(read(file))
            return dict(parser[name]) if name in parser else None
        table: Any = tomllib.loads(read(file))
    except (OSError, ValueError, configparser.Error):
        return None
    for key in filter(None, name.split(".")):
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else None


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
