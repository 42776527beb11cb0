"""The temporary folder in which a call works. The files that it looks for are made on demand."""

from __future__ import annotations

import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from .spelling import spelled

_PORTABLE = re.compile(r"\.|\.?\w[\w.-]*(/\.?\w[\w.-]*)*", re.ASCII)
_MOST_CHECKS = 4


class Folder:
    def __init__(self, path: str, root: str) -> None:
        self._path = Path(path)
        self._readable = [root, *sys.path, "/usr/share/zoneinfo"]
        self.is_used = True
        self.reset(None)

    def reset(self, content: str | bool | None) -> None:
        """With `content`, whatever is looked for exists: a file of that text if its name has a
        suffix, and else a folder. With True, only the folders do."""
        if self.is_used:
            shutil.rmtree(self._path, ignore_errors=True)
            self._path.mkdir()
            os.chdir(self._path)
        self.is_used, self._content = False, content
        self._written: set[Path] = set()
        self._made: dict[Path, str | None] = {}

    def admits(self, name: Any, event: str, *, writes: bool) -> bool:
        """No link can be made here, so a path's text tells where it leads."""
        if isinstance(name, int):
            return False
        path = Path(os.path.normpath(self._path / os.fsdecode(name or ".")))
        if not path.is_relative_to(self._path):
            is_above = event.endswith("stat") and self._path.is_relative_to(path)
            return not writes and (is_above or self._is_installed(path, event))
        self.is_used = True
        if not _PORTABLE.fullmatch(self._name(path)) or (writes and path == self._path):
            return False
        if writes:
            self._written.add(path)
        elif self._content is not None:
            self._make(path / "notes.txt" if event.endswith("dir") else path)
        return True

    def set_up(self) -> list[str] | None:
        """The statements that make what was found. None if the call needs no folder."""
        made = [
            f"{self._code(path)}.mkdir()"
            if text is None
            else f"{self._code(path)}.write_text({text!r}, encoding='utf-8')"
            for path, text in self._made.items()
        ]
        return made if self.is_used else None

    def changes(self) -> list[tuple[str, str, str]]:
        found = []
        for path in sorted(self._written):
            if path.is_file():
                text = spelled(path.read_text(encoding="utf-8")) or ""
                found.append((self._code(path), "{}.read_text(encoding='utf-8')", text))
            elif path.exists() != (path in self._made):
                found.append((self._code(path), "{}.exists()", str(path.exists())))
        return found[:_MOST_CHECKS]

    def _is_installed(self, path: Path, event: str) -> bool:
        """Templates and data may be read. A hidden file may hold secrets, and an open folder
        would let later paths start from it."""
        inner = (path.relative_to(top) for top in self._readable if path.is_relative_to(top))
        is_plain = any(not re.search(r"(^|/)\.\w", each.as_posix()) for each in inner)
        return is_plain and not (event == "open" and path.is_dir())

    def _make(self, path: Path) -> None:
        if not self._written.isdisjoint([path, *path.parents]) or os.path.exists(path):
            return
        self._make(path.parent)
        if path.parent.is_dir() and not path.suffix:
            path.mkdir()
            self._made[path] = None
        elif path.parent.is_dir() and isinstance(self._content, str):
            path.write_text(self._content, encoding="utf-8")
            self._made[path] = self._content

    def _name(self, path: Path) -> str:
        return path.relative_to(self._path).as_posix()

    def _code(self, path: Path) -> str:
        return f"(tmp_path / {self._name(path)!r})"
