"""Removes cases together with what only they used, since unused code may be denied."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from covergen_adapters.languages.rust.cases import cases_in, macro_call
from covergen_adapters.languages.rust.imports import narrowed, uses_of
from covergen_adapters.languages.rust.items import (
    Item,
    is_test_file,
    items_in,
    items_under,
    test_regions,
    whole_lines,
    within,
    words_in,
)
from covergen_adapters.languages.rust.project.layout import manifest_of, package_folder
from covergen_core.api import Case, Document, Edit, Node, Project, Tools

_USUAL_TRAIT = re.compile(r"Read|BufRead|Write|Seek|FromStr|Error|Hasher|Borrow|Deref|\w+Ext")
_Scopes = dict[tuple[str, ...], tuple[Node, Item | None]]


def is_declared(spec: str, project: Project, tools: Tools) -> bool:
    """Whether the manifest lists the file as a target, or a `mod NAME;` near it names it."""
    path = PurePosixPath(spec)
    path = path.parent if path.stem == "mod" else path
    package = package_folder(project.root, spec)
    for target in manifest_of(project.root / package).get("test", ()):
        named = PurePosixPath(package, target.get("path", ""))
        if str(named) == spec or target.get("name") == path.stem:
            return True
    above = f"{path.parent.parent}/".removeprefix("./")
    for other in project.files:
        file = project.root / other
        near = other.startswith(above) and other.endswith(".rs") and file.is_file()
        if near and path.stem.encode() in (data := file.read_bytes()):
            document = tools.parse(other, data)
            modules = document.matches("(mod_item name: (_) @name !body)")
            if any(document.text_of(module["name"]) == path.stem for module in modules):
                return True
    return False


def without_cases(document: Document, cases: Sequence[Case]) -> str:
    if not cases:
        return document.text
    edits = [Edit(case.start, case.end, "") for case in cases]
    remaining = [case for case in cases_in(document) if case not in cases]
    for _, item in items_under(document, document.root):
        inside = [edit for edit in edits if item.start < edit.start < item.end]
        if (
            inside
            and macro_call(item)
            and not any(item.start < c.start < item.end for c in remaining)
        ):
            edits = [edit for edit in edits if edit not in inside] + [_removal(document, item)]
    original, current = document, document
    while edits:
        current = current.reparse(current.edited(_closing_gaps(current, edits)))
        edits = _orphans(original, current)
    return current.text


def _orphans(original: Document, current: Document) -> list[Edit]:
    """Removals in the first test scope that has lost the last use of something."""
    before = _test_scopes(original)
    for path, (container, module) in reversed(_test_scopes(current).items()):
        if path not in before or _lends_its_helpers(current, container, module):
            continue
        items = items_in(current, container)
        was = before[path][0]
        if _only_imports(current, items) and not _only_imports(original, items_in(original, was)):
            whole = [module] if module else items
            if whole:
                return [_removal(current, item) for item in whole]
        lost = _mentions(original, was) - _mentions(current, container)
        edits = []
        for item in items:
            uses = uses_of(current, item)
            kept = [use for use in uses if use.name not in lost or _is_trait(original, use.name)]
            if _is_exported(item) or item.is_case or item.kind == "mod_item":
                continue
            if kept != uses:
                edits.append(narrowed(current, item, kept))
            elif _subject(current, item, items) in lost:
                edits.append(_removal(current, item))
        if edits:
            return edits
    return []


def _lends_its_helpers(document: Document, container: Node, module: Item | None) -> bool:
    """A module in another file sees its parents' private items, and `macro_use` shares macros."""
    inner = (item for _, item in items_under(document, container))
    has_child_file = any(item.kind == "mod_item" and item.body is None for item in inner)
    return has_child_file or bool(module and "macro_use" in module.attributes)


def _is_trait(document: Document, name: str) -> bool:
    """Other cases may call its methods without naming it."""
    as_a_bound = re.search(rf"\b(dyn|impl)\s+{re.escape(name)}\b", document.text)
    return bool(as_a_bound or _USUAL_TRAIT.fullmatch(name))


def _test_scopes(document: Document) -> _Scopes:
    everything = is_test_file(document)
    regions = test_regions(document)
    scopes: _Scopes = {(): (document.root, None)} if everything else {}
    for path, item in items_under(document, document.root):
        if item.body is not None and (everything or within(item.node, regions)):
            scopes[(*path, item.name)] = (item.body, item)
    return scopes


def _mentions(document: Document, container: Node) -> set[str]:
    """The names that a scope uses, other than where they are imported, defined or implemented."""
    items = items_in(document, container)
    words: set[str] = set()
    for item in items:
        if item.kind == "use_declaration":
            words.update(use.path[0] for use in uses_of(document, item) if len(use.path) > 1)
        else:
            own = set() if item.is_case else {_subject(document, item, items)}
            words |= words_in(document, *item.parts) - own
    return words


def _subject(document: Document, item: Item, siblings: Sequence[Item]) -> str:
    """The name that an item defines; for an `impl` block, that of the local type it is for."""
    implemented = item.node.child_by_field_name("type") if item.kind == "impl_item" else None
    if implemented is None:
        return item.name
    name = document.text_of(implemented).partition("<")[0]
    return name if any(sibling.name == name for sibling in siblings) else ""


def _is_exported(item: Item) -> bool:
    shared = any(child.type == "visibility_modifier" for child in item.node.children)
    return shared or "macro_export" in item.attributes


def _only_imports(document: Document, items: Sequence[Item]) -> bool:
    return all(uses_of(document, item) and not _is_exported(item) for item in items)


def _removal(document: Document, item: Item) -> Edit:
    return Edit(*whole_lines(document, item.start, item.end), "")


def _closing_gaps(document: Document, edits: Iterable[Edit]) -> list[Edit]:
    """The same edits, each removal also taking the blank line that it would leave over."""
    data = document.data
    joined: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit.start):
        last = joined[-1] if joined else None
        if last and not (last.text or edit.text or data[last.end : edit.start].strip()):
            joined[-1] = Edit(last.start, max(last.end, edit.end), "")
        else:
            joined.append(edit)
    closed = []
    for edit in joined:
        start, end = edit.start, edit.end
        before, after = data[:start], data[end:]
        if not edit.text and before.endswith(b"\n\n") and after.lstrip(b" \t")[:1] in b"\n}":
            start -= 1
        elif not edit.text and after[:1] == b"\n" and (not before or before.endswith(b"{\n")):
            end += 1
        closed.append(Edit(start, end, edit.text))
    return closed
