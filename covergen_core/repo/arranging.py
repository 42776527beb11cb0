"""Selects and shuffles cases by rewriting their spec, for a runner that runs only whole files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from random import Random

from covergen_core.api import Case, Document, Edit, Language, Node


def arranged(
    language: Language, document: Document, parts: Sequence[Sequence[Case]], seed: int
) -> str:
    """The spec with only the cases of `parts`, or whole if one is empty. `seed` shuffles them."""
    if document.root.has_error:
        return document.text
    if all(parts):
        wanted = {case.titles for part in parts for case in part}
        if others := [case for case in language.cases(document) if case.titles not in wanted]:
            document = document.reparse(language.without_cases(document, others))
    if not seed:
        return document.text
    shuffler = _Shuffler(document, language.cases(document), Random(seed))
    text = document.edited(shuffler.edits(document.root))
    return document.text if document.reparse(text).root.has_error else text


class _Shuffler:
    """Only neighbours change places, so nothing moves past what it may need."""

    def __init__(self, document: Document, cases: Sequence[Case], random: Random) -> None:
        self._data, self._cases, self._random = document.data, cases, random

    def edits(self, parent: Node) -> Iterator[Edit]:
        nodes = [node for node in parent.named_children if not node.type.endswith("comment")]
        for kind, run in groupby(nodes, self._kind):
            places = list(run)
            moved = self._random.sample(places, len(places)) if kind else places
            for place, node in zip(places, moved, strict=True):
                if self._holds_a_case(node):
                    yield Edit(place.start_byte, place.end_byte, self._text(node))

    def _text(self, node: Node) -> str:
        pieces, at = [], node.start_byte
        for edit in () if self._is_a_case(node) else self.edits(node):
            pieces += [self._data[at : edit.start].decode(), edit.text]
            at = edit.end
        return "".join((*pieces, self._data[at : node.end_byte].decode()))

    def _kind(self, node: Node) -> str | None:
        """Neighbours of one kind may swap. A class stays, since the next may inherit from it."""
        before = self._data[self._data.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
        after = self._data[node.end_byte : node.end_byte + 1]
        has_own_lines = not before.strip() and not after.strip()
        is_movable = has_own_lines and self._holds_a_case(node) and "class" not in node.type
        return node.type if is_movable else None

    def _holds_a_case(self, node: Node) -> bool:
        return any(node.start_byte < c.end and c.start < node.end_byte for c in self._cases)

    def _is_a_case(self, node: Node) -> bool:
        return any(c.start <= node.start_byte and node.end_byte <= c.end for c in self._cases)
