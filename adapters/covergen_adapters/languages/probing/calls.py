"""Finds the arguments that comments, the README and the project's specs give a function."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice

from covergen_adapters.languages.probing.reading import Data, Reader, parts
from covergen_core.api import Document, Node, Project, Tools, ancestors

_MOST_LINES = 30
_MOST_SPECS_READ = 200
_MOST_SPECS = 3
_MOST_ROWS = 40
_MOST_CALLS = 80


@dataclass(frozen=True)
class KnownCalls:
    reader: Reader
    project: Project
    tools: Tools
    source: Document

    def of(self, name: str) -> list[list[Data]]:
        """`name` is a function's, or a class's for the calls that construct it."""
        specs = (path for path, text in self._specs.items() if name in text)
        parsed = (self.tools.parse(path, self._specs[path]) for path in islice(specs, _MOST_SPECS))
        documents = [*self._snippets(name), *parsed]
        found = {repr(given): given for each in documents for given in self._calls(each, name)}
        return [*found.values()][:: len(found) // _MOST_CALLS + 1]

    @cached_property
    def _specs(self) -> dict[str, str]:
        """Those named after the source come first."""
        stem = posixpath.splitext(posixpath.basename(self.source.path))[0]
        others = set(self.project.files) - set(self.project.sources)
        alike = (path for path in others if path.endswith(self.reader.language.extensions))
        paths = [path for path in alike if re.search("(?i)test|spec", path)]
        paths.sort(key=lambda path: (stem not in path, path))
        return {path: self._read(path) for path in paths[:_MOST_SPECS_READ]}

    def _read(self, path: str) -> str:
        file = self.project.root / path
        return file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""

    def _snippets(self, name: str) -> Iterator[Document]:
        """As little of each line that shows a call, from the name on, as parses."""
        project = self.project
        readmes = [f for f in project.files if re.match(r"(?i)readme\.\w+$", project.from_cwd(f))]
        comments = "\n".join(re.findall(r"(?m)^\s*(?:\*|//|#|>>>).*", self.source.text))
        for text in (comments, *map(self._read, readmes)):
            lines = re.findall(rf"(?<![\w$])(?=({re.escape(name)}(?:\.new)?[( ].*))", text)
            for line in lines[:_MOST_LINES]:
                cuts = accumulate(re.split(r"(?<=\))|(?= #| => .*[^})]$)", line))
                snippets = map(self.source.reparse, cuts)
                yield from islice((each for each in snippets if not each.root.has_error), 1)

    def _calls(self, document: Document, name: str) -> Iterator[list[Data]]:
        for node, roles in self.reader.roles(document).items():
            call = roles.get("new") or roles.get("call")
            is_own = "new" in roles and "own" in roles["new"] and name[0].isupper()
            if call and (is_own or document.text_of(call["name"]) == name):
                yield from (row.arguments(document, call) for row in self._rows(document, node))

    def _rows(self, document: Document, call: Node) -> list[Reader]:
        """A reader for each row of the tables that the call is made from."""
        readers = [self.reader]
        for outer in reversed([*ancestors(call)]):
            if table := self.reader.roles(document).get(outer, {}).get("table"):
                pattern = table["row"]
                readers = [
                    replace(each, bound={**each.bound, **dict(_bound(document, pattern, row))})
                    for each in readers
                    for row in _items(each.data(document, table["rows"]))
                ][:_MOST_ROWS] or readers
        return readers


def _items(rows: Data) -> list[Data]:
    if isinstance(rows, dict):
        return [[key, item] for key, item in rows.items()]
    return rows if isinstance(rows, list) else []


def _bound(document: Document, pattern: Node, data: Data) -> Iterator[tuple[str, Data]]:
    """What each name in a parameter or a destructuring pattern is given."""
    pattern = pattern.child_by_field_name("pattern") or pattern
    inner = parts(pattern)
    if not inner:
        yield document.text_of(pattern), data
    elif isinstance(data, dict) and document.text_of(pattern).startswith("{"):
        yield from data.items()
    else:
        for part, item in zip(inner, data if isinstance(data, list) else [data], strict=False):
            yield from _bound(document, part, item)
