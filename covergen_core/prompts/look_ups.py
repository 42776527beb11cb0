"""Answers `NEED:` with a file, a definition, or the places that hold a quoted text."""

from __future__ import annotations

from itertools import islice

from covergen_core.api import Target
from covergen_core.prompts.excerpts import GAP, Section, abridged, trimmed
from covergen_core.prompts.library import Library
from covergen_core.repo.codebase import Codebase

_DEFINITION_LINES = 150
_FILE_CHARACTERS = 10_000
_FILE_LINES = 200
_FILES_MATCHED = 8
_MATCHES_OF_A_FILE = 4
_LINES_BEFORE = 2
_LINES_AFTER = 4
_LINE_CHARACTERS = 160


def looked_up(repo: Codebase, library: Library, asked: str, target: Target) -> list[Section]:
    name = target.symbol.rpartition(".")[2]
    if asked.startswith('"'):
        found = islice(library.mentions(asked[1:-1], target.source), _FILES_MATCHED)
        return [
            Section(f"{asked} in `{path}`", _around(repo.text(path), lines[:_MATCHES_OF_A_FILE]))
            for path, lines in found
        ]
    if path := library.file_named(asked, target.source):
        return [Section(f"`{path}`", _file(repo, library, path, name))]
    return [
        Section(
            f"`{each.definition.symbol}`, from `{each.path}`",
            library.code_of(each, _DEFINITION_LINES, name),
        )
        for each in library.named(asked, target.source)
    ]


def _file(repo: Codebase, library: Library, path: str, name: str) -> str:
    """Long code keeps its signatures, and the places that hold the target's name."""
    text = repo.text(path)
    if len(text) > _FILE_CHARACTERS and path.endswith(repo.language.extensions):
        rows = text.split("\n")
        focus = [number for number, row in enumerate(rows, 1) if name in row]
        functions = [each for each in library.defined_in(path) if each.kind == "function"]
        whole = range(1, len(rows) + 1)
        text = abridged(repo.document(path), whole, functions, _FILE_LINES, focus)
    return trimmed(text, _FILE_CHARACTERS)


def _around(text: str, lines: list[int]) -> str:
    rows = text.rstrip("\n").split("\n")
    near = {n for line in lines for n in range(line - _LINES_BEFORE, line + _LINES_AFTER + 1)}
    return "\n".join(
        (f"{GAP}\n" if number - 1 not in near and number > min(near) else "")
        + row[:_LINE_CHARACTERS]
        for number, row in enumerate(rows, 1)
        if number in near
    )
