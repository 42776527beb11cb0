"""The plugin that names unsupported runners. What it knows is in runners.toml."""

from __future__ import annotations

import fnmatch
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from covergen_core.api import Unsupported, hookimpl

_CUSTOM = "The `custom` runner can drive it, given a command that writes lcov and JUnit XML."
_PLUGIN = "`gaps --coverage FILE` reads its coverage report. New tests need an adapter plugin."


@hookimpl
def covergen_unsupported(folder: Path, commands: Sequence[Sequence[str]]) -> list[Unsupported]:
    from covergen_adapters.node.detection import unsupported

    names = sorted(os.listdir(folder)) if os.access(folder, os.R_OK) else []
    found = (_recognised(signs, folder, names, commands) for signs in _table())
    return list(filter(None, (*found, unsupported(folder, commands))))


@cache
def _table() -> list[Mapping[str, Any]]:
    text = Path(__file__).with_name("runners.toml").read_text("utf-8")
    return list(tomllib.loads(text)["runners"])


def _recognised(
    signs: Mapping[str, Any], folder: Path, names: Sequence[str], commands: Sequence[Sequence[str]]
) -> Unsupported | None:
    manifests = [name for glob in signs["manifests"] for name in fnmatch.filter(names, glob)]
    if mention := signs.get("mentions"):
        manifests = [name for name in manifests if re.search(mention, _read(folder / name))]
    if not manifests or ("tests" in signs and not any(folder.glob(signs["tests"]))):
        return None
    runner, language = signs.get("name"), signs["language"]
    if command := signs.get("command"):
        if not any(re.match(command, " ".join(words)) for words in commands):
            return None
        reason = f"CI or a task file runs {runner}"
    elif signs.get("custom"):
        reason = f"{manifests[0]} names {runner}" if runner else "nothing says what runs its tests"
    else:
        reason = f"it has {manifests[0]}, and covergen has no runner for {runner}"
    return Unsupported(
        language=language,
        confidence=3 if runner and signs.get("custom") else 2,
        runner=runner,
        reason=reason,
        fix=_CUSTOM if signs.get("custom") else _PLUGIN,
    )


def _read(file: Path) -> str:
    return file.read_text("utf-8", "replace") if file.is_file() else ""
