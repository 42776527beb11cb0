"""Builds mutated sources, with the support that they call, and leaves the workspace as it is."""

from __future__ import annotations

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from covergen_adapters.languages.rust.items import words_in
from covergen_adapters.languages.rust.outputs import SUPPORT
from covergen_adapters.languages.rust.project import derive
from covergen_adapters.languages.rust.project.building import Build, build
from covergen_adapters.languages.rust.project.modules import Crates
from covergen_adapters.languages.rust.project.toolchain import DRIVER
from covergen_core.api import Edit, RunRequest, Selection, Workspace

SWITCH = "switch"
"""The file in a slot that holds the number of the woven mutant to run."""
_INCLUDED = re.compile(r'\binclude_(?:str|bytes)!\s*[(\[{]\s*(?:concat!\s*\(\s*)?"(?!/)')


def overlay_for(
    workspace: Workspace,
    crates: Crates,
    selection: Sequence[Selection],
    slot: Path,
    mutated: Mapping[str, str],
    *,
    derives: bool = True,
) -> dict[str, str]:
    overlay = dict(mutated)
    if any(SUPPORT in text for text in mutated.values()):
        roots = {target.file for file in mutated for target, _ in crates.homes(file)}
        if derives:
            overlay |= _with_nudges(crates, mutated, roots)
        switch = json.dumps(workspace.visible(slot / SWITCH), ensure_ascii=False)
        code = (DRIVER / "covergen.rs").read_text(encoding="utf-8")
        for root in sorted({target.file for file in overlay for target, _ in crates.homes(file)}):
            text = overlay.get(root) or crates.document(root).text
            overlay[root] = f"{text}\nmod covergen {{\n{code}\nconst SWITCH: &str = {switch};\n}}\n"
    # A test that reads a source's text must find no mutant in it.
    specs = [each.spec for each in selection if (workspace.root / each.spec).is_file()]
    for path in [*overlay, *(spec for spec in specs if spec not in overlay)]:
        text = overlay.get(path) or crates.document(path).text
        folder = workspace.visible(workspace.root / posixpath.dirname(path))
        if _INCLUDED.search(text):
            prefix = json.dumps(f"{folder}/", ensure_ascii=False)[1:-1].replace("\\", "\\\\")
            overlay[path] = _INCLUDED.sub(rf"\g<0>{prefix}", text)
    return overlay


def build_mutated(
    workspace: Workspace,
    crates: Crates,
    request: RunRequest,
    slot: Path,
    scope: Sequence[str],
    mutated: Mapping[str, str],
) -> tuple[Build, dict[str, str]]:
    """A macro may reshape a type so that its nudge does not compile; then types stay opaque."""
    overlay = overlay_for(workspace, crates, request.selection, slot, mutated)
    result = build(workspace, slot, scope, overlay, request.build_timeout)
    if any(derive.MARK in error.code for error in result.errors):
        overlay = overlay_for(workspace, crates, request.selection, slot, mutated, derives=False)
        result = build(workspace, slot, scope, overlay, request.build_timeout)
    return result, overlay


def _with_nudges(crates: Crates, mutated: Mapping[str, str], roots: set[str]) -> dict[str, str]:
    """The files that declare the types which the mutated ones mention, each with its nudges."""
    documents = {
        file: crates.document(file).reparse(mutated[file])
        if file in mutated
        else crates.document(file)
        for root in sorted(roots)
        for file in crates.modules(root).values()
        if not file.startswith("../")
    }
    originals = [crates.document(file) for file in mutated]
    words = set[str]().union(*(words_in(document, document.root) for document in originals))
    types = [(doc, item) for doc in documents.values() for item in derive.declared_types(doc)]
    edits: dict[str, list[Edit]] = defaultdict(list)
    for document, item in derive.reachable(types, words):
        if edit := derive.implementation(document, item):
            edits[document.path].append(edit)
    return {path: documents[path].edited(edits[path]) for path in edits if path in documents}
