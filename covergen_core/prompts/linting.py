"""The project's own word on style: its checks, and the settings of its linters."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator
from pathlib import PurePosixPath

from covergen_core.prompts.excerpts import GAP
from covergen_core.prompts.library import Library
from covergen_core.repo.codebase import Codebase

_MOST_FILES = 4
_FILE_CHARACTERS = 2_500
_OWN_FILE = re.compile(r"lint|fmt|format|prettier|cop\b|golangci|clippy|biome")
_SETTINGS = re.compile(r"^\.|\.config\.|\.(toml|cfg|ini|jsonc?|ya?ml)$")
_SECTION = re.compile(r"^\[+(?:tool[.:])?([\w-]+).*\n(?:(?!\[).*\n?)*", re.MULTILINE)
_COMMENT = re.compile(r"(^|\s)(#|//).*")


def check_commands(repo: Codebase) -> list[str]:
    commands = repo.settings.validate_commands
    return [shlex.join(w for w in command if not w.startswith("{")) for command in commands]


def linter_settings(repo: Codebase, library: Library) -> dict[str, str]:
    """By path, from the package's folder upwards, without comments and layout."""
    found = ((path, _compact(text)) for path, text in _settings(repo, library))
    return dict([(path, text) for path, text in found if text][:_MOST_FILES])


def _settings(repo: Codebase, library: Library) -> Iterator[tuple[str, str]]:
    words = (posixpath.basename(w) for command in repo.settings.validate_commands for w in command)
    tools = {word for word in words if word[:1].isalpha()}
    folder = PurePosixPath(repo.project.from_root("."))
    for above in (folder, *folder.parents):
        for path in library.files_in(above):
            name = posixpath.basename(path)
            if not _SETTINGS.search(name) or "ignore" in name:
                continue
            if _OWN_FILE.search(name) or name.lstrip(".").partition(".")[0] in tools:
                yield path, repo.text(path)
            elif name.endswith((".toml", ".cfg", ".ini")):
                sections = _SECTION.finditer(repo.text(path))
                yield path, "\n".join(each[0] for each in sections if each[1] in tools)


def _compact(text: str) -> str:
    line = " ".join(_COMMENT.sub("", text).split())
    return line if len(line) <= _FILE_CHARACTERS else line[:_FILE_CHARACTERS] + GAP
