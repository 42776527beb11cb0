"""What the languages share for `Language.intercepted`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from covergen_core.api import Document, Node


def numbered(
    document: Document, query: str, functions: Mapping[range, int]
) -> Iterator[tuple[int, Node]]:
    """For each of the functions, the outermost `@function` that ends where it does."""
    nodes = [match["function"] for match in document.matches(query)]
    for lines, number in functions.items():
        spans = ((node, document.lines_of(node)) for node in nodes)
        own = (node for node, at in spans if at.start in lines and at.stop == lines.stop)
        if node := next(own, None):
            yield number, node


def runtime(file: Path, folder: str) -> str:
    """A language's run-time code, which says "FOLDER" where it needs that path."""
    quoted = json.dumps(folder, ensure_ascii=False)
    return file.read_text(encoding="utf-8").replace('"FOLDER"', quoted)
