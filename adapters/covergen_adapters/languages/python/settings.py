"""Reads the TOML and INI files in which a Python project keeps its tools' settings."""

from __future__ import annotations

import configparser
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any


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
