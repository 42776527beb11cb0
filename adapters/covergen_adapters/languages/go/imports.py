"""Reading, adding and dropping imports, in the order and groups that gofmt keeps."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from covergen_adapters.languages.go.tree import field, qualifiers, with_comments
from covergen_core.api import Document, Edit, Node, descendants


@dataclass(frozen=True)
class Import:
    path: str
    alias: str = ""

    @property
    def name(self) -> str:
        """The name that it binds. With no alias, that is a guess from the path."""
        last = re.sub(r"[/.]v\d+$", "", self.path).rpartition("/")[2]
        return self.alias or re.sub(r"^go-|[-.]go$", "", last).replace("-", "")

    @property
    def standard(self) -> bool:
        return "." not in self.path.partition("/")[0]

    def __str__(self) -> str:
        return f'{self.alias} "{self.path}"'.lstrip()


@cache
def known_packages() -> dict[str, Import]:
    paths = Path(__file__).with_name("known_packages.txt").read_text(encoding="utf-8").split()
    return {Import(path).name: Import(path) for path in paths}


@cache
def dot_imports() -> dict[Import, frozenset[str]]:
    """The names that each package brings, for those that are usually imported with a dot."""
    text = Path(__file__).with_name("dot_imports.txt").read_text(encoding="utf-8")
    packages = (paragraph.split() for paragraph in text.split("\n\n"))
    return {Import(path, "."): frozenset(names) for path, *names in packages}


def imports_of(document: Document) -> dict[Import, Node]:
    return {
        Import(field(document, node, "path")[1:-1], field(document, node, "name")): node
        for declaration in _declarations(document)
        for node in descendants(declaration)
        if node.type == "import_spec"
    }


def used_packages(document: Document) -> set[str]:
    return {document.text_of(node) for node in qualifiers(document)}


def with_imports(document: Document, wanted: Iterable[Import]) -> Document:
    for entry in wanted:
        if entry not in imports_of(document):
            document = document.reparse(document.edited([_insertion(document, entry)]))
    return document


def without_imports(document: Document, unwanted: Iterable[Import]) -> Document:
    for entry in unwanted:
        node = imports_of(document)[entry]
        group = node.parent
        assert group is not None
        if sum(child.type == "import_spec" for child in group.children) == 1:
            node = group.parent or group if group.type == "import_spec_list" else group
        document = document.reparse(without_span(document.data, *with_comments(document, node)))
    return document


def without_span(data: bytes, start: int, end: int) -> str:
    """The text less a span, its emptied lines, and any blank line that would then be stray."""
    before, after = data[:start].decode().rstrip(" \t"), data[end:].decode().lstrip(" \t;")
    if not before.endswith("\n"):
        return before + after
    after = after.removeprefix("\n")
    if before.endswith(("\n\n", "(\n", "{\n")):
        after = after.lstrip("\n")
    if not after or after.lstrip("\t").startswith((")", "}")):
        before = before.rstrip("\n") + "\n"
    return before + after


def _declarations(document: Document) -> list[Node]:
    return [node for node in document.root.children if node.type == "import_declaration"]


def _insertion(document: Document, entry: Import) -> Edit:
    present = imports_of(document)
    if not present:
        clause = next(node for node in document.root.children if node.type == "package_clause")
        end = with_comments(document, clause)[1]
        return Edit(end, end, f"\n\nimport {entry}")
    peers = [other for other in present if other.standard == entry.standard]
    earlier = [other for other in peers if other.path <= entry.path]
    if peers:
        neighbour, after = (earlier[-1], True) if earlier else (peers[0], False)
    else:
        neighbour, after = list(present)[0 if entry.standard else -1], not entry.standard
    node, gap = present[neighbour], "\n\t" if peers else "\n\n\t"
    if node.parent and node.parent.type == "import_declaration":
        start, end = with_comments(document, node.parent)
        if len(_declarations(document)) > 1:
            line = f"import {entry}"
            return Edit(end, end, f"\n{line}") if after else Edit(start, start, f"{line}\n")
        old = document.data[node.start_byte : end].decode()
        both = f"{old}{gap}{entry}" if after else f"{entry}{gap}{old}"
        return Edit(node.start_byte, end, f"(\n\t{both}\n)")
    start, end = with_comments(document, node)
    return Edit(end, end, f"{gap}{entry}") if after else Edit(start, start, f"{entry}{gap}")
