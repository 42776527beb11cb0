"""How callers in other files reach a target: its route and that route's prefix, say."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from covergen_core.api import Target
from covergen_core.prompts.excerpts import Section, excerpt
from covergen_core.prompts.library import Library
from covergen_core.prompts.outline import headers_around, names_in, rows_of
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import imported_names, module_name

_MOST_FILES = 2
_MOST_LINES = 3
_LINES_AROUND = 2
_ADDRESS = re.compile(r"""["'`][\w:{}<>*-]*/[\w:{}<>*/-]*["'`]""")


def wiring(repo: Codebase, library: Library, target: Target) -> Iterator[Section]:
    name = target.symbol.partition(".")[0]
    users = dict(islice(_uses(repo, library, target.source, name), _MOST_FILES))
    mounts = {}
    for path in [*users, target.source]:
        module = module_name(repo.language, path)
        for other, lines in library.mentions(module, path, sources_only=True):
            rows = rows_of(repo.document(other))
            if own := [
                line
                for line in lines
                if _ADDRESS.search(rows[line]) and line not in _imports(repo, other)
            ]:
                mounts[other] = own
                break
    for path, lines in {**dict(islice(mounts.items(), _MOST_FILES)), **users}.items():
        document = repo.document(path)
        near = (range(n - _LINES_AROUND, n + _LINES_AROUND + 1) for n in lines[:_MOST_LINES])
        shown = {n for span in near for n in span if 0 < n < len(rows_of(document))}
        shown.update(
            header for line in lines[:_MOST_LINES] for header in headers_around(document, line)
        )
        yield Section(f"How `{path}` leads to it", excerpt(document, sorted(shown)))


def _uses(
    repo: Codebase, library: Library, source: str, name: str
) -> Iterator[tuple[str, list[int]]]:
    homes = {name, module_name(repo.language, source), *source.split("/")[-2:-1]}
    for path, lines in library.mentions(name, source, sources_only=True):
        beside = path.rpartition("/")[0] == source.rpartition("/")[0]
        if path != source and (beside or homes & imported_names(repo.text(path))):
            document, imports = repo.document(path), _imports(repo, path)
            if own := [
                n for n in lines if n not in imports and name in names_in(document, range(n, n + 1))
            ]:
                yield path, own


def _imports(repo: Codebase, path: str) -> set[int]:
    document = repo.document(path)
    return {line for node in repo.language.imports(document) for line in document.lines_of(node)}
