"""The specs of one package share its names, so a candidate must fit among them all."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Sequence

from covergen_adapters.languages.go.declarations import declarations_of, declared_names
from covergen_adapters.languages.go.imports import imports_of, without_span
from covergen_adapters.languages.go.merging import in_package_of, merge, with_unique_names
from covergen_adapters.languages.go.project.constraints import platform_of
from covergen_adapters.languages.go.tidying import without_freed_imports
from covergen_adapters.languages.go.tree import constraint_of, package_of
from covergen_core.api import Document


def neighbours(spec: str, files: Collection[str]) -> list[str]:
    folder = posixpath.dirname(spec)
    specs = (file for file in files if file.endswith("_test.go") and file != spec)
    return [file for file in specs if posixpath.dirname(file) == folder]


def merge_among(spec: Document, candidate: Document, others: Sequence[Document]) -> str:
    home = spec if package_of(spec.text) else candidate
    others = [other for other in others if package_of(other.text) == package_of(home.text)]
    if not others or candidate.root.has_error:
        return merge(spec, candidate)
    if home is spec:
        candidate = in_package_of(spec, candidate, set().union(*map(declared_names, others)))
    lenders = [other for other in others if _can_lend(other, home, candidate)]
    reserved = set().union(*(declared_names(other) for other in others if other not in lenders))
    candidate = with_unique_names(candidate, [spec, *lenders], reserved)
    lent = set().union(*map(declared_names, lenders))
    data = candidate.data
    for declaration in reversed(declarations_of(candidate)):
        if lent.intersection(declaration.names):
            data = without_span(data, *declaration.span).encode()
    rest = without_freed_imports(candidate.reparse(data.decode()), candidate)
    return merge(spec, rest, placed=True)


def _can_lend(other: Document, home: Document, candidate: Document) -> bool:
    """Whether it is built whenever `home` is, and means the same by each package name."""
    paths = {entry.name: entry.path for entry in imports_of(other) if entry.alias not in ("_", ".")}
    return (
        constraint_of(other.text) in ("", constraint_of(home.text))
        and platform_of(other.path) in ((), platform_of(home.path))
        and all(paths.get(entry.name, entry.path) == entry.path for entry in imports_of(candidate))
    )
