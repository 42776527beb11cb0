"""How callers in other files reach a target: its route and that route's prefix, say."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from covergen_core.api import Document, Target
from covergen_core.prompts.excerpts import Section, excerpt
from covergen_core.prompts.library import Library
from covergen_core.prompts.outline import (
    code_in,
    headers_around,
    piece_around,
    references_in,
    rows_of,
)
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import module_name

_MOST_FILES = 2
_FILES_SEARCHED = 30
_MOST_LINES = 3
_LINES_AROUND = 2
_PIECE_LINES = 14
_ROUTER_LINES = 40
_ADDRESS = re.compile(r"""["'`][\w:{}<>*-]*/[\w:{}<>*/-]*["'`]""")


def wiring(repo: Codebase, library: Library, target: Target) -> Iterator[Section]:
    owner, _, name = target.symbol.rpartition(".")
    users = dict(islice(_uses(repo, library, target, name, target.symbol), _MOST_FILES))
    if owner and not users:
        users = dict(islice(_uses(repo, library, target, owner, owner), _MOST_FILES))
    mounts = {}
    for path in [*users, target.source]:
        module = re.escape(module_name(repo.language, path))
        # A word that is part of an address is no mention of the module.
        mention = re.compile(rf"(?<![\w/{{-]){module}(?![\w/}}-])")
        found = library.mentions(module_name(repo.language, path), path, sources_only=True)
        for other, lines in (each for each in found if each[0] not in (path, target.source)):
            rows = rows_of(repo.document(other))
            if own := [
                line
                for line in lines
                if _ADDRESS.search(rows[line]) and mention.search(rows[line])
                if line not in _imports(repo, other)
            ]:
                mounts[other] = own
                break
    for path, lines in {**dict(islice(mounts.items(), _MOST_FILES)), **users}.items():
        document = repo.document(path)
        shown = {n for line in lines[:_MOST_LINES] for n in _around(document, line)}
        yield Section(f"How `{path}` leads to it", excerpt(document, code_in(document, shown)))
    rows = rows_of(repo.document(target.source))
    if not mounts and any(_ADDRESS.search(rows[line]) for line in target.lines[:2]):
        yield from _routers_above(repo, library, target.source)


def _routers_above(repo: Codebase, library: Library, path: str) -> Iterator[Section]:
    """A route declared on its function gets its prefix from short files that import it."""
    for _ in range(_MOST_FILES):
        found = library.mentions(module_name(repo.language, path), path, sources_only=True)
        short = (p for p, _ in found if p != path and repo.text(p).count("\n") <= _ROUTER_LINES)
        routers = (p for p in short if _ADDRESS.search(repo.text(p)))
        if not (above := next((p for p in routers if path in library.imported_by(p)), None)):
            return
        yield Section(f"How `{above}` leads to it", repo.text(path := above))


def _around(document: Document, line: int) -> set[int]:
    span = piece_around(document, line, _PIECE_LINES)
    near = range(line - _LINES_AROUND, line + _LINES_AROUND + 1) if len(span) == 1 else span
    return {n for n in near if 0 < n < len(rows_of(document))} | headers_around(document, line)


def _uses(
    repo: Codebase, library: Library, target: Target, name: str, symbol: str
) -> Iterator[tuple[str, list[int]]]:
    def is_use(path: str, line: int) -> bool:
        own = [each for each in references_in(repo.document(path), [line]) if each.name == name]
        used = library.used_by(path, own)
        return any((each.path, each.definition.symbol) == (target.source, symbol) for each in used)

    found = library.mentions(name, target.source, sources_only=True)
    for path, lines in islice(found, _FILES_SEARCHED):
        if path != target.source and target.source in library.imported_by(path):
            imports = _imports(repo, path)
            uses = (line for line in lines if line not in imports and is_use(path, line))
            if own := list(islice(uses, _MOST_LINES)):
                yield path, own


def _imports(repo: Codebase, path: str) -> set[int]:
    document = repo.document(path)
    return {line for node in repo.language.imports(document) for line in document.lines_of(node)}
