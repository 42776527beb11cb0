"""Finds definitions by name among the project's own files. What git ignores is never read."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath

from covergen_core.api import Definition
from covergen_core.prompts.excerpts import abridged
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import imported_names, module_name
from covergen_core.syntax.text import words

_MOST_FILES_PARSED = 30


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
