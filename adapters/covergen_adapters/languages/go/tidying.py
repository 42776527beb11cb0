"""Keeps a spec fit to compile: Go refuses an import that is missing, and one that is unused."""

from __future__ import annotations

import re
from collections.abc import Sequence

from covergen_adapters.languages.go.declarations import declared_names, free_exported
from covergen_adapters.languages.go.imports import (
    Import,
    imports_of,
    known_packages,
    used_packages,
    with_imports,
    without_imports,
    without_span,
)
from covergen_adapters.languages.go.merging import with_unique_cases
from covergen_adapters.languages.go.tree import constraint_of, package_of
from covergen_core.api import Case, Document


def tidy(candidate: Document, source: Document, import_hint: str) -> str:
    package = package_of(source.text)
    candidate = _with_header(candidate, source, package_of(import_hint) or package)
    if candidate.root.has_error:
        return candidate.text
    candidate = with_unique_cases(candidate, ())
    offered = {**known_packages(), **{entry.name: entry for entry in imports_of(source)}}
    if package_of(candidate.text) == package:
        offered.pop(package, None)
    elif own := re.search(r'"(.+)"', import_hint):
        offered[package] = Import(own[1], "" if Import(own[1]).name == package else package)
    present, used = imports_of(candidate), used_packages(candidate)
    # An import's name is only guessed from its path, but that of the source's package is known.
    names = {entry: entry.name for entry in present} | {
        entry: package for entry in present if f'"{entry.path}"' in import_hint and not entry.alias
    }
    missing = used - set(names.values()) - declared_names(candidate) - declared_names(source)
    unexplained = missing - offered.keys()
    unused = [
        entry
        for entry, name in names.items()
        if name not in (*used, "_", ".", "C") and (entry.standard or entry.alias or not unexplained)
    ]
    candidate = without_imports(candidate, unused)
    return with_imports(candidate, [offered[name] for name in sorted(missing - unexplained)]).text


def _with_header(candidate: Document, source: Document, package: str) -> Document:
    text, written = candidate.text, package_of(candidate.text)
    if not written:
        text = f"package {package}\n\n{text.lstrip()}"
    elif written.removesuffix("_test") != package.removesuffix("_test"):
        text = re.sub(rf"(?m)^package\s+{written}\b", f"package {package}", text, count=1)
    if (constraint := constraint_of(source.text)) and not constraint_of(text):
        text = f"//go:build {constraint}\n\n{text}"
    return candidate if text == candidate.text else candidate.reparse(text)


def without_cases(document: Document, cases: Sequence[Case]) -> str:
    rest = _without_spans(document, [(case.start, case.end) for case in cases])
    used = used_packages(rest)
    freed = used_packages(document) - used
    unused = [entry for entry in imports_of(rest) if entry.name in freed or _idle(entry, used)]
    named = {entry.name for entry in imports_of(rest)}
    if freed - named and not used - named - declared_names(rest):
        # A package whose name is not what its path suggests.
        unused = [e for e in imports_of(rest) if e.name not in (*used, "_", ".", "C")]
    if cases and not free_exported(rest, ()):
        unused += [entry for entry in imports_of(rest) if entry.alias == "."]
    return without_imports(rest, unused).text


def _idle(entry: Import, used: set[str]) -> bool:
    """Unused for certain, since its name is no guess."""
    known = entry.alias or entry in known_packages().values()
    return bool(known) and entry.name not in (*used, "_", ".")


def _without_spans(document: Document, spans: Sequence[tuple[int, int]]) -> Document:
    data = document.data
    for start, end in sorted(spans, reverse=True):
        data = without_span(data, start, end).encode()
    return document.reparse(data.decode()) if spans else document
