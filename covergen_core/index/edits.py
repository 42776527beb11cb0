"""Which edits can be traced to the specs that they affect.

Coverage shows who runs a function's body. It does not show who reads a constant, a type or a
signature, so an edit to any of those may affect every spec.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from covergen_core.api import Definition, Document, Language, Node
from covergen_core.index.traces import bits
from covergen_core.repo.codebase import Codebase


@dataclass(frozen=True)
class BodyEdit:
    old_bodies: int
    """The lines of the edited functions' bodies, before the edit, as bits."""
    numbers: Mapping[int, int]
    """For each of the other lines, its number after the edit."""


def body_edit(language: Language, old: Document, new: Document) -> BodyEdit | None:
    """None if anything but the bodies of functions has changed."""
    before, after = sections(language, old), sections(language, new)
    if len(before) != len(after) or new.root.has_error > old.root.has_error:
        return None
    edited, numbers = 0, dict[int, int]()
    for index, ((was, text), (now, new_text)) in enumerate(zip(before, after, strict=True)):
        if text == new_text:
            numbers.update(zip(was, now, strict=True))
        elif index % 2:
            edited |= bits(was)
        else:
            return None
    return BodyEdit(edited, numbers)


def sections(language: Language, document: Document) -> list[tuple[range, str]]:
    """The file in parts, each with its lines. Those at odd indexes are the bodies of functions."""
    lines, cuts = document.text.split("\n"), [1]
    starting: dict[int, list[Node]] = {}
    for node in language.statements(document):
        starting.setdefault(document.line_at(node.start_byte), []).append(node)
    for function in language.definitions(document):
        inner = (node for line in function.lines for node in starting.get(line, ()))
        body = _body(document, function, inner) if function.kind == "function" else None
        if body and body.start >= cuts[-1]:
            cuts += [body.start, body.stop]
    spans = pairwise([*cuts, len(lines) + 1])
    return [(range(a, b), "\n".join(lines[a - 1 : b - 1])) for a, b in spans]


def _body(document: Document, function: Definition, statements: Iterable[Node]) -> range | None:
    heading, spans = function.lines.start, []
    for node in statements:
        lines = document.lines_of(node)
        named = document.text_of(node.child_by_field_name("name")) == function.name
        if named and lines.stop == function.lines.stop:
            heading = lines.start  # The definition is a statement itself, below its decorators.
        elif not document.data[: node.start_byte].rpartition(b"\n")[2].strip():
            spans.append(lines)
    spans = [lines for lines in spans if lines.start > heading]
    return range(spans[0].start, max(lines.stop for lines in spans)) if spans else None


def importers(repo: Codebase, specs: Collection[str]) -> set[str]:
    """The files that import one of these specs, directly or through others."""
    code = [path for path in repo.project.files if path.endswith(repo.language.extensions)]
    own = [path for path in code if not repo.project.from_cwd(path).startswith("../")]
    found, latest = set[str](), set(specs)
    while latest:
        latest = {path for path in own if path not in found and imported(repo, path, latest)}
        found |= latest
    return found


def imported(repo: Codebase, importer: str, paths: Iterable[str]) -> list[str]:
    """Those of the paths whose names stand in the file's imports."""
    text = repo.text(importer)
    stems = {path: PurePosixPath(path).stem for path in paths if path != importer}
    if not (named := [path for path, stem in stems.items() if stem in text]):
        return []
    document = repo.parsed(importer, repo.peek(importer) or b"")
    imports = " ".join(map(document.text_of, repo.language.imports(document)))
    return [path for path in named if stems[path] in imports]
