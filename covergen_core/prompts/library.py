"""Finds definitions by name among the project's own files. What git ignores is never read."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from covergen_core.api import Definition
from covergen_core.execution.environment.secrets import is_secret_file
from covergen_core.execution.git import git, is_repository
from covergen_core.prompts.excerpts import abridged
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import imported_names, module_name
from covergen_core.syntax.text import words

_MOST_FILES_PARSED = 30
_MOST_FILES_SEARCHED = 400
_LARGEST_FILE = 300_000


@dataclass(frozen=True)
class DefinitionSite:
    path: str
    definition: Definition


class Library:
    def __init__(self, repo: Codebase) -> None:
        self._repo = repo
        self._files = [
            path
            for path in repo.project.files
            if path.endswith(repo.language.extensions) and path not in repo.tree.ignored
        ]
        self.defined_in = lru_cache(512)(self._defined_in)
        self._functions_by_line = lru_cache(64)(self._index_functions)
        self._imported_by = lru_cache(64)(self._find_imported)

    def may_show(self, path: str) -> bool:
        file = self._repo.root / path
        return (
            path in self._repo.project.files
            and path not in self._repo.tree.ignored
            and not file.is_symlink()
        )

    def used_by(self, source: str, names: Collection[str]) -> Iterator[DefinitionSite]:
        """The definitions of these names in the source, then in the files that it imports."""
        seen: set[str] = set()
        stems = words(" ".join(names))
        for path in (source, *self._imported_by(source)[:_MOST_FILES_PARSED]):
            if path != source and words(self._repo.text(path)).isdisjoint(stems):
                continue
            # A method of another file's class may share its name with anything.
            here = [
                d
                for d in self.defined_in(path)
                if d.name in names and (path == source or not d.owner)
            ]
            yield from (DefinitionSite(path, each) for each in here if each.symbol not in seen)
            seen.update(each.symbol for each in here)

    def named(self, name: str, near: str) -> list[DefinitionSite]:
        """`name` may be qualified in any language's way. The nearest files come first."""
        *qualifiers, last = re.split(r"::|[.#]", name)
        found: list[DefinitionSite] = []
        mention = re.compile(rf"(?<!\w){re.escape(last)}(?!\w)")
        holders = (
            p
            for p in sorted(self._files, key=lambda p: _distance(p, near))
            if mention.search(self._repo.text(p))
        )
        for path, _ in zip(holders, range(4 * _MOST_FILES_PARSED), strict=False):
            found += [
                DefinitionSite(path, each) for each in self.defined_in(path) if each.name == last
            ]
        exact = [
            f
            for f in found
            if qualifiers
            and qualifiers[-1] in (f.definition.owner, module_name(self._repo.language, f.path))
        ]
        return (exact or found)[:2]

    def file_named(self, name: str, near: str) -> str | None:
        """The nearest tracked file whose path ends so."""
        ending = f"/{name.removeprefix('./')}"
        found = (path for path in self._tracked if f"/{path}".endswith(ending))
        path = min(found, key=lambda each: _distance(each, near), default=None)
        is_path = "/" in name or "." in name
        return path if is_path and path and self._is_readable(path) else None

    def mentions(
        self, text: str, near: str, *, sources_only: bool = False
    ) -> Iterator[tuple[str, list[int]]]:
        """The lines that hold a text, in each tracked file that has any, nearest first."""
        paths = self._repo.sources if sources_only else self._tracked
        for path in sorted(paths, key=lambda each: _distance(each, near))[:_MOST_FILES_SEARCHED]:
            if self._is_readable(path) and text in (whole := self._repo.text(path)):
                yield path, [n for n, row in enumerate(whole.split("\n"), 1) if text in row]

    @cached_property
    def _tracked(self) -> frozenset[str]:
        repo = self._repo
        files = frozenset(repo.project.files).difference(repo.tree.ignored)
        if is_repository(repo.root):
            files &= set(git(repo.root, "ls-files", "-z", "--recurse-submodules").split("\0"))
        return files

    def _is_readable(self, path: str) -> bool:
        file = self._repo.root / path
        if is_secret_file(file.name) or file.is_symlink() or not file.is_file():
            return False
        return file.stat().st_size <= _LARGEST_FILE and b"\0" not in (self._repo.peek(path) or b"")

    def code_of(self, found: DefinitionSite, most_lines: int) -> str:
        definition = found.definition
        starting = self._functions_by_line(found.path)
        members = [
            each
            for line in definition.lines
            for each in starting.get(line, ())
            if each != definition
        ]
        return abridged(self._repo.document(found.path), definition, members, most_lines)

    def _defined_in(self, path: str) -> list[Definition]:
        if not self.may_show(path):
            return []
        language, document = self._repo.language, self._repo.document(path)
        tests = {line for node in language.test_code(document) for line in document.lines_of(node)}
        return [each for each in language.definitions(document) if each.lines.start not in tests]

    def _index_functions(self, path: str) -> dict[int, list[Definition]]:
        starting: dict[int, list[Definition]] = {}
        for each in self.defined_in(path):
            if each.kind == "function":
                starting.setdefault(each.lines.start, []).append(each)
        return starting

    def _find_imported(self, source: str) -> list[str]:
        names, folder = imported_names(self._repo.text(source)), PurePosixPath(source).parent
        one_package = self._repo.runner.process_scope == "folder"
        near = [
            path
            for path in self._files
            if path != source
            and path not in self._repo.specs
            and (
                module_name(self._repo.language, path) in names
                or (
                    one_package
                    and (
                        PurePosixPath(path).parent == folder
                        or PurePosixPath(path).parent.name in names
                    )
                )
            )
        ]
        return sorted(near, key=lambda path: _distance(path, source))


def _distance(path: str, near: str) -> tuple[bool, int, str]:
    folders = (set(PurePosixPath(each).parent.parts) for each in (path, near))
    return path != near, len(set.symmetric_difference(*folders)), path
