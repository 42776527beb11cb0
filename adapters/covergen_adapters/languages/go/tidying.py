"""Keeps a spec fit to compile: Go refuses an import that is missing, and one that is unused."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from covergen_adapters.languages.go.declarations import (
    declared_names,
    free_exported,
    idle_dot_imports,
    references,
)
from covergen_adapters.languages.go.ginkgo import hollow_spans, with_unique_titles
from covergen_adapters.languages.go.imports import (
    Import,
    dot_imports,
    imports_of,
    known_packages,
    used_packages,
    with_imports,
    without_imports,
    without_span,
)
from covergen_adapters.languages.go.merging import with_unique_cases
from covergen_adapters.languages.go.tree import binder_of, constraint_of, package_of, with_comments
from covergen_core.api import Case, Document, Edit, Node

_VARIABLES = ("var_declaration", "short_var_declaration")


def tidy(candidate: Document, source: Document, import_hint: str) -> str:
    package = package_of(source.text)
    candidate = _with_header(candidate, source, package_of(import_hint) or package)
    if candidate.root.has_error:
        return candidate.text
    candidate = with_unique_titles(with_unique_cases(candidate, ()), candidate.reparse(""))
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
    candidate = without_imports(candidate, [*unused, *idle_dot_imports(candidate)])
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
    spans = hollow_spans(document, cases)
    removals = (Edit(start, end, "") for start, end in spans)
    rest = _edited(document, [*removals, *_keeping_variables(document, spans)])
    return without_freed_imports(rest, document).text


def without_declaration(document: Document, node: Node) -> str:
    return without_span(document.data, *with_comments(document, node))


def without_freed_imports(rest: Document, whole: Document) -> Document:
    used = used_packages(rest)
    freed = used_packages(whole) - used
    unused = [entry for entry in imports_of(rest) if entry.name in freed or _idle(entry, used)]
    named = {entry.name for entry in imports_of(rest)}
    if freed - named and not used - named - declared_names(rest):
        # A package whose name is not what its path suggests.
        unused = [e for e in imports_of(rest) if e.name not in (*used, "_", ".", "C")]
    if rest.text != whole.text and not free_exported(rest, ()):
        unused += [e for e in imports_of(rest) if e.alias == "." and e not in dot_imports()]
    return without_imports(rest, [*unused, *idle_dot_imports(rest)])


def _keeping_variables(document: Document, spans: Sequence[tuple[int, int]]) -> Iterator[Edit]:
    """Go refuses a variable that nothing reads, as a container's may be once its specs go."""

    def goes(node: Node) -> bool:
        return any(start <= node.start_byte < end for start, end in spans)

    uses = [(document.text_of(node), node) for node in references(document)]
    names = {name for name, node in uses if goes(node)} - {"_"}
    reads = [(name, node) for name, node in uses if name in names and not _is_target(node)]
    bound = [(name, node, binder_of(document, node, name)) for name, node in reads]
    still_read = {(name, binder) for name, node, binder in bound if not goes(node)}
    for name, binder in dict.fromkeys((name, binder) for name, _, binder in bound):
        is_unread = (name, binder) not in still_read
        if binder and binder.type in _VARIABLES and is_unread and not goes(binder):
            end = with_comments(document, binder)[1]
            line = document.data[: binder.start_byte].rpartition(b"\n")[2]
            indent = line[: len(line) - len(line.lstrip())].decode()
            yield Edit(end, end, f"\n{indent}_ = {name}")


def _is_target(name: Node) -> bool:
    """Whether the name is being declared or assigned here."""
    holder = name.parent
    if holder is None or holder.type != "expression_list":
        return holder is not None and name in holder.children_by_field_name("name")
    return holder.parent is not None and holder.parent.child_by_field_name("left") == holder


def _idle(entry: Import, used: set[str]) -> bool:
    """Unused for certain, since its name is no guess."""
    known = entry.alias or entry in known_packages().values()
    return bool(known) and entry.name not in (*used, "_", ".")


def _edited(document: Document, edits: Sequence[Edit]) -> Document:
    """Each edit is an insertion, or a removal that takes its emptied lines along."""
    data = document.data
    for edit in sorted(edits, key=lambda edit: edit.start, reverse=True):
        if edit.text:
            data = data[: edit.start] + edit.text.encode() + data[edit.start :]
        else:
            data = without_span(data, edit.start, edit.end).encode()
    return document.reparse(data.decode()) if edits else document
