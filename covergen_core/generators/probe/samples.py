"""Realistic values: the texts and numbers with which the project's own specs call a function."""

from __future__ import annotations

import json
import re
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from covergen_core.api import Document, Language, Scalar, Subject, Target, Workspace, descendants
from covergen_core.repo.recording import mentions, specs_about

_MOST_SPECS = 3
_MOST_SAMPLES = 80
_FARTHEST = 200
_LARGEST_SPEC = 400_000
_QUOTED = re.compile(r"""(?:r#*)?(["'`])(.*)\1#*""")


def samples_for(subject: Subject, target: Target, workspace: Workspace, name: str) -> list[Scalar]:
    """Those nearest to a mention of `name` come first."""
    found = []
    for spec in islice(_specs_naming(subject, target, workspace, name), _MOST_SPECS):
        rows = enumerate(spec.text.split("\n"), 1)
        named = [-_FARTHEST, *(line for line, row in rows if mentions(row, name)), 10**9]
        for line, value in _values(subject.language, spec):
            after = bisect(named, line)
            found.append((min(line - named[after - 1], named[after] - line), value))
    near = (value for far, value in sorted(found, key=lambda each: each[0]) if far < _FARTHEST)
    return list(dict.fromkeys(near))[:_MOST_SAMPLES]


def texts_changed(diff: str) -> list[str]:
    """The quoted texts that only one side of a diff has."""
    rows = diff.split("\n")
    added, removed = (
        [m[2] for row in rows if row[:1] == sign for m in re.finditer(r"""(["'])(.+?)\1""", row)]
        for sign in "+-"
    )
    return [text for text in (*added, *removed) if (text in added) != (text in removed)]


def _specs_naming(
    subject: Subject, target: Target, workspace: Workspace, name: str
) -> Iterator[Document]:
    def read(path: str) -> str:
        file = workspace.root / path
        fits = file.is_file() and file.stat().st_size < _LARGEST_SPEC
        return file.read_text(encoding="utf-8", errors="replace") if fits else ""

    project, folder = workspace.project, target.spec.rpartition("/")[0]
    others = set(project.files).difference(project.sources)
    beside = (p for p in others if p.startswith(folder) and p.endswith(subject.language.extensions))
    texts = {path: read(path) for path in specs_about(target, [name], {target.spec, *beside}, read)}
    specs = (subject.tools.parse(path, text) for path, text in texts.items() if name in text)
    return filter(subject.tools.cases, specs)


@lru_cache(maxsize=8)
def _values(language: Language, spec: Document) -> list[tuple[int, Scalar]]:
    """A source's own literals are known already, so of a source only its inline tests count."""
    cases = language.cases(spec)
    titles = {title for case in cases for title in case.titles}
    rows, found = spec.text.split("\n"), list[tuple[int, Scalar]]()
    for node in (n for top in language.test_code(spec) or [spec.root] for n in descendants(top)):
        # Grammars agree on these endings.
        if node.type.endswith(("string", "literal", "integer", "float", "number")):
            line = spec.line_at(node.start_byte)
            value = _value(spec.text_of(node))
            is_import = re.search(r"\b(import|from|require\w*)\b", rows[line - 1])
            is_listed = node.parent is not None and "import" in node.parent.type
            if value is not None and value not in titles and not (is_import or is_listed):
                found.append((line, value))
    return found


def _value(text: str) -> Scalar:
    quoted = _QUOTED.fullmatch(text)
    if quoted and re.search(r"""^["']|[$#]\{|%[#+]?[svqd]\b""", quoted[2]):
        return None  # Documentation, or a message.
    with suppress(ValueError):
        value = json.loads(f'"{quoted[2]}"' if quoted else text.replace("_", ""))
        return value if isinstance(value, str | int | float) else None
    return quoted and quoted[2]
