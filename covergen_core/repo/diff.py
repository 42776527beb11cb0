"""A change as whole files: what each was at the merge base, and on which side of a test it is."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from covergen_core.api import Document, Edit, Target
from covergen_core.config.globs import matches
from covergen_core.execution.git import git
from covergen_core.repo.changes import DIFF, Changes, blob, merge_base, read_changes, text_at
from covergen_core.repo.codebase import Codebase, Files
from covergen_core.syntax.text import encode_like, words
from covergen_core.syntax.tokens import tokens


@dataclass(frozen=True)
class Diff:
    base: str
    changes: Changes
    paths: frozenset[str]
    """Of every file that was added, edited or removed. One that moved is both."""


@dataclass(frozen=True, kw_only=True)
class EditedTarget(Target):
    """A target that a change has edited, or that uses something edited."""

    base: str
    """The commit that holds the old code."""
    diff: str
    """The edit, as removed and added lines."""


def read_diff(root: Path, ref: str) -> Diff:
    base = merge_base(root, ref)
    changes = read_changes(root, base)
    rows = git(root, *DIFF, "--no-renames", "--numstat", "-z", base, "--").split("\0")[:-1]
    return Diff(
        base, changes, frozenset([*(r.split("\t", 2)[2] for r in rows), *changes.untracked])
    )


class PackageDiff:
    """`repo` reads the tree as it is now. Each `Files` here turns it into another tree."""

    def __init__(self, repo: Codebase, diff: Diff) -> None:
        self._repo, self.base, self._changes = repo, diff.base, diff.changes
        installed = tuple(f"{folder}/" for folder in repo.tree.dependencies)
        own = (p for p in diff.paths if p not in repo.tree.links and not p.startswith(installed))
        self.old_tree: Files = {path: blob(repo.root, diff.base, path) for path in sorted(own)}
        self.code = [path for path in self.old_tree if self._is_code(path)]
        """The changed files of the program itself."""
        self.specs = [
            path
            for path in self.old_tree
            if self._is_own(path) and (self._holds_tests(path) or repo.is_spec_path(path))
        ]
        self.support = [
            path
            for path in self.old_tree
            if path not in (*self.code, *self.specs)
            and (self._is_own(path) or self._is_above(path))
        ]
        """Fixtures, helpers, data and settings."""

    def old(self, path: str) -> Document:
        if path not in self.old_tree:
            return self._repo.document(path)
        return self._repo.parsed(path, self.old_tree[path] or b"")

    def old_spec(self, path: str) -> bytes | None:
        """Under the name that it had then, if it has moved."""
        return self.old_tree.get(path) or text_at(self._repo.root, self.base, path)

    @cached_property
    def lines(self) -> Mapping[str, frozenset[int]]:
        """The added and edited lines of the sources."""
        return self._changes.lines(self._repo.sources.__contains__)

    @cached_property
    def old_code(self) -> Files:
        """The old program with the new tests."""
        return {
            path: self._spliced(path, self.old_tree[path], self._repo.read(path))
            for path in self.code
            if not self._is_same_code(path)
        }

    @cached_property
    def old_tests(self) -> Files:
        """The new program with the old tests and settings."""
        return {
            path: self._spliced(path, self._repo.read(path), self.old_tree[path])
            if path in self.code
            else self.old_tree[path]
            for path in (*self.specs, *self.support)
        }

    @cached_property
    def new_names(self) -> frozenset[str]:
        """What the program defines now, and did not mention before."""
        return self._defined(map(self._repo.document, self._sources)) & self.new_words

    @cached_property
    def new_words(self) -> frozenset[str]:
        return self._words(map(self._repo.document, self._sources)) - self._old_words

    @cached_property
    def lost_words(self) -> frozenset[str]:
        return self._old_words - self._words(map(self._repo.document, self._sources))

    @cached_property
    def names(self) -> frozenset[str]:
        """All that the changed sources define."""
        return self._defined(map(self._repo.document, self._sources))

    @cached_property
    def _sources(self) -> list[str]:
        return [path for path in self.code if path.endswith(self._repo.language.extensions)]

    @cached_property
    def _old_words(self) -> frozenset[str]:
        return self._words(map(self.old, self._sources))

    def _defined(self, documents: Iterable[Document]) -> frozenset[str]:
        language = self._repo.language
        names = (f"{_stem(d)} {e.name}" for d in documents for e in language.definitions(d))
        return words(" ".join(names))

    def _words(self, documents: Iterable[Document]) -> frozenset[str]:
        texts = (" ".join([_stem(d), *self._code_tokens(d)]) for d in documents if d.text)
        return words(" ".join(texts))

    def _code_tokens(self, document: Document) -> list[str]:
        regions = self._repo.language.test_code(document)
        tests = {line for node in regions for line in document.lines_of(node)}
        return tokens(document, set(document.lines_of(document.root)) - tests)

    def _is_same_code(self, path: str) -> bool:
        """Indentation can be meaning, so only comments, blank lines and tests do not count."""
        if path not in self._sources or None in (self.old_tree[path], self._repo.read(path)):
            return False
        return self._code_rows(self.old(path)) == self._code_rows(self._repo.document(path))

    def _code_rows(self, document: Document) -> tuple[list[str], list[int]]:
        bare = document.reparse(self._without_tests(document))
        rows = bare.text.split("\n")
        starts = (
            rows[bare.line_at(n.start_byte) - 1] for n in self._repo.language.statements(bare)
        )
        return tokens(bare), [len(row) - len(row.lstrip()) for row in starts]

    def _spliced(self, path: str, code: bytes | None, tests: bytes | None) -> bytes | None:
        """One version's code with the other's tests, for a source that holds both."""
        if code is None or not self._holds_tests(path):
            return code
        other = self._repo.parsed(path, tests or b"")
        own = "\n".join(map(other.text_of, self._repo.language.test_code(other)))
        return encode_like(code, f"{self._without_tests(self._repo.parsed(path, code))}\n{own}\n")

    def _without_tests(self, document: Document) -> str:
        regions = self._repo.language.test_code(document)
        return document.edited(Edit(node.start_byte, node.end_byte, "") for node in regions)

    def _holds_tests(self, path: str) -> bool:
        repo = self._repo
        if not (repo.runner.inline_specs and path.endswith(repo.language.extensions)):
            return False
        return any(map(repo.language.cases, (self.old(path), repo.document(path))))

    def _is_code(self, path: str) -> bool:
        repo = self._repo
        if path in repo.sources:
            return True
        if not path.endswith(repo.language.extensions):
            return self._is_resource(path)
        if not self._is_own(path):
            return not self._is_above(path)  # Another package, which this one may use.
        name, runner = repo.project.from_cwd(path), repo.runner
        left_out = (*runner.specs, *runner.not_sources, *repo.settings.exclude)
        wanted = matches(name, repo.settings.sources or runner.sources)
        return repo.read(path) is None and wanted and not matches(name, left_out)

    def _is_resource(self, path: str) -> bool:
        """A template or the like: the nearest folder with code in it has sources, and no spec."""
        repo = self._repo
        while (path := posixpath.dirname(path)) and path != repo.project.from_root("."):
            if any(posixpath.dirname(spec) == path for spec in repo.specs):
                return False
            if any(posixpath.dirname(source) == path for source in repo.sources):
                return True
        return False

    def _is_own(self, path: str) -> bool:
        return not self._repo.project.from_cwd(path).startswith("../")

    def _is_above(self, path: str) -> bool:
        return "/" not in self._repo.project.from_cwd(path).replace("../", "")


def _stem(document: Document) -> str:
    return posixpath.splitext(posixpath.basename(document.path))[0]
