"""Joins a candidate to its spec."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from covergen_adapters.languages.fingerprints import twin_of
from covergen_adapters.languages.go.declarations import (
    Declaration,
    declarations_of,
    declared_names,
    free_exported,
    name_edits,
    renamed,
    unique_name,
)
from covergen_adapters.languages.go.ginkgo import with_unique_titles
from covergen_adapters.languages.go.imports import Import, imports_of, with_imports, without_imports
from covergen_adapters.languages.go.tree import package_of, qualifiers
from covergen_core.api import Document, Edit, MergeError


def merge(spec: Document, candidate: Document, *, placed: bool = False) -> str:
    """`placed`: the candidate has been moved to the spec's package already."""
    if not package_of(spec.text):
        return candidate.text if not spec.text.strip() else f"{spec.text}\n{candidate.text}"
    if any(node.type == "ERROR" for node in candidate.root.children):
        raise MergeError("The candidate is not valid Go.", "Reply with one whole _test.go file.")
    candidate = candidate if placed else in_package_of(spec, candidate)
    candidate = _with_import_names(candidate, spec)
    candidate = with_unique_titles(with_unique_names(candidate, [spec]), spec)
    present = {declaration.tokens for declaration in declarations_of(spec)}
    added = [
        candidate.data[slice(*declaration.span)].decode()
        for declaration in declarations_of(candidate)
        if declaration.tokens not in present
    ]
    text = with_imports(spec, imports_of(candidate)).text
    ending = "" if text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return text + ending + "\n\n".join(added) + "\n" if added else spec.text


def in_package_of(spec: Document, candidate: Document, helpers: Iterable[str] = ()) -> Document:
    known = (*declared_names(spec), *helpers)
    return in_package(candidate, package_of(spec.text), imports_of(spec), known)


def in_package(
    candidate: Document, package: str, imports: Iterable[Import], helpers: Iterable[str] = ()
) -> Document:
    """Move a candidate between a package and its `_test` twin. `imports` may name the former."""
    written = package_of(candidate.text)
    if written == f"{package}_test":
        return _unqualified(candidate, package)
    if package != f"{written}_test":
        return candidate
    uses = free_exported(candidate, set(helpers))
    own = next((i for i in imports if written in (i.name, Import(i.path).name)), None)
    if own is None and uses:
        raise MergeError(
            f"The spec is in package {package}, and the candidate is in package {written}.",
            f"Write it in package {package}, and import the package under test.",
        )
    if own is None or not uses:
        return candidate
    prefix = "" if own.alias == "." else f"{own.name}."
    edits = [Edit(node.start_byte, node.start_byte, prefix) for node in uses]
    return with_imports(candidate.reparse(candidate.edited(edits)), [own])


def _unqualified(candidate: Document, package: str) -> Document:
    own = [i for i in imports_of(candidate) if package in (i.name, Import(i.path).name)][-1:]
    edits = [
        Edit(node.start_byte, node.end_byte + 1, "")
        for node in qualifiers(candidate)
        if candidate.text_of(node) == (own[0].name if own else package)
    ]
    return without_imports(candidate.reparse(candidate.edited(edits)), own)


def _with_import_names(candidate: Document, spec: Document) -> Document:
    """Call each package what the spec calls it, and alias one whose name the spec has taken."""
    named = [entry for entry in imports_of(spec) if entry.alias not in ("_", ".")]
    by_path, taken = {entry.path: entry for entry in named}, {entry.name for entry in named}
    edits, names = [], {}
    for entry, node in imports_of(candidate).items():
        wanted = by_path.get(entry.path, entry)
        if entry.path not in by_path and entry.name in taken:
            joined = "".join(filter(str.isalnum, "".join(entry.path.split("/")[-2:])))
            wanted = Import(entry.path, unique_name(joined, taken) if joined in taken else joined)
        if wanted != entry and entry.alias not in ("_", "."):
            edits.append(Edit(node.start_byte, node.end_byte, str(wanted)))
            names[entry.name] = wanted.name
    edits += [
        Edit(node.start_byte, node.end_byte, names[candidate.text_of(node)])
        for node in (qualifiers(candidate) if names else ())
        if candidate.text_of(node) in names
    ]
    return candidate.reparse(candidate.edited(edits)) if edits else candidate


def with_unique_names(
    candidate: Document, specs: Sequence[Document], reserved: Collection[str] = ()
) -> Document:
    """Rename all that these specs declare in another way, and all that is `reserved`."""
    existing = {n: entry for spec in specs for entry in declarations_of(spec) for n in entry.names}
    # A helper that was the spec's own word for word differs once a name in it has changed.
    while clashes := _clashing_helpers(candidate, existing, reserved):
        own = {name: entry for entry in declarations_of(candidate) for name in entry.names}
        taken, names = {*existing, *reserved, *own}, {}
        for name in clashes:
            alike = {
                n: existing[n].tokens for n in sorted(existing.keys() - own) if n.startswith(name)
            }
            twin = twin_of(name, own[name].tokens, alike)
            # A type is more than its declaration: its methods must be the twin's too.
            if twin and twin in _clashing_helpers(renamed(candidate, {name: twin}), existing, ()):
                twin = None
            names[name] = twin or unique_name(name, taken)
        candidate = renamed(candidate, names)
    return with_unique_cases(candidate, (*existing, *reserved))


def _clashing_helpers(
    candidate: Document, existing: dict[str, Declaration], reserved: Collection[str]
) -> set[str]:
    own, clashes = declared_names(candidate), set()
    for declaration in declarations_of(candidate):
        for name in () if declaration.is_case else declaration.names:
            if name in existing and existing[name].tokens == declaration.tokens:
                continue
            owner = name.partition(".")[0]
            if name in existing and (name == "TestMain" or owner not in own):
                raise MergeError(
                    f"The spec already has a different {name}.", "Use that one, and leave it out."
                )
            # A new method on a shared type, such as SetupTest, would change the existing cases.
            is_taken = owner in existing or (owner in reserved and owner != "TestMain")
            if is_taken and owner in own:
                clashes.add(owner)
    return clashes


def with_unique_cases(candidate: Document, existing: Iterable[str]) -> Document:
    seen, own = set(existing), declared_names(candidate)
    edits = []
    for declaration in declarations_of(candidate):
        if declaration.is_case:
            name = declaration.names[0]
            if name in seen:
                name = unique_name(name, seen | own)
                edits += name_edits(candidate, declaration, name)
            seen.add(name)
    return candidate.reparse(candidate.edited(edits)) if edits else candidate
