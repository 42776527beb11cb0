"""Finds the arguments that the suite, comments and the README give a function."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice

from covergen_adapters.languages.probing.reading import Data, Reader
from covergen_core.api import Document, Project, Tools

_MOST_LINES = 30
_MOST_SPECS_READ = 200
_MOST_SPECS = 3
_MOST_CALLS = 80
_LONGEST_CALL = 300


@dataclass(frozen=True)
class KnownCalls:
    reader: Reader
    project: Project
    tools: Tools
    source: Document
    recorded: Sequence[str]
    """The calls that the source got while its specs ran, as code."""

    def of(self, name: str) -> list[list[Data]]:
        """`name` is a function's, or a class's for the calls that construct it."""
        specs = (path for path, text in self._specs.items() if name in text)
        parsed = (self.tools.parse(path, self._specs[path]) for path in islice(specs, _MOST_SPECS))
        own = [call for call in self.recorded if re.match(rf"(new )?{re.escape(name)}[.(]", call)]
        own = [call for call in own if len(call) <= _LONGEST_CALL]
        run = map(self.source.reparse, own[:: len(own) // _MOST_CALLS + 1])
        documents = [*self._snippets(name), *parsed, *(d for d in run if not d.root.has_error)]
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
        for roles in self.reader.roles(document).values():
            call = roles.get("new") or roles.get("call")
            is_own = "new" in roles and "own" in roles["new"] and name[0].isupper()
            if call and (is_own or document.text_of(call["name"]) == name):
                yield self.reader.arguments(document, call)
