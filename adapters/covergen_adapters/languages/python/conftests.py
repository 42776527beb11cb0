"""A reply often copies a fixture from `conftest.py`, which its spec has the use of already,
or gives another fixture the same name."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from covergen_adapters.languages.python import nodes
from covergen_adapters.languages.python.imports import imports_of
from covergen_adapters.languages.python.naming import code_of, is_fixture, renamed, unique
from covergen_core.api import Document, Node


def conftests(spec: str, files: Collection[str]) -> list[str]:
    """The nearest first."""
    above = (str(folder / "conftest.py") for folder in PurePosixPath(spec).parents)
    return [file for file in above if file in files]


def copied_fixtures(candidate: Document, nearest_first: Sequence[Document]) -> list[Node]:
    if candidate.root.has_error:
        return []
    own = _meanings(candidate)
    copied = []
    for node in nodes.parts(candidate.root):
        if is_fixture(candidate, node):
            (name,) = nodes.defined_names(candidate, node)
            theirs = next((m for m in map(_meanings, nearest_first) if name in m), {})
            if all(own[word] == theirs.get(word) for word in _reached(name, own)):
                copied.append(node)
    return copied


def without_overrides(candidate: Document, spec: Document, above: Sequence[Document]) -> Document:
    """A fixture that took the name of an inherited one would change the spec's own tests."""
    if candidate.root.has_error or not nodes.parts(spec.root):
        return candidate
    inherited = set[str]().union(*map(_fixtures, above)) - _fixtures(spec)
    taken = inherited | nodes.referenced_names(spec) | nodes.referenced_names(candidate)
    return renamed(
        candidate, {n: unique(n, taken) for n in sorted(inherited & _fixtures(candidate))}
    )


def _fixtures(document: Document) -> set[str]:
    own = (node for node in nodes.parts(document.root) if is_fixture(document, node))
    return {name for node in own for name in nodes.defined_names(document, node)}


def _meanings(document: Document) -> dict[str, tuple[str, ...]]:
    imported = {one.binds: (repr(one),) for one in imports_of(document)}
    return imported | {
        name: code_of(document, node)
        for node in nodes.parts(document.root)
        for name in nodes.defined_names(document, node)
    }


def _reached(name: str, meanings: dict[str, tuple[str, ...]]) -> list[str]:
    """The name, and each name of the file that its definition leads to."""
    reached = [name]
    for each in reached:
        reached += (meanings.keys() & meanings[each]).difference(reached)
    return reached
