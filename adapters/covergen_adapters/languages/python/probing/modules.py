"""The project's modules as syntax, for the shared readers of literals and usage."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from covergen_adapters.languages.probing.reading import Place, Reader
from covergen_core.api import Document, Subject, Workspace


class Modules:
    def __init__(self, subject: Subject, workspace: Workspace) -> None:
        root, self._sources = workspace.root, workspace.project.sources
        self._parsed = cache(lambda path: subject.tools.parse(path, (root / path).read_bytes()))
        self._within = Reader(subject.language)
        self.reader = Reader(subject.language, cache(self._find))

    def function_at(self, path: str, line: int) -> Place:
        """Line 0 stands for the whole module."""
        document = self._parsed(path)
        functions = (n for n in self.reader.roles(document) if n.type == "function_definition")
        found = (node for node in functions if document.line_at(node.start_byte) == line)
        return document, next(found, document.root)

    def _find(self, document: Document, name: str) -> Sequence[Place]:
        if own := self._within.definitions(document, name):
            return own
        imported = rf"from \.*([\w.]+) import (?:\([^)]*|.*)\b{re.escape(name)}\b"
        modules = re.findall(imported, document.text)
        ends = tuple(f"/{each.replace('.', '/')}.py" for each in modules)
        homes = (self._parsed(path) for path in self._sources if f"/{path}".endswith(ends))
        return [place for home in homes for place in self._within.definitions(home, name)]
