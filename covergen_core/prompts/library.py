"""Finds definitions by name among the project's own files. What git ignores is never read."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import PurePosixPath

from covergen_core.api import Definition
from covergen_core.execution.environment.secrets import is_secret_file
from covergen_core.execution.git import git, is_repository
from covergen_core.prompts.excerpts import DefinitionSite, abridged
from covergen_core.prompts.outline import Reference, names_in
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import imported_names, is_test_support, module_name
from covergen_core.syntax.text import words

_MOST_FILES_PARSED = 30
_MOST_FILES_SEARCHED = 400
_LARGEST_FILE = 300_000
_MOST_FOCUSED = 4
_COMPOUND = re.compile(r"[a-z]_[a-z]|[a-z][A-Z]")


class Library:
    def __init__(self, repo: Codebase) -> None:
        self._repo = repo
        self._files = [
            path
            for path in repo.project.files
            if path.endswith(repo.language.extensions) and path not in repo.tree.ignored
        ]
        self.specs = frozenset(repo.specs)
        self.defined_in = lru_cache(512)(self._defined_in)
        self._functions_by_line = lru_cache(64)(self._index_functions)
        self._words_of_imports = lru_cache(64)(self._read_imports)
        self._words_of = lru_cache(512)(lambda path: words(repo.text(path)))
        self.imported_by = lru_cache(64)(self._imported_through_indexes)

    def may_show(self, path: str) -> bool:
        file = self._repo.root / path
        return (
            path in self._repo.project.files
            and path not in self._repo.tree.ignored
            and not file.is_symlink()
        )

    def used_by(
        self, source: str, references: Collection[Reference], owner: str = ""
    ) -> Iterator[DefinitionSite]:
        """What code in the class `owner` refers to: in the source, then in the files it imports."""
        seen: set[str] = set()
        receivers: dict[str, set[str]] = {}
        for receiver, name in references:
            receivers.setdefault(name, set()).add(receiver)
        stems, imported = words(" ".join(receivers)), self._words_of_imports(source)
        by_folder = self._repo.runner.process_scope == "folder"
        holders = (p for p in self.imported_by(source) if not stems.isdisjoint(self._words_of(p)))
        for path in (source, *islice(holders, 2 * _MOST_FILES_PARSED)):
            folder = PurePosixPath(path).parent
            home = folder.name if by_folder else module_name(self._repo.language, path)
            in_scope = path == source or (by_folder and folder == PurePosixPath(source).parent)
            for each in self.defined_in(path):
                before = receivers.get(each.name)
                if not before or each.symbol in seen:
                    continue
                if not each.owner:
                    is_imported = each.name in imported or each.name[:1].isupper()
                    is_visible = in_scope or (is_imported and not by_folder)
                    is_meant = ("" in before and is_visible) or home in before
                elif path == source and each.owner == owner:
                    is_meant = bool(before - imported - {"?"})
                else:
                    # A method with a name of one word, or one that several classes have,
                    # may be anyone's.
                    is_alone = sum(d.name == each.name for d in self.defined_in(path)) == 1
                    is_rare = is_alone and _COMPOUND.search(each.name) and each.kind == "function"
                    is_meant = each.owner in before or bool(is_rare and before - imported - {""})
                if is_meant:
                    yield DefinitionSite(path, each)
                    seen.add(each.symbol)

    def named(self, name: str, near: str) -> list[DefinitionSite]:
        """`name` may be qualified in any language's way. The nearest files come first."""
        *qualifiers, last = re.split(r"::|[.#]", name)
        found: list[DefinitionSite] = []
        mention = re.compile(rf"(?<!\w){re.escape(last)}(?!\w)")
        holders = (
            p
            for p in sorted(self._files, key=lambda p: _distance(p, near))
            if (p == near or p in self._tracked)
            and self._is_readable(p)
            and mention.search(self._repo.text(p))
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

    def support_near(self, near: str) -> list[str]:
        """The nearest files of helpers, fakes and factories."""
        found = (path for path in self._files if is_test_support(path) and path not in self.specs)
        nearest = sorted(found, key=lambda path: _distance(path, near))[: 2 * _MOST_FILES_PARSED]
        return [path for path in nearest if path != near and self._is_readable(path)]

    def files_in(self, folder: PurePosixPath) -> list[str]:
        inside = (path for path in self._tracked if PurePosixPath(path).parent == folder)
        return sorted(filter(self._is_readable, inside))

    def code_of(
        self, found: DefinitionSite, most_lines: int, around: str = "", known: Collection[int] = ()
    ) -> str:
        """If it has to be cut, the lines that use the name `around` stay.

        `known` are the lines of its file that the prompt has already.
        """
        definition, document = found.definition, self._repo.document(found.path)
        focus = [n for n in definition.lines if around and around in names_in(document, [n])]
        starting = self._functions_by_line(found.path)
        members = [
            each
            for line in definition.lines
            for each in starting.get(line, ())
            if each != definition
        ]
        focus = focus[:_MOST_FOCUSED]
        return abridged(document, definition.lines, members, most_lines, focus, known)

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

    def _read_imports(self, path: str) -> frozenset[str]:
        document = self._repo.document(path)
        return words(" ".join(map(document.text_of, self._repo.language.imports(document))))

    def _imported_through_indexes(self, source: str) -> list[str]:
        """An index file often only hands on the names of the files beside it."""
        direct, indexes = self._find_imported(source), self._repo.language.index_names
        handed_on = (
            path
            for index in direct[:_MOST_FILES_PARSED]
            if PurePosixPath(index).stem in indexes
            for path in self._find_imported(index)
            if PurePosixPath(path).is_relative_to(PurePosixPath(index).parent)
        )
        return [*dict.fromkeys([*direct, *handed_on])]

    def _find_imported(self, source: str) -> list[str]:
        repo, folder = self._repo, PurePosixPath(source).parent
        others = (path for path in self._files if path != source and path not in self.specs)
        if repo.runner.process_scope == "folder":
            names = self._words_of_imports(source)
            folders = ((path, PurePosixPath(path).parent) for path in others)
            near = [path for path, own in folders if own == folder or own.name in names]
        else:
            names = imported_names(repo.text(source))
            near = [path for path in others if module_name(repo.language, path) in names]
        return sorted(near, key=lambda path: _distance(path, source))


def _distance(path: str, near: str) -> tuple[bool, int, str]:
    folders = (set(PurePosixPath(each).parent.parts) for each in (path, near))
    return path != near, len(set.symmetric_difference(*folders)), path
