"""Names the code that runs inside the compiler, where no counter records it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from covergen_adapters.cargo.measuring import REPORT
from covergen_adapters.languages.rust.flow import is_const
from covergen_adapters.languages.rust.project.layout import manifest_of, package_folder
from covergen_adapters.languages.rust.project.modules import Crates
from covergen_core.api import Document, Node, RunRequest, Workspace, descendants

_MACRO = "it is part of a procedural macro, and what runs at compile time is not counted"
_CONSTANTS = """
[(const_item value: (_) @value) (static_item value: (_) @value) (const_block) @value
 (array_type length: (_) @value) (array_expression length: (_) @value)
 (enum_variant value: (_) @value)]
"""
_CONST_FN = re.compile(rb"\bconst\s+(unsafe\s+)?(extern\s+\S+\s+)?fn\b")


def unmeasured(workspace: Workspace, crates: Crates, request: RunRequest) -> dict[str, str]:
    """Each source with uncovered lines that may have run at compile time, and the cause."""
    if not request.measure or request.selection:
        return {}
    missed = _missed_lines(workspace, request)
    found = {source: _MACRO for source in missed if _is_in_macro_crate(crates, source)}
    functions = [
        (source, name, node)
        for source in request.measure
        for name, node in _const_functions(crates, source)
    ]
    called = _called_by_constants(crates, request.measure, functions) if functions else set()
    names: dict[str, list[str]] = {}
    for source, name, node in functions:
        lines = crates.document(source).lines_of(node)
        if name in called and not missed.get(source, set()).isdisjoint(lines):
            names.setdefault(source, []).append(f"`{name}`")
    cause = "constants may call {} at compile time, which is not counted"
    return {source: cause.format(", ".join(each)) for source, each in names.items()} | found


def _missed_lines(workspace: Workspace, request: RunRequest) -> dict[str, set[int]]:
    report = request.out / REPORT
    text = report.read_text(encoding="utf-8") if report.is_file() else ""
    missed = {}
    for record in text.split("SF:")[1:]:
        source = workspace.relative(record.partition("\n")[0])
        lines = set(map(int, re.findall(r"(?m)^DA:(\d+),0$", record)))
        if source is not None and source in request.measure and lines:
            missed[source] = lines
    return missed


def _is_in_macro_crate(crates: Crates, source: str) -> bool:
    library = manifest_of(crates.root / package_folder(crates.root, source)).get("lib", {})
    return bool(library.get("proc-macro") or library.get("proc_macro"))


def _const_functions(crates: Crates, source: str) -> Iterator[tuple[str, Node]]:
    file = crates.root / source
    if file.is_file() and _CONST_FN.search(file.read_bytes()):
        document = crates.document(source)
        for match in document.matches("(function_item name: (_) @name) @function"):
            if is_const(document, match["function"]):
                yield document.text_of(match["name"]), match["function"]


def _called_by_constants(
    crates: Crates, sources: Sequence[str], functions: Sequence[tuple[str, str, Node]]
) -> set[str]:
    """By name alone, and through other `const fn`s."""
    called: set[str] = set()
    for document in (crates.document(s) for s in sources if (crates.root / s).is_file()):
        for match in document.matches(_CONSTANTS):
            called |= _names_in(document, match["value"])
    pending = list(functions)
    while reached := [each for each in pending if each[1] in called]:
        pending = [each for each in pending if each[1] not in called]
        for source, _, node in reached:
            called |= _names_in(crates.document(source), node)
    return called


def _names_in(document: Document, node: Node) -> set[str]:
    kinds = ("identifier", "field_identifier")
    return {document.text_of(each) for each in descendants(node) if each.type in kinds}
